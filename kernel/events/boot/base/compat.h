/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The subsystem is written for the newest Linux. This provides the interfaces that
 * an older tree lacks. tree.h has the results of the probes in 00-build.hooks:
 * version numbers would be wrong for any tree with backports.
 */
#ifndef _PERF_BOOT_COMPAT_H
#define _PERF_BOOT_COMPAT_H

#include <linux/buildid.h>
#include <linux/fs.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/perf_event.h>

#include "tree.h"

#if defined(CONFIG_X86) && PERF_BOOT_HAS_CPUID_API
#include <asm/cpuid/api.h>
#endif

#if PERF_BOOT_HAS_FRED
#define perf_boot_uses_fred()			cpu_feature_enabled(X86_FEATURE_FRED)
#else
#define perf_boot_uses_fred()			false
#endif

#if !PERF_BOOT_HAS_APIC_IS_DISABLED
#define apic_is_disabled			disable_apic
#endif

#if !PERF_BOOT_HAS_IOAPIC_IS_DISABLED
#define ioapic_is_disabled			skip_ioapic_setup
#endif

#if PERF_BOOT_HAS_KALLSYMS_MODULE
#define PERF_BOOT_KALLSYMS_ARGS(address)	struct module *module, unsigned long address
#else
#define PERF_BOOT_KALLSYMS_ARGS(address)	unsigned long address
#endif

#if PERF_BOOT_HAS_MODULE_MEMORY
#define perf_boot_module_text(module)		((module)->mem[MOD_TEXT])
#define perf_boot_module_init_text(module)	((module)->mem[MOD_INIT_TEXT])
#else
#define perf_boot_module_text(module)		((module)->core_layout)
#define perf_boot_module_init_text(module)	((module)->init_layout)
#define module_memory				module_layout
#endif

#if PERF_BOOT_HAS_EARLY_NUMA_NODE
#define perf_boot_early_cpu_to_node(cpu)	cpu_to_node(cpu)
#else
/* cpu_to_node() knows only the CPUs that have started, but each one's data is on its node. */
#define perf_boot_early_cpu_to_node(cpu)				\
	early_pfn_to_nid(PHYS_PFN(per_cpu_ptr_to_phys(per_cpu_ptr(&perf_boot_active_log, cpu))))
#endif

#if !PERF_BOOT_HAS_MNT_IDMAP
#define mnt_idmap				user_namespace
#endif

#if !PERF_BOOT_HAS_FILE_USER_PATH
#define file_user_path(file)			(&(file)->f_path)
#endif

#if !PERF_BOOT_HAS_FILE_USER_INODE
#define file_user_inode(file)			file_inode(file)
#endif

#if !PERF_BOOT_HAS_BUILD_ID_NOFAULT
#define build_id_parse_nofault			build_id_parse
#endif

#if !PERF_BOOT_HAS_MARK_NOINIT
#define memblock_reserved_mark_noinit(...)	do { } while (0)
#endif

#if !PERF_BOOT_HAS_MARK_NOINIT
#define perf_boot_init_reserved_pages(start, end, node)	do { } while (0)
#elif PERF_BOOT_HAS_RESERVE_BOOTMEM
#define perf_boot_init_reserved_pages			reserve_bootmem_region
#else
void init_deferred_page(unsigned long pfn, int node);

static __always_inline void perf_boot_init_reserved_pages(phys_addr_t start, phys_addr_t end,
							  int node)
{
	unsigned long pfn;

	for (pfn = PFN_DOWN(start); pfn < PFN_UP(end); pfn++) {
		init_deferred_page(pfn, node);
		__SetPageReserved(pfn_to_page(pfn));
	}
}
#endif

#if !PERF_BOOT_HAS_RESERVE_MEM
#define reserve_mem_find_by_name(name, start, size) (*(start) = 0, *(size) = 0)
#endif

#if !PERF_BOOT_HAS_SAVE_RAW_DATA
#define perf_sample_save_raw_data(data, event, record)			\
	((data)->raw = (record), (data)->sample_flags |= PERF_SAMPLE_RAW)
#elif !PERF_BOOT_HAS_SAVE_RAW_DATA_EVENT
#define perf_sample_save_raw_data(data, event, record) perf_sample_save_raw_data(data, record)
#endif

#if !PERF_BOOT_HAS_SYSTEM_DFL_WQ
#define system_dfl_wq				system_unbound_wq
#endif

#if !PERF_BOOT_HAS_CLEAR_PAGE_TAG_REF
#define clear_page_tag_ref(page)		do { } while (0)
#endif

#if !PERF_BOOT_HAS_FREE_RESERVED_PAGES
static inline void free_reserved_pages(struct page *page, unsigned int order)
{
	unsigned int i;

	for (i = 0; i < 1U << order; i++) {
		__ClearPageReserved(page + i);
		set_page_count(page + i, !i);
	}
	clear_page_tag_ref(page);
	adjust_managed_page_count(page, 1L << order);
	__free_pages(page, order);
}
#endif

#endif /* _PERF_BOOT_COMPAT_H */
