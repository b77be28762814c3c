// SPDX-License-Identifier: GPL-2.0
/*
 * Stores the origin of a work item or a timer: who requested it, and when. Their structures
 * have no member for that, so this is a set-associative cache. An evicted request has no
 * origin.
 */

#include <linux/hash.h>
#include <linux/slab.h>

#include "log/log.h"
#include "record/origin.h"

#define SET_BITS		7
#define WAYS			8

/* A timer that is rearmed often must not evict the other objects of its set. */
#define MAX_WAYS_PER_OBJECT	(WAYS / 2)

struct way {
	const void		*object;	/* NULL if free */
	u64			tag;
	u64			last_use;	/* 0 if free */
	struct perf_boot_queuer	queuer;
};

struct set {
	raw_spinlock_t	lock;			/* protects the other members */
	unsigned int	way_count;		/* the later ways are not initialized */
	u64		use_count;
	struct way	ways[WAYS];
};

/* Used only while this CPU's log is active, and freed a grace period after that. */
static struct set *sets;

/**
 * perf_boot_origins_init() - allocate the cache
 *
 * Context: The boot CPU, during early boot.
 */
void __init perf_boot_origins_init(void)
{
	struct set *array = kmalloc_array(1 << SET_BITS, sizeof(*sets), GFP_KERNEL | __GFP_NOWARN);
	unsigned int i;

	for (i = 0; array && i < 1 << SET_BITS; i++) {
		raw_spin_lock_init(&array[i].lock);
		array[i].way_count = 0;
		array[i].use_count = 0;
	}
	/* A timer interrupt can use the cache from here on. */
	barrier();
	sets = array;
}

/**
 * perf_boot_origins_exit() - free the cache
 *
 * Context: Process context, a grace period after perf_boot_deactivate_logs().
 */
void perf_boot_origins_exit(void)
{
	kfree(sets);
}

/* Returns NULL if nothing is being recorded. The set is valid while interrupts stay disabled. */
static struct set *get_set(const void *object)
{
	if (!raw_cpu_read(perf_boot_active_log) || !sets)
		return NULL;
	return &sets[hash_ptr(object, SET_BITS)];
}

static struct way *find_way(struct set *set, const struct perf_boot_request *request)
{
	struct way *way;

	for (way = set->ways; way < set->ways + set->way_count; way++) {
		if (way->object == request->object &&
		    way->tag - request->tag + request->tolerance <= 2 * request->tolerance)
			return way;
	}
	return NULL;
}

/* Returns a free way, or else the least recently used one that @object may take. */
static struct way *allocate_way(struct set *set, const void *object)
{
	struct way *way, *oldest = NULL, *oldest_own = NULL;
	unsigned int own_count = 0;

	for (way = set->ways; way < set->ways + set->way_count; way++) {
		if (!oldest || way->last_use < oldest->last_use)
			oldest = way;
		if (way->object == object && (!own_count++ || way->last_use < oldest_own->last_use))
			oldest_own = way;
	}
	if (own_count == MAX_WAYS_PER_OBJECT)
		return oldest_own;
	if (set->way_count < WAYS && (!oldest || oldest->object))
		return &set->ways[set->way_count++];
	return oldest;
}

/**
 * perf_boot_store_origin() - set the origin of a request
 * @request: the request
 * @queuer: its origin
 *
 * Context: Any context except NMI.
 */
void perf_boot_store_origin(const struct perf_boot_request *request,
			    const struct perf_boot_queuer *queuer)
{
	unsigned long flags;
	struct set *set;
	struct way *way;

	local_irq_save(flags);
	set = get_set(request->object);
	if (set) {
		raw_spin_lock(&set->lock);
		way = find_way(set, request) ?: allocate_way(set, request->object);
		*way = (struct way) { request->object, request->tag, ++set->use_count, *queuer };
		raw_spin_unlock(&set->lock);
	}
	local_irq_restore(flags);
}

/**
 * perf_boot_find_origin() - get the origin of a request
 * @request: the request
 * @queuer: receives its origin, or is left unchanged
 * @remove: whether to remove the request from the cache
 *
 * Context: Any context except NMI.
 * Return: true if the cache has the request.
 */
bool perf_boot_find_origin(const struct perf_boot_request *request, struct perf_boot_queuer *queuer,
			   bool remove)
{
	unsigned long flags;
	struct way *way = NULL;
	struct set *set;

	local_irq_save(flags);
	set = get_set(request->object);
	if (set) {
		raw_spin_lock(&set->lock);
		way = find_way(set, request);
		if (way) {
			*queuer = way->queuer;
			way->object = remove ? NULL : way->object;
			way->last_use = remove ? 0 : ++set->use_count;
		}
		raw_spin_unlock(&set->lock);
	}
	local_irq_restore(flags);
	return way;
}
