/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BOOT_ARRAY_H
#define __PERF_BOOT_ARRAY_H

#include <stddef.h>
#include <linux/hash.h>
#include "alloc.h"

/* A growable array. A zeroed array is empty. */
#define DECLARE_BOOT_ARRAY(name, type) struct { typeof(type) *items; size_t nr; } name

void *__boot_array__add(void *items_pointer, size_t *nr, size_t item_size);

/* Append a zeroed item and return it. This invalidates pointers to the other items. */
#define boot_array__add(array)								\
	((typeof(*(array)->items) *)__boot_array__add(&(array)->items, &(array)->nr,	\
						      sizeof(*(array)->items)))

#define boot_array__exit(array) free((array)->items)

/* Return a pointer to the last item, or NULL if @array is empty. */
#define boot_array__last(array) ((array)->nr ? &(array)->items[(array)->nr - 1] : NULL)

/* @pos is declared by the loop, and points to each item. */
#define boot_array__for_each(pos, array) \
	for (__auto_type pos = (array)->items; pos < (array)->items + (array)->nr; pos++)

/* Most arrays are already in order, which qsort() takes no advantage of. */
static inline void __boot_array__sort(char *items, size_t nr, size_t item_size,
				      int (*compare)(const void *a, const void *b))
{
	for (size_t i = 1; i < nr; i++) {
		if (compare(items + (i - 1) * item_size, items + i * item_size) > 0) {
			qsort(items, nr, item_size, compare);
			return;
		}
	}
}

#define boot_array__sort(array, compare) \
	__boot_array__sort((char *)(array)->items, (array)->nr, sizeof(*(array)->items), compare)

/*
 * Return the index of the first item whose @member exceeds @value. @member must ascend. Most
 * callers walk forward in time, so each first tests its previous result and the next index.
 */
#define boot_array__upper_bound(array, member, value) ({				\
	static size_t __results[1 << 3];						\
	size_t *__result = &__results[hash_ptr((array)->items, 3)];			\
	size_t __low = 0, __high = (array)->nr;						\
											\
	if (*__result && *__result <= __high &&						\
	    (array)->items[*__result - 1].member <= (value))				\
		__low = *__result;							\
	if (__low + 1 < __high && (array)->items[__low + 1].member > (value))		\
		__high = __low + 1;							\
	while (__low < __high) {							\
		size_t __middle = (__low + __high) / 2;					\
											\
		if ((array)->items[__middle].member > (value))				\
			__high = __middle;						\
		else									\
			__low = __middle + 1;						\
	}										\
	*__result = __low;								\
})

/* Return -1, 0 or 1, as qsort() requires. */
static inline int boot_compare(long long a, long long b)
{
	return (a > b) - (a < b);
}

#endif /* __PERF_BOOT_ARRAY_H */
