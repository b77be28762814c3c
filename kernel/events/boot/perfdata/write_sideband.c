// SPDX-License-Identifier: GPL-2.0
/* Writes the records that are not samples: maps, tasks, symbols and loss. */

#include <linux/fs.h>
#include <asm/sections.h>

#include "perfdata/writer.h"

/* Contains no code. With a lower address, perf 6.12 can crash when it moves the map to .text. */
#define PLACEHOLDER_ADDRESS	(U64_MAX - 1)

/* Appends the sample_id_all trailer of @event, and completes the record. */
static void end_record(struct perf_boot_writer *writer, size_t start, unsigned int event)
{
	struct perf_boot_output *out = &writer->out;

	emit_padding(out, start, 0);
	emit_u32(out, writer->pid);
	emit_u32(out, writer->tid);
	emit_u64(out, writer->time);
	emit_u32(out, writer->cpu);
	emit_u32(out, 0);
	emit_u64(out, perf_boot_get_event_id(event));
	emit_record_end(out, start);
}

/* The caller appends the map's name. */
static size_t begin_kernel_map(struct perf_boot_output *out, u64 address, u64 size, u64 offset)
{
	size_t start = emit_record_start(out, PERF_RECORD_MMAP, PERF_RECORD_MISC_KERNEL);

	emit_u32(out, -1);
	emit_u32(out, 0);
	emit_u64(out, address);
	emit_u64(out, size);
	emit_u64(out, offset);
	return start;
}

/*
 * Replaces perf's kernel map by one that contains no sample, and uses a text poke to make
 * perf load the symbols immediately. Only a successful load extends the map again. A
 * failed load can leave the symbols of the reader's kernel in it.
 *
 * Only perf recognizes this older form of the name as the kernel. Other readers treat it
 * as a module and keep the real range.
 */
static void write_placeholder_map(struct perf_boot_writer *writer)
{
	const struct perf_boot_metadata *metadata = &writer->profile->metadata;
	struct perf_boot_output *out = &writer->out;
	size_t start;

	start = begin_kernel_map(out, PLACEHOLDER_ADDRESS, 1, metadata->reference);
	perf_boot_printf(out, "[kernel.kallsyms.perf_boot_reference_");
	emit_text(out, metadata->config, strlen(metadata->config));
	emit_string(out, "]");
	end_record(writer, start, PERF_BOOT_EVENT_SAMPLES);

	start = emit_record_start(out, PERF_RECORD_TEXT_POKE, PERF_RECORD_MISC_KERNEL);
	emit_u64(out, PLACEHOLDER_ADDRESS);
	emit_u16(out, 0);		/* old length */
	emit_u16(out, 1);		/* new length */
	emit_u8(out, 0);
	end_record(writer, start, PERF_BOOT_EVENT_SAMPLES);
}

/**
 * perf_boot_write_kernel_map() - write the records that map the kernel's text
 * @writer: the writer
 *
 * Context: Process context. May sleep.
 */
void perf_boot_write_kernel_map(struct perf_boot_writer *writer)
{
	const struct perf_boot_metadata *metadata = &writer->profile->metadata;
	struct perf_boot_output *out = &writer->out;
	/* samply assumes that the map starts at the image, whose head may precede the text. */
	u64 image = metadata->text - (_stext - _text);
	size_t start;

	/* perf undoes KASLR by the address of the symbol that the name ends in. */
	start = begin_kernel_map(out, image, metadata->text_end - image, metadata->reference);
	perf_boot_printf(out, "[kernel.kallsyms]perf_boot_reference_");
	emit_string(out, metadata->config);
	end_record(writer, start, PERF_BOOT_EVENT_SAMPLES);
	perf_boot_names_mark_used(&writer->names, metadata->reference);

	/*
	 * A map of a module that is not loaded stops perf from using /proc/kcore, whose
	 * maps would overlay the currently loaded modules on the file's symbols.
	 */
	if (metadata->has_symbols) {
		start = begin_kernel_map(out, PAGE_SIZE, 1, 0);
		emit_string(out, "[perf_boot]");
		end_record(writer, start, PERF_BOOT_EVENT_SAMPLES);
	}

	write_placeholder_map(writer);
}

/**
 * perf_boot_write_task() - write a task's FORK, COMM or EXIT record
 * @writer: the writer
 * @task: the record
 *
 * Context: Any context.
 */
void perf_boot_write_task(struct perf_boot_writer *writer, const struct perf_boot_task *task)
{
	enum perf_boot_record_type type = task->record.type;
	struct perf_boot_output *out = &writer->out;
	size_t start;

	if (type != PERF_BOOT_RECORD_COMM) {
		start = emit_record_start(out, type == PERF_BOOT_RECORD_FORK ? PERF_RECORD_FORK :
									      PERF_RECORD_EXIT, 0);
		emit_u32(out, writer->pid);
		emit_u32(out, task->parent_pid);
		emit_u32(out, writer->tid);
		emit_u32(out, task->parent_tid);
		emit_u64(out, writer->time);
		end_record(writer, start, PERF_BOOT_EVENT_SAMPLES);
	}

	/* A fork needs a comm too, since a kernel thread does not inherit its parent's. */
	if (type != PERF_BOOT_RECORD_EXIT) {
		start = emit_record_start(out, PERF_RECORD_COMM,
					  task->exec ? PERF_RECORD_MISC_COMM_EXEC : 0);
		emit_u32(out, writer->pid);
		emit_u32(out, writer->tid);
		emit_string(out, task->comm);
		end_record(writer, start, PERF_BOOT_EVENT_SAMPLES);
	}
}

/**
 * perf_boot_write_mmap() - write a PERF_RECORD_MMAP2
 * @writer: the writer
 * @mmap: the record
 *
 * Context: Any context.
 */
void perf_boot_write_mmap(struct perf_boot_writer *writer, const struct perf_boot_mmap *mmap)
{
	u16 misc = mmap->build_id_size ? PERF_RECORD_MISC_MMAP_BUILD_ID : 0;
	struct perf_boot_output *out = &writer->out;
	size_t start = emit_record_start(out, PERF_RECORD_MMAP2, PERF_RECORD_MISC_USER | misc);

	emit_u32(out, writer->pid);
	emit_u32(out, writer->tid);
	emit_u64(out, mmap->start);
	emit_u64(out, mmap->length);
	emit_u64(out, mmap->offset);
	if (mmap->build_id_size) {
		emit_u8(out, mmap->build_id_size);
		emit_u8(out, 0);
		emit_u16(out, 0);
		emit_bytes(out, mmap->build_id, sizeof(mmap->build_id));
	} else {
		emit_u32(out, MAJOR(mmap->device));
		emit_u32(out, MINOR(mmap->device));
		emit_u64(out, mmap->inode);
		emit_u64(out, mmap->generation);
	}
	emit_u32(out, mmap->prot);
	emit_u32(out, mmap->flags);
	emit_string(out, mmap->path);
	end_record(writer, start, PERF_BOOT_EVENT_SAMPLES);
}

/**
 * perf_boot_write_symbol() - write a PERF_RECORD_KSYMBOL
 * @writer: the writer
 * @symbol: the function's record
 * @unloaded: true to unregister the function
 *
 * Functions are registered individually because perf never replaces a module's map.
 *
 * Context: Any context.
 */
void perf_boot_write_symbol(struct perf_boot_writer *writer, const struct perf_boot_symbol *symbol,
			    bool unloaded)
{
	struct perf_boot_output *out = &writer->out;
	size_t start = emit_record_start(out, PERF_RECORD_KSYMBOL, 0);

	emit_u64(out, symbol->address);
	emit_u32(out, symbol->size);
	emit_u16(out, PERF_RECORD_KSYMBOL_TYPE_OOL);
	emit_u16(out, unloaded ? PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER : 0);
	emit_string(out, symbol->name);
	end_record(writer, start, PERF_BOOT_EVENT_SAMPLES);
}

/**
 * perf_boot_write_lost() - write a PERF_RECORD_LOST_SAMPLES
 * @writer: the writer
 * @event: the event's index in the file
 * @lost: the number of dropped records
 *
 * Context: Any context.
 */
void perf_boot_write_lost(struct perf_boot_writer *writer, unsigned int event, u64 lost)
{
	size_t start = emit_record_start(&writer->out, PERF_RECORD_LOST_SAMPLES, 0);

	emit_u64(&writer->out, lost);
	end_record(writer, start, event);
}
