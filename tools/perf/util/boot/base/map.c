// SPDX-License-Identifier: GPL-2.0
/* A hash table with two-word keys and linear probing. */
#include <string.h>
#include <linux/hash.h>
#include <linux/kernel.h>
#include "alloc.h"
#include "map.h"

#define MIN_BITS 4U

struct boot_map_entry {
	unsigned long key1, key2;
	void *value;
};

static size_t get_capacity(const struct boot_map *map)
{
	return map->entries ? 1UL << map->bits : 0;
}

/* Return the entry that has the keys, or else the free entry where they belong. */
static struct boot_map_entry *find_entry(struct boot_map *map, unsigned long key1,
					 unsigned long key2)
{
	size_t index = hash_64(key1 * GOLDEN_RATIO_64 + key2, map->bits);
	struct boot_map_entry *entries = map->entries;

	while (entries[index].value && (entries[index].key1 != key1 || entries[index].key2 != key2))
		index = (index + 1) & (get_capacity(map) - 1);
	return &entries[index];
}

static void rehash_entries(struct boot_map *map)
{
	struct boot_map old = *map;

	/* The count includes slots that a caller left NULL, so recount before doubling. */
	map->nr = 0;
	for (size_t i = 0; i < get_capacity(&old); i++)
		map->nr += !!old.entries[i].value;

	map->bits = max(old.bits + (map->nr * 4 >= get_capacity(&old)), MIN_BITS);
	map->entries = boot_new_array(struct boot_map_entry, 1UL << map->bits);
	for (size_t i = 0; i < get_capacity(&old); i++) {
		if (old.entries[i].value)
			*find_entry(map, old.entries[i].key1, old.entries[i].key2) = old.entries[i];
	}
	free(old.entries);
}

void **__boot_map__get_slot(struct boot_map *map, unsigned long key1, unsigned long key2)
{
	struct boot_map_entry *entry;

	if (map->nr * 2 >= get_capacity(map))
		rehash_entries(map);

	entry = find_entry(map, key1, key2);
	if (!entry->value) {
		entry->key1 = key1;
		entry->key2 = key2;
		map->nr++;
	}
	return &entry->value;
}

void boot_map__exit(struct boot_map *map, void (*release)(void *value))
{
	for (size_t i = 0; release && i < get_capacity(map); i++) {
		if (map->entries[i].value)
			release(map->entries[i].value);
	}
	free(map->entries);
	memset(map, 0, sizeof(*map));
}
