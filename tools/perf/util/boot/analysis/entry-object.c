// SPDX-License-Identifier: GPL-2.0
/* Sums the uses of the object that a row is about. */
#include <errno.h>
#include <string.h>
#include <linux/kernel.h>
#include "util/boot/model/functions.h"
#include "util/boot/model/objects.h"
#include "entry-object.h"

/* A system call with this share of the handlers' time gets that of the entry and exit code. */
#define DOMINANT_SHARE		0.9

/* Less than half, because a sample that is due in the exit code is taken in user space. */
#define MIN_SYSCALL_SHARE	0.4

static struct boot_object_part *findnew_part(struct boot_entry_object *sum, struct boot_map *sums,
					     const char *detail)
{
	struct boot_object_part **part = (void *)boot_map__get_slot(sums, &sum->parts, detail);

	if (!*part) {
		*part = boot_new(struct boot_object_part);
		(*part)->detail = detail;
		*boot_array__add(&sum->parts) = *part;
	}
	return *part;
}

/* @wait, which can be NULL, is a wait of the object's thread for it. */
static bool has_timed_out(const struct boot_object *object, const struct boot_wait *wait)
{
	return boot_object_class__has_flag(object->class, BOOT_CHANNEL) &&
	       (object->result == -ETIMEDOUT ||
		(wait && wait->cause == BOOT_BY_TIMEOUT && wait->deadline));
}

void boot_entry_object__add(struct boot_entry_object *sum, struct boot_object_builder *builder,
			    struct boot_map *sums, const struct boot_attribution *attribution)
{
	const struct boot_object *object = attribution->object;
	const struct boot_slice *slice = attribution->slice;
	u32 previous_use_count = builder->uses.key_count;
	struct boot_object_part ignored = {}, *part = &ignored;

	if (!sum->name)
		sum->start = slice->start;
	sum->end = max(sum->end, slice->end);
	sum->class = object->class;
	sum->name = object->name;

	boot_tally__add(&builder->uses, sums, object, slice->duration);
	boot_tally__add(&builder->thread_names, sums,
			boot_thread__get_name_at(slice->thread, slice->start), slice->duration);
	if (object->thread)
		boot_tally__add(&builder->requesters, sums,
				boot_thread__get_name_at(object->thread, object->start),
				slice->duration);
	if (has_timed_out(object, slice->wait))
		boot_tally__add(&builder->timeouts, sums, object, slice->duration);
	if (object->parent) {
		boot_tally__add(&builder->parents, sums, object->parent->title, slice->duration);
		if (builder->parents.top_key == object->parent->title)
			builder->parent = object->parent;
	}

	if (object->detail && boot_object_classes[object->class].relation)
		part = findnew_part(sum, sums, object->detail);
	part->time += slice->duration;
	if (builder->uses.key_count > previous_use_count) {
		sum->count += object->count;
		sum->failure_count += object->result && !has_timed_out(object, NULL) ?
				      object->count : 0;
		sum->bytes += object->bytes;
		part->bytes += object->bytes;
	}
}

void boot_object_builder__add_program(struct boot_object_builder *builder, struct boot_map *sums,
				      const struct boot_slice *slice)
{
	const struct boot_exec *exec = boot_thread__find_exec(slice->thread, slice->start);
	const char *handler;
	bool is_in_syscall;

	if (exec && exec->script)
		boot_tally__add(&builder->scripts, sums, exec->script->name, slice->duration);
	if (slice->state != BOOT_ON_CPU)
		return;

	handler = boot_frame__find_syscall(slice->frame, &is_in_syscall);
	if (handler) {
		boot_tally__add(&builder->syscalls, sums, handler, slice->duration);
		builder->handler_time += slice->duration;
	}
	if (is_in_syscall)
		builder->syscall_time += slice->duration;
}

static int compare_parts(const void *a, const void *b)
{
	const struct boot_object_part *x = *(struct boot_object_part * const *)a;
	const struct boot_object_part *y = *(struct boot_object_part * const *)b;

	return boot_compare(y->time, x->time) ?: strcmp(x->detail, y->detail);
}

void boot_entry_object__finish(struct boot_entry_object *sum,
			       const struct boot_object_builder *builder, u64 time)
{
	sum->requester = builder->requesters.top_key;
	sum->timeout_count = builder->timeouts.key_count;
	sum->parent = builder->parents.top_time > time / 2 ? builder->parent : NULL;
	boot_array__sort(&sum->parts, compare_parts);

	if (builder->syscalls.top_key && builder->syscall_time > time * MIN_SYSCALL_SHARE &&
	    builder->syscalls.top_time > builder->handler_time * DOMINANT_SHARE) {
		sum->class = BOOT_OBJECT_SYSCALL;
		sum->name = boot_intern(strstr(builder->syscalls.top_key, "sys_") + 4);
	} else if (builder->scripts.top_time > time / 2) {
		sum->class = BOOT_OBJECT_SCRIPT;
		sum->name = builder->scripts.top_key;
	}
}
