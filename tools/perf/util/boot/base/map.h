/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BOOT_MAP_H
#define __PERF_BOOT_MAP_H

#include <stddef.h>

/*
 * A hash table from a pair of integers or pointers to a non-NULL pointer. A zeroed
 * map is empty.
 *
 * The analysis looks up a pair for most frames of most samples. util/hashmap.h has
 * keys of one word, so it would need two allocations for each entry and two indirect
 * calls for each lookup. Documentation/admin-guide/perf-boot/analysis.rst has the cost.
 */
struct boot_map {
	struct boot_map_entry *entries;
	size_t nr;
	unsigned int bits;
};

void **__boot_map__get_slot(struct boot_map *map, unsigned long key1, unsigned long key2);

/*
 * Return the address of the value for the keys, which is NULL if there is none. The
 * caller may set the value but must not clear it. The next lookup invalidates the address.
 */
#define boot_map__get_slot(map, key1, key2) \
	__boot_map__get_slot(map, (unsigned long)(key1), (unsigned long)(key2))

/* Empty @map. Unless @release is NULL, call it for each value. */
void boot_map__exit(struct boot_map *map, void (*release)(void *value));

#endif /* __PERF_BOOT_MAP_H */
