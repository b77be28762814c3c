// SPDX-License-Identifier: GPL-2.0
/*
 * Names the disk that a task waited for. A request completes in another context, which
 * passes the disk's name to each task that it wakes. That task records the object along
 * with its wait, so a request needs no record of its own. If a file system completes it in a
 * work item, the disk is that of the file on which the task waited.
 */

#include <linux/blkdev.h>

#include "log/log.h"
#include "record/disk.h"
#include "record/object.h"

static_assert(sizeof_field(struct perf_wait_io, disk) == DISK_NAME_LEN);

/**
 * __perf_boot_completion_begin() - note that the current context completes a request
 * @completion: the state, which the caller keeps until __perf_boot_completion_end()
 * @disk: the request's disk, or NULL
 * @bytes: the request's size
 *
 * Context: Any context except NMI.
 */
void __perf_boot_completion_begin(struct perf_boot_completion *completion,
				  const struct gendisk *disk, unsigned int bytes)
{
	struct perf_wait_io *io = &current->perf_wait.io;

	if (!disk)
		return;

	*completion = (struct perf_boot_completion) {
		disk, io->completion, bytes, interrupt_context_level()
	};
	/* An interrupt can read the completion from here on. */
	barrier();
	io->completion = completion;
}

/**
 * __perf_boot_completion_end() - note that the request is complete
 * @completion: as passed to __perf_boot_completion_begin()
 *
 * Context: Any context except NMI.
 */
void __perf_boot_completion_end(const struct perf_boot_completion *completion)
{
	current->perf_wait.io.completion = completion->outer;
}

/**
 * perf_boot_note_completion() - pass the request that is being completed to a task that it wakes
 * @io: the state of that task
 *
 * Context: Interrupts disabled, holding that task's pi_lock.
 */
void perf_boot_note_completion(struct perf_wait_io *io)
{
	const struct perf_boot_completion *completion = current->perf_wait.io.completion;

	/* After the stop, the hook that would reset the pointer is disabled. */
	if (!raw_cpu_read(perf_boot_active_log) || completion->context != interrupt_context_level())
		return;

	memcpy(io->disk, completion->disk->disk_name, sizeof(io->disk));
	io->last_bytes = completion->bytes;
	io->bytes += completion->bytes;
	io->request_count++;
	io->has_woken = true;
}

/**
 * __perf_boot_set_read_file() - note which file the current task reads or writes back
 * @file: the file, or NULL for none
 *
 * Context: Process context.
 */
void __perf_boot_set_read_file(const struct file *file)
{
	current->perf_wait.io.file = file;
}

/**
 * __perf_boot_page_cached() - note that the current task has added a page to the page cache
 * @is_refault: whether reclaim had evicted that page
 *
 * Context: Process context.
 */
void __perf_boot_page_cached(bool is_refault)
{
	current->perf_wait.io.is_refaulting = is_refault;
}

/* Returns NULL if the current task's wait was not for a disk. */
static const char *find_disk_name(const struct perf_wait_io *io)
{
	const struct block_device *device = io->file ? file_inode(io->file)->i_sb->s_bdev : NULL;

	if (io->has_woken)
		return io->disk;
	return device ? device->bd_disk->disk_name : NULL;
}

/**
 * perf_boot_log_disk() - record the disk, if any, for which the current task was blocked
 * @is_sum: true if the preceding record was a sum of short waits, false for one wait
 * @since: the start of that record's interval
 *
 * Context: Under the run queue's lock, after the context switch.
 */
void perf_boot_log_disk(bool is_sum, u64 since)
{
	struct perf_wait_io *io = &current->perf_wait.io;
	const char *name = find_disk_name(io);
	struct perf_boot_description description;

	if (!name)
		return;

	perf_boot_init_description(&description, io->file && io->is_refaulting ?
						 PERF_BOOT_OBJECT_REFAULT : PERF_BOOT_OBJECT_DISK);
	strscpy(description.name, name, DISK_NAME_LEN);
	/* d_path() takes locks. */
	if (io->file)
		snprintf(description.detail, sizeof(description.detail), "%pD4", io->file);

	if (io->has_woken) {
		description.numbers.count = is_sum ? io->request_count : 1;
		description.numbers.bytes = is_sum ? io->bytes : io->last_bytes;
		io->request_count -= description.numbers.count;
		io->bytes -= description.numbers.bytes;
		io->has_woken = false;
	}
	perf_boot_log_object(&description, since, perf_boot_get_call_address(_RET_IP_));
}
