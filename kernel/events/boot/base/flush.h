/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _PERF_BOOT_FLUSH_H
#define _PERF_BOOT_FLUSH_H

#include <linux/cacheflush.h>
#include <linux/dma-map-ops.h>
#include <linux/io.h>

/* Writes a range of the linear map back to memory. Any context. */
static inline void perf_boot_flush_cache(void *start, size_t size)
{
#ifdef CONFIG_X86
	clflush_cache_range(start, size);
#else
	arch_sync_dma_for_device(virt_to_phys(start), size, DMA_TO_DEVICE);
#endif
}

#endif /* _PERF_BOOT_FLUSH_H */
