// SPDX-License-Identifier: GPL-2.0
/* Resolves call chains to shared frames. */
#include <inttypes.h>
#include <string.h>
#include <linux/hash.h>
#include "util/addr_location.h"
#include "util/dso.h"
#include "util/event.h"
#include "util/machine.h"
#include "util/map.h"
#include "util/sample.h"
#include "util/symbol.h"
#include "util/thread.h"
#include "util/boot/base/map.h"
#include "util/boot/model/functions.h"
#include "util/boot/model/objects.h"
#include "frame-pointers.h"
#include "resolver.h"
#include "symbol-name.h"

#define CACHE_BITS		16
#define LOCATION_CACHE_BITS	12
#define PREFIX_COUNT		16
#define MAX_PREFIX_LENGTH	64

/* The code at an address */
struct location {
	u64 address;
	u64 address_space;		/* in user space: the generation and the process */
	const char *function;
	const struct boot_code_file *file;
	bool has_frame;
};

/* Consecutive samples share most calls, so a direct-mapped cache avoids most symbol lookups. */
struct cache_entry {
	u64 address;
	u32 generation;
	const struct boot_frame *frame;
};

/* The outer calls of a CPU's latest chain, from the outermost. The next chain repeats most. */
struct chain_prefix {
	const struct boot_frame *base;	/* the caller in user space, or NULL */
	u32 generation, length;
	u64 addresses[MAX_PREFIX_LENGTH];
	const struct boot_frame *frames[MAX_PREFIX_LENGTH];
};

/* The arrays of two are indexed by whether an address is in user space. */
struct boot_resolver {
	struct boot_profile *profile;
	bool keep_addresses;
	u32 generation[2];		/* incremented when the maps change */
	struct boot_map frames[2];	/* by caller and function */
	struct boot_map files;		/* by path and build id */
	struct boot_unwind_tables unwind_tables;
	struct cache_entry cache[1 << CACHE_BITS];
	struct location locations[1 << LOCATION_CACHE_BITS];
	struct chain_prefix prefixes[PREFIX_COUNT];	/* by CPU, modulo their count */
};

struct boot_resolver *boot_resolver__new(struct boot_profile *profile, bool keep_addresses)
{
	struct boot_resolver *resolver = boot_new(struct boot_resolver);

	resolver->profile = profile;
	resolver->keep_addresses = keep_addresses;
	return resolver;
}

void boot_resolver__delete(struct boot_resolver *resolver)
{
	boot_map__exit(&resolver->frames[false], NULL);
	boot_map__exit(&resolver->frames[true], NULL);
	boot_map__exit(&resolver->files, NULL);
	boot_unwind_tables__exit(&resolver->unwind_tables);
	free(resolver);
}

void boot_resolver__invalidate(struct boot_resolver *resolver, bool user)
{
	resolver->generation[user]++;
}

const char *boot_resolver__resolve_function(struct boot_resolver *resolver, struct machine *machine,
					    u64 address)
{
	struct symbol *symbol = machine__find_kernel_symbol(machine, address, NULL);

	if (symbol)
		return boot_symbol__get_kernel_name(symbol->name);
	return resolver->profile->symbols_missing ? boot_format("%#" PRIx64, address) : NULL;
}

static struct symbol *find_user_symbol(struct map *map, u64 address)
{
	bool ignore_build_id = symbol_conf.ignore_vmlinux_buildid;
	struct symbol *symbol;

	/* This setting also makes perf accept a program with the wrong build id. */
	symbol_conf.ignore_vmlinux_buildid = false;
	symbol = map__find_symbol(map, address);
	symbol_conf.ignore_vmlinux_buildid = ignore_build_id;
	return symbol;
}

static const struct boot_code_file *findnew_file(struct boot_resolver *resolver, struct dso *dso)
{
	const char *build_id = boot_format_build_id(dso__bid(dso));
	const char *path = boot_intern(dso__long_name(dso)), *name = dso__short_name(dso);
	struct boot_code_file **file = (void *)boot_map__get_slot(&resolver->files, path, build_id);

	if (!*file) {
		*file = boot_new(struct boot_code_file);
		**file = (struct boot_code_file){
			path, build_id,
			*name == '[' ? boot_intern(name) : boot_format("[%s]", name),
			resolver->profile->files.nr,
		};
		*boot_array__add(&resolver->profile->files) = *file;
	}
	return *file;
}

static struct location resolve_user_address(struct boot_resolver *resolver, struct machine *machine,
					    const struct perf_sample *sample, u64 address)
{
	struct thread *thread = machine__findnew_thread(machine, sample->pid, sample->tid);
	struct location location = { address, .function = boot_intern("[unknown]") };
	struct addr_location al;

	addr_location__init(&al);
	if (thread && thread__find_map(thread, PERF_RECORD_MISC_USER, address, &al)) {
		struct dso *dso = map__dso(al.map);
		u64 offset = address - map__start(al.map) + map__pgoff(al.map), start;

		/* Without a build id, the file at that path may be another program here. */
		al.sym = dso__bid(dso)->size ? find_user_symbol(al.map, al.addr) : NULL;
		location.file = findnew_file(resolver, dso);
		location.function = al.sym ? boot_symbol__get_user_name(al.sym->name) :
					     location.file->label;
		start = al.sym ? offset - (al.addr - al.sym->start) : offset;
		location.has_frame = boot_unwind_tables__has_frame(&resolver->unwind_tables, dso,
								   offset, start);
	}
	addr_location__exit(&al);
	thread__put(thread);
	return location;
}

static struct location locate_user_address(struct boot_resolver *resolver, struct machine *machine,
					   const struct perf_sample *sample, u64 address)
{
	u64 address_space = (u64)resolver->generation[true] << 32 | (sample->pid + 1);
	struct location *cached =
		&resolver->locations[hash_64(address + address_space, LOCATION_CACHE_BITS)];

	if (!cached->function || cached->address != address ||
	    cached->address_space != address_space) {
		*cached = resolve_user_address(resolver, machine, sample, address);
		cached->address_space = address_space;
	}
	return *cached;
}

static const struct boot_frame *findnew_frame(struct boot_resolver *resolver,
					      const struct boot_frame *caller,
					      const struct location *location, bool user)
{
	unsigned long key = (unsigned long)location->function;
	struct boot_frame **frame;

	/* The function remains part of the key, because modules reuse addresses. */
	if (user)
		key ^= (unsigned long)location->file * GOLDEN_RATIO_64;
	else if (resolver->keep_addresses)
		key ^= location->address * GOLDEN_RATIO_64;

	frame = (void *)boot_map__get_slot(&resolver->frames[user], caller, key);
	if (!*frame) {
		*frame = boot_new(struct boot_frame);
		**frame = (struct boot_frame){
			.caller = caller,
			.function = location->function,
			.address = location->address,
			.file = location->file,
			.id = resolver->profile->frames.nr,
			.depth = caller ? caller->depth + 1 : 0,
			.user = user,
		};
		boot_frame__classify(*frame);
		boot_profile__derive_object(resolver->profile, *frame);
		*boot_array__add(&resolver->profile->frames) = *frame;
	}
	return *frame;
}

/*
 * An LTO stub has the name of its initcall, whether the kernel or perf unwrapped it.
 * If the initcall is not inlined into the stub, its frame replaces the stub's.
 */
static bool is_initcall_wrapper(const struct boot_frame *caller, const char *function)
{
	return caller && caller->function == function && caller->caller &&
	       !strcmp(caller->caller->function, "do_one_initcall");
}

static const struct boot_frame *resolve_kernel_call(struct boot_resolver *resolver,
						    struct machine *machine,
						    const struct boot_frame *caller, u64 address)
{
	u32 generation = resolver->generation[false];
	u64 key = address + (caller ? caller->id + 1 : 0) * GOLDEN_RATIO_64;
	struct cache_entry *entry = &resolver->cache[hash_64(key + generation, CACHE_BITS)];
	struct location location = { .address = address };

	if (entry->frame && entry->address == address && entry->generation == generation &&
	    entry->frame->caller == caller)
		return entry->frame;

	location.function = boot_resolver__resolve_function(resolver, machine, address) ?:
			    boot_intern("[unknown]");
	if (is_initcall_wrapper(caller, location.function))
		caller = caller->caller;

	entry->address = address;
	entry->generation = generation;
	entry->frame = findnew_frame(resolver, caller, &location, /*user=*/false);
	return entry->frame;
}

/* Resolve the @count addresses at @ips, of which the last was called by @frame. */
static const struct boot_frame *resolve_kernel_chain(struct boot_resolver *resolver,
						     struct machine *machine, u32 cpu,
						     const struct boot_frame *frame, const u64 *ips,
						     u64 count)
{
	struct chain_prefix *prefix = &resolver->prefixes[cpu % PREFIX_COUNT];
	u32 depth = 0;

	if (prefix->base != frame || prefix->generation != resolver->generation[false])
		prefix->length = 0;
	prefix->base = frame;
	prefix->generation = resolver->generation[false];

	while (count && depth < prefix->length && prefix->addresses[depth] == ips[count - 1]) {
		frame = prefix->frames[depth++];
		count--;
	}

	while (count--) {
		if (ips[count] < PERF_CONTEXT_MAX)
			frame = resolve_kernel_call(resolver, machine, frame, ips[count]);
		if (depth < MAX_PREFIX_LENGTH) {
			prefix->addresses[depth] = ips[count];
			prefix->frames[depth++] = frame;
			prefix->length = depth;
		}
	}
	return frame;
}

/* A file's consecutive functions without symbols cannot be told apart. */
static const struct boot_frame *add_user_frame(struct boot_resolver *resolver,
					       const struct boot_frame *caller,
					       struct location location)
{
	if (caller && location.file && caller->function == location.file->label &&
	    location.function == caller->function)
		return caller;
	return findnew_frame(resolver, caller, &location, /*user=*/true);
}

/*
 * Resolve the @count addresses at @ips, from the innermost, for as long as each function has a
 * frame record. If only the innermost lacks one, the next address is that of some ancestor.
 */
static const struct boot_frame *resolve_user_chain(struct boot_resolver *resolver,
						   struct machine *machine,
						   const struct perf_sample *sample, const u64 *ips,
						   u64 count)
{
	struct location leaf = locate_user_address(resolver, machine, sample, ips[0]);
	const struct boot_frame *frame = NULL;
	u64 last = 0;

	/* A return address can be the first of another function. */
	while (last + 1 < count) {
		struct location caller = locate_user_address(resolver, machine, sample,
							     ips[last + 1] - 1);

		if (!caller.file || (!last && !leaf.has_frame && !caller.has_frame))
			break;
		last++;
		if (!caller.has_frame)
			break;
	}

	for (; last; last--)
		frame = add_user_frame(resolver, frame, locate_user_address(resolver, machine,
									    sample, ips[last] - 1));
	if (frame && !leaf.has_frame)
		frame = add_user_frame(resolver, frame,
				       (struct location){ .function = boot_intern("[unknown]") });
	return add_user_frame(resolver, frame, leaf);
}

const struct boot_frame *boot_resolver__resolve_chain(struct boot_resolver *resolver,
						      struct machine *machine,
						      const struct perf_sample *sample, bool use_ip)
{
	const struct ip_callchain *chain = sample->callchain;
	const struct boot_frame *frame = NULL;
	u64 count = chain ? chain->nr : 0, index = 0;

	while (index < count && chain->ips[index] != PERF_CONTEXT_USER)
		index++;
	if (index + 1 < count)
		frame = resolve_user_chain(resolver, machine, sample, &chain->ips[index + 1],
					   count - index - 1);

	if (index)
		frame = resolve_kernel_chain(resolver, machine, sample->cpu, frame, chain->ips,
					     index);

	if (frame || !use_ip)
		return frame;
	if (sample->cpumode == PERF_RECORD_MISC_USER)
		return resolve_user_chain(resolver, machine, sample, &sample->ip, 1);
	return resolve_kernel_call(resolver, machine, NULL, sample->ip);
}
