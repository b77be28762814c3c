// SPDX-License-Identifier: GPL-2.0
/* Growable arrays. */
#include <string.h>
#include "array.h"

void *__boot_array__add(void *items_pointer, size_t *nr, size_t item_size)
{
	char **items = items_pointer;

	/* The capacity is @nr rounded up to a power of two, so it is not stored. */
	if (!(*nr & (*nr - 1)))
		*items = boot_check_alloc(realloc(*items, (*nr ? *nr * 2 : 1) * item_size));
	return memset(*items + (*nr)++ * item_size, 0, item_size);
}
