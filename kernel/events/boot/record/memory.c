// SPDX-License-Identifier: GPL-2.0
/*
 * Allocates the logs. The boot CPU's log starts in a static buffer, moves to memblock
 * once that is available, and moves again when every CPU gets a log on its own node. The
 * stop frees the unused pages.
 */

#include <linux/memblock.h>
#include <linux/mm.h>
#include <linux/perf_boot.h>
#include <linux/slab.h>
#include <linux/topology.h>
#include <linux/vmalloc.h>

#include "base/compat.h"
#include "base/state.h"
#include "base/warnings.h"
#include "record/memory.h"
#include "record/sample.h"

/* The logs share 1/divisor of the free memory beyond MIN_FREE_BYTES. */
#define MIN_FREE_BYTES		SZ_16M
#define DEFAULT_DIVISOR		16
#define EXPLICIT_DIVISOR	4

enum origin {
	FROM_RESERVED,		/* static, or in the persistent region */
	FROM_MEMBLOCK,
	FROM_VMAP,		/* single pages, by vmap() */
};

struct block {
	struct perf_boot_log	*log;
	size_t			bytes;
	enum origin		origin;
};

static DEFINE_PER_CPU(struct block, blocks);

/* The boot CPU's block until perf_boot_alloc_percpu_logs(); per-CPU data is copied before that. */
static struct block early_block __initdata;
static u8 static_buffer[SZ_16K] __aligned(8) __initdata;

size_t perf_boot_log_bytes __ro_after_init;

/**
 * perf_boot_get_cpu_log() - get a CPU's log, whether or not it is active
 * @cpu: a possible CPU
 *
 * Context: Any context. The caller prevents a release of the profile.
 * Return: the log, or NULL.
 */
struct perf_boot_log *perf_boot_get_cpu_log(unsigned int cpu)
{
	/* Pairs with the release in activate_block(). */
	return smp_load_acquire(&per_cpu(blocks.log, cpu));
}

static void activate_block(unsigned int cpu, struct block block)
{
	per_cpu(blocks.bytes, cpu) = block.bytes;
	per_cpu(blocks.origin, cpu) = block.origin;
	/* Pairs with the acquire in perf_boot_get_cpu_log(). */
	smp_store_release(&per_cpu(blocks.log, cpu), block.log);
	WRITE_ONCE(per_cpu(perf_boot_active_log, cpu), block.log);
}

static struct block init_block(void *memory, size_t bytes, enum origin origin)
{
	return (struct block) {
		.log	= memory ? perf_boot_log_init(memory, bytes) : NULL,
		.bytes	= bytes,
		.origin	= origin,
	};
}

static struct block __init alloc_memblock(size_t bytes, int node)
{
	phys_addr_t start = memblock_alloc_range_nid(bytes, PAGE_SIZE, 0,
						     MEMBLOCK_ALLOC_NOLEAKTRACE, node, false);

	return init_block(start ? phys_to_virt(start) : NULL, bytes, FROM_MEMBLOCK);
}

static u64 __init get_available_memory(void)
{
	phys_addr_t start, end, limit = memblock_get_current_limit();
	u64 i, bytes = 0;

	for_each_free_mem_range(i, NUMA_NO_NODE, MEMBLOCK_NONE, &start, &end, NULL)
		bytes += min(end, limit) - min(start, limit);
	return bytes - min_t(u64, bytes, MIN_FREE_BYTES);
}

/* Makes @to the boot CPU's log, with all that was recorded so far. */
static void __init move_early_log(struct block to)
{
	perf_boot_no_nmi();

	if (to.log)
		perf_boot_log_copy(to.log, early_block.log);
	raw_cpu_write(perf_boot_active_log, to.log);
	if (early_block.origin == FROM_MEMBLOCK)
		memblock_free(early_block.log, early_block.bytes);
	early_block = to;
}

/**
 * perf_boot_init_early_log() - start the boot CPU's log in a static buffer
 *
 * Context: The boot CPU, during early boot.
 */
void __init perf_boot_init_early_log(void)
{
	early_block = init_block(static_buffer, sizeof(static_buffer), FROM_RESERVED);
	early_block.log->temporary = true;
	perf_boot_start_sampling(early_block.log, 0);
	raw_cpu_write(perf_boot_active_log, early_block.log);
}

/**
 * perf_boot_grow_early_log() - move the boot CPU's log to memblock memory
 *
 * The size is proportional to the memory, as is the duration of struct page init. It must not
 * depend on the options, or changing them would move the region of reserve_mem=.
 *
 * Context: The boot CPU, during early boot.
 */
void __init perf_boot_grow_early_log(void)
{
	size_t bytes = PAGE_ALIGN(clamp_t(u64, memblock_phys_mem_size() >> 12, SZ_128K, SZ_64M));
	struct block block;

	if (early_block.origin == FROM_MEMBLOCK)
		return;

	block = alloc_memblock(bytes, NUMA_NO_NODE);
	if (!block.log)
		return;
	block.log->temporary = true;
	move_early_log(block);
}

/* Except on x86, cpu_present_mask contains only the boot CPU this early. */
static const struct cpumask * __init get_expected_cpus(void)
{
	return IS_ENABLED(CONFIG_X86) ? cpu_present_mask : cpu_possible_mask;
}

static size_t __init choose_log_size(u64 total, unsigned int nr_logs)
{
	u64 requested = perf_boot_options.size;
	u64 bytes = min(PAGE_ALIGN(requested ?: PERF_BOOT_DEFAULT_SIZE),
			round_down(div_u64(total, nr_logs), PAGE_SIZE));

	if (bytes < PERF_BOOT_MIN_SIZE)
		return 0;
	if (bytes < requested)
		perf_boot_warn("size=%lluk is too much for %u CPUs here: using %lluk each",
			       requested / SZ_1K, nr_logs, bytes / SZ_1K);
	return bytes;
}

/*
 * Deferred page init leaves reserved pages to the boot CPU. Doing that here shows it in the
 * profile as the profiler's own cost.
 */
static noinline void __init init_perf_boot_log_pages(phys_addr_t start, size_t bytes)
{
	perf_boot_timed();

	perf_boot_init_reserved_pages(start, start + bytes, early_pfn_to_nid(PHYS_PFN(start)));
}

static struct block __init alloc_final_block(const struct perf_boot_log_provider *provider,
					     unsigned int cpu)
{
	struct perf_boot_log *log = provider->alloc_log(cpu, perf_boot_log_bytes);
	struct block block;

	if (log)
		return (struct block) { .log = log, .origin = FROM_RESERVED };

	block = alloc_memblock(perf_boot_log_bytes, perf_boot_early_cpu_to_node(cpu));
	if (!block.log)
		return block;

	if (IS_ENABLED(CONFIG_DEFERRED_STRUCT_PAGE_INIT))
		init_perf_boot_log_pages(virt_to_phys(block.log), block.bytes);
	/* Its struct pages are set up, and need no second pass to mark them reserved. */
	memblock_reserved_mark_noinit(virt_to_phys(block.log), block.bytes);
	return block;
}

/**
 * perf_boot_alloc_percpu_logs() - allocate the final log of each expected CPU
 * @provider: the source of persistent logs, which is tried before memblock
 *
 * Context: The boot CPU, during early boot.
 * Return: 0, or -ENOMEM after printing an error.
 */
int __init perf_boot_alloc_percpu_logs(const struct perf_boot_log_provider *provider)
{
	unsigned int cpu, nr_logs = cpumask_weight(get_expected_cpus());
	u64 total = provider->init(nr_logs);

	if (!total)
		total = div_u64(get_available_memory(),
				perf_boot_options.size ? EXPLICIT_DIVISOR : DEFAULT_DIVISOR);
	perf_boot_log_bytes = choose_log_size(total, nr_logs);

	move_early_log(perf_boot_log_bytes ? alloc_final_block(provider, smp_processor_id()) :
		       (struct block) { });
	for_each_possible_cpu(cpu)
		activate_block(cpu, cpu == smp_processor_id() ? early_block : (struct block) { });
	if (!early_block.log) {
		pr_err("not profiling: too little memory for logs: %llu bytes available, %u CPUs need %u bytes each\n",
		       total, nr_logs, PERF_BOOT_MIN_SIZE);
		return -ENOMEM;
	}

	for_each_cpu(cpu, get_expected_cpus()) {
		if (cpu != smp_processor_id())
			activate_block(cpu, alloc_final_block(provider, cpu));
	}
	return 0;
}

/* Like vmalloc(), which however cannot free part of an allocation. */
static void *map_pages(unsigned long nr, int node)
{
	const gfp_t gfp = GFP_KERNEL | __GFP_NORETRY | __GFP_NOWARN;
	struct page **pages = kvmalloc_array(nr, sizeof(*pages), gfp);
	unsigned long allocated = 0;
	void *memory;

	while (pages && allocated < nr && (pages[allocated] = alloc_pages_node(node, gfp, 0)))
		allocated++;
	memory = allocated == nr ? vmap(pages, nr, VM_MAP, PAGE_KERNEL) : NULL;
	while (!memory && allocated)
		__free_page(pages[--allocated]);
	kvfree(pages);
	return memory;
}

/**
 * perf_boot_alloc_hotplug_log() - allocate the log of a CPU that has none
 * @cpu: the CPU to be started
 *
 * Context: Process context, with perf_boot_lock held. May sleep.
 */
void perf_boot_alloc_hotplug_log(unsigned int cpu)
{
	size_t bytes = perf_boot_log_bytes;
	void *memory;

	lockdep_assert_held(&perf_boot_lock);
	if (perf_boot_get_cpu_log(cpu))
		return;

	memory = map_pages(PFN_UP(bytes), cpu_to_node(cpu));
	if (memory)
		activate_block(cpu, init_block(memory, bytes, FROM_VMAP));
	else
		perf_boot_warn("CPU %u is not profiled: no memory for its buffer", cpu);
}

/**
 * perf_boot_is_any_log_full() - test whether an active log has become full
 *
 * Context: Any context.
 * Return: true if so.
 */
bool perf_boot_is_any_log_full(void)
{
	struct perf_boot_log *log;
	unsigned int cpu;
	bool full = false;

	/* Like a writer, so that a stop and a release cannot free the logs under us. */
	preempt_disable();
	for_each_possible_cpu(cpu) {
		log = READ_ONCE(per_cpu(perf_boot_active_log, cpu));
		full |= log && READ_ONCE(log->full_at);
	}
	preempt_enable();
	return full;
}

/**
 * perf_boot_deactivate_logs() - prevent new records on all CPUs
 *
 * Writes that are in progress finish within an RCU grace period.
 *
 * Context: Any context.
 */
void perf_boot_deactivate_logs(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		WRITE_ONCE(per_cpu(perf_boot_active_log, cpu), NULL);
}

/* free_reserved_area() frees single pages, which would cost more than all the sampling. */
static void free_pfns(unsigned long pfn, unsigned long end)
{
	unsigned int order;

	for (; pfn < end; pfn += 1UL << order) {
		order = min_t(unsigned int, __ffs(pfn | MAX_ORDER_NR_PAGES), ilog2(end - pfn));
		free_reserved_pages(pfn_to_page(pfn), order);
	}
}

static void free_mapped(void *start, void *end)
{
	struct page *page, *next;
	LIST_HEAD(pages);
	void *address;

	for (address = start; address < end; address += PAGE_SIZE)
		list_add(&vmalloc_to_page(address)->lru, &pages);
	vunmap_range((unsigned long)start, (unsigned long)end);
	list_for_each_entry_safe(page, next, &pages, lru)
		__free_page(page);
}

/* Returns the pages freed. */
static unsigned long shrink_block(struct block *block, size_t bytes)
{
	void *new_end = (void *)block->log + PAGE_ALIGN(bytes);
	void *end = (void *)block->log + PAGE_ALIGN(block->bytes);

	if (block->origin == FROM_RESERVED || new_end == end)
		return 0;

	if (block->origin == FROM_VMAP)
		free_mapped(new_end, end);
	else
		free_pfns(PHYS_PFN(virt_to_phys(new_end)), PHYS_PFN(virt_to_phys(end - 1)) + 1);
	block->bytes = PAGE_ALIGN(bytes);
	return PFN_DOWN(end - new_end);
}

/**
 * perf_boot_trim_logs() - wait for the writers of deactivated logs, and free the unused pages
 *
 * Context: Process context, with perf_boot_lock held. May sleep.
 * Return: the number of pages freed.
 */
unsigned long perf_boot_trim_logs(void)
{
	unsigned long pages = 0;
	struct block *block;
	unsigned int cpu;

	lockdep_assert_held(&perf_boot_lock);
	synchronize_rcu();

	for_each_possible_cpu(cpu) {
		block = per_cpu_ptr(&blocks, cpu);
		if (block->log)
			pages += shrink_block(block, sizeof(*block->log) + block->log->committed);
	}
	return pages;
}

/**
 * perf_boot_free_logs() - free the logs of all CPUs
 *
 * Context: Process context. No writer or reader may remain.
 */
void perf_boot_free_logs(void)
{
	struct block *block;
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		block = per_cpu_ptr(&blocks, cpu);
		if (block->log)
			shrink_block(block, 0);
		if (block->origin == FROM_VMAP)
			vunmap(block->log);
		*block = (struct block) { };
	}
}
