/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BOOT_ALLOC_H
#define __PERF_BOOT_ALLOC_H

#include <stdlib.h>

/* Return @allocation, or exit if it is NULL: a partial analysis would be misleading. */
void *boot_check_alloc(void *allocation);

/* Allocate zeroed objects. These never return NULL. */
#define boot_new_array(type, count) \
	((typeof(type) *)boot_check_alloc(calloc(count ?: 1, sizeof(type))))
#define boot_new(type) boot_new_array(type, 1)

#endif /* __PERF_BOOT_ALLOC_H */
