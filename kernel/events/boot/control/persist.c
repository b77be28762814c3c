// SPDX-License-Identifier: GPL-2.0
/*
 * keep=: records in a persistent region, which survives a warm reset. A reset can occur
 * at any time, so every record is checksummed and flushed when it is written, and the
 * metadata and the open waits are updated once a second.
 */

#include <linux/io.h>
#include <linux/jhash.h>
#include <linux/mm.h>
#include <linux/timer.h>
#include <linux/timex.h>

#include "base/clock.h"
#include "base/compat.h"
#include "base/flush.h"
#include "base/warnings.h"
#include "control/collect.h"
#include "control/persist.h"
#include "control/reset.h"
#include "log/recover.h"
#include "record/wait_log.h"

static_assert(sizeof(struct perf_boot_persistent_header) <= PERF_BOOT_HEADER_SIZE);

static void *current_half __ro_after_init;
static const void *previous_half __ro_after_init;
static size_t half_size __ro_after_init;

/* Protects the variables below, and all of the current half except the CPUs' logs. */
static DEFINE_RAW_SPINLOCK(header_lock);
static struct perf_boot_persistent_header *header;	/* the more recently written one */
static bool is_final;

static struct perf_boot_persistent_header *get_spare_header(void)
{
	return current_half + ((void *)header == current_half ? PERF_BOOT_HEADER_SIZE : 0);
}

/* Selects the half with the older profile. Returns the previous boot's sequence number, or 0. */
static u32 __init choose_half(void *region)
{
	const struct perf_boot_persistent_header *first, *second, *last;
	bool first_is_last;

	first = perf_boot_find_header(region, half_size);
	second = perf_boot_find_header(region + half_size, half_size);
	first_is_last = first && (!second || (s32)(first->boot - second->boot) > 0);
	last = first_is_last ? first : second;

	current_half = region + (first_is_last ? half_size : 0);
	if (!last) {
		pr_info("no profile of an earlier boot is intact in the region '%s'\n",
			perf_boot_options.keep);
		return 0;
	}
	previous_half = region + (first_is_last ? 0 : half_size);
	return last->boot;
}

/**
 * perf_boot_persist_init() - set up the persistent region of keep=
 * @nr_logs: the number of per-CPU logs
 *
 * Context: The boot CPU, during early boot.
 * Return: the bytes that the logs can share, or 0 if the region is not used.
 */
u64 __init perf_boot_persist_init(unsigned int nr_logs)
{
	const char *name = perf_boot_options.keep;
	size_t waits_size, overhead, needed;
	phys_addr_t start, size;
	u32 boot;

	if (!*name)
		return 0;
	if (!reserve_mem_find_by_name(name, &start, &size)) {
		perf_boot_warn("ignoring 'keep=%s': it needs reserve_mem=64M:64M:%s",
			       name, name);
		return 0;
	}

	half_size = round_down(size / 2, PAGE_SIZE);
	waits_size = clamp_t(size_t, round_down(half_size / 16, 8), PERF_BOOT_MIN_SIZE, SZ_1M);
	overhead = 2 * (PERF_BOOT_HEADER_SIZE + waits_size);
	needed = overhead + nr_logs * PAGE_ALIGN(PERF_BOOT_MIN_SIZE);
	if (half_size < needed || nr_logs > PERF_BOOT_REGION_MAX_LOGS) {
		perf_boot_warn("ignoring 'keep=%s': it needs %zuk, and at most %d CPUs",
			       name, 2 * PAGE_ALIGN(needed) / SZ_1K,
			       PERF_BOOT_REGION_MAX_LOGS);
		return 0;
	}

	boot = choose_half(phys_to_virt(start)) + 1;
	memset(current_half, 0, 2 * PERF_BOOT_HEADER_SIZE);
	perf_boot_flush_cache(current_half, 2 * PERF_BOOT_HEADER_SIZE);
	perf_boot_prepare_reset();
	header = current_half;
	header->magic = PERF_BOOT_REGION_MAGIC;
	header->version = PERF_BOOT_REGION_VERSION;
	header->boot = boot;
	header->half_size = half_size;
	header->waits_size = waits_size;
	header->log_header = offsetof(struct perf_boot_log, data);
	/* A new key invalidates the records that an earlier boot left in this half. */
	header->key = jhash_2words(boot, random_get_entropy(), 0) | 1;
	return half_size - overhead;
}

/**
 * perf_boot_persist_alloc_log() - allocate the next log in the persistent region
 * @cpu: the log's CPU
 * @bytes: the log's size, which must be the same in every call
 *
 * Context: The boot CPU, during early boot.
 * Return: the log, or NULL if the region is not used.
 */
struct perf_boot_log * __init perf_boot_persist_alloc_log(unsigned int cpu, size_t bytes)
{
	struct perf_boot_log *log;

	if (!header)
		return NULL;

	header->metadata.size = bytes;
	log = perf_boot_log_init(current_half + perf_boot_get_log_offset(header, header->nr_logs),
				 bytes);
	log->checksum_key = header->key;
	header->cpus[header->nr_logs++] = cpu;
	return log;
}

/* Uses @final as the metadata, or collects it if that is NULL. With @scan, logs the open waits. */
static void update_header_locked(const struct perf_boot_metadata *final,
				 enum perf_boot_stop_reason stop_reason, bool scan)
{
	struct perf_boot_persistent_header *next = get_spare_header();
	struct perf_boot_log *waits;

	if (is_final)
		return;

	memcpy(next, header, offsetof(struct perf_boot_persistent_header, metadata));
	next->update++;
	if (final) {
		next->metadata = *final;
	} else {
		memset(&next->metadata, 0, sizeof(next->metadata));
		perf_boot_collect_metadata(&next->metadata, perf_boot_read_clock(), stop_reason);
		/* A panic takes the other CPUs offline; keep the earlier count. */
		if (stop_reason == PERF_BOOT_REASON_PANIC)
			next->metadata.nr_online = max(next->metadata.nr_online,
						       header->metadata.nr_online);
	}

	if (scan) {
		next->scan++;
		waits = perf_boot_log_init(current_half +
					   perf_boot_get_waits_offset(next, next->scan),
					   next->waits_size);
		waits->checksum_key = perf_boot_get_scan_key(next, next->scan);
		perf_boot_log_open_waits(waits);
		next->metadata.lost[PERF_BOOT_RECORD_WAIT] +=
			local_read(&waits->lost[PERF_BOOT_RECORD_WAIT]);
	}

	next->checksum = perf_boot_checksum_header(next);
	perf_boot_flush_cache(next, sizeof(*next));
	header = next;
	is_final = stop_reason != PERF_BOOT_REASON_RESET;
}

static void update_header(const struct perf_boot_metadata *final,
			  enum perf_boot_stop_reason stop_reason, bool scan)
{
	unsigned long flags;

	if (!current_half)
		return;
	raw_spin_lock_irqsave(&header_lock, flags);
	update_header_locked(final, stop_reason, scan);
	raw_spin_unlock_irqrestore(&header_lock, flags);
}

/**
 * perf_boot_persist_metadata() - update the metadata in the persistent region
 *
 * Called at each phase, because the timer does not run in a hang with interrupts disabled.
 *
 * Context: Any context except NMI.
 */
void perf_boot_persist_metadata(void)
{
	update_header(NULL, PERF_BOOT_REASON_RESET, false);
}

/* Uses a timer, because a CPU in an endless loop would never run a work item. */
static void update_periodically(struct timer_list *timer)
{
	update_header(NULL, PERF_BOOT_REASON_RESET, true);
	if (!READ_ONCE(is_final))
		mod_timer(timer, jiffies + HZ);
}

/**
 * perf_boot_persist_start_timer() - start updating the persistent region once a second
 *
 * Context: The boot CPU, during early boot.
 */
void __init perf_boot_persist_start_timer(void)
{
	static DEFINE_TIMER(timer, update_periodically);

	if (current_half)
		mod_timer(&timer, jiffies + HZ);
}

/**
 * perf_boot_persist_on_panic() - write the final header after a panic
 *
 * Context: Panic. Takes no lock, since a stopped CPU may hold header_lock.
 */
void perf_boot_persist_on_panic(void)
{
	if (current_half)
		update_header_locked(NULL, PERF_BOOT_REASON_PANIC, true);
}

/**
 * perf_boot_persist_on_stop() - write the final header at the stop
 * @profile: the final profile
 *
 * Context: Any context except NMI.
 */
void perf_boot_persist_on_stop(const struct perf_boot_profile *profile)
{
	update_header(&profile->metadata, profile->metadata.stop_reason, true);
}

/**
 * perf_boot_has_previous() - test whether the region has a previous boot's profile
 *
 * Context: Any context.
 * Return: true if so.
 */
bool perf_boot_has_previous(void)
{
	return previous_half;
}

/**
 * perf_boot_previous_get() - recover the previous boot's profile
 *
 * Context: Process context. May sleep.
 * Return: a profile for perf_boot_profile_free(), or an ERR_PTR().
 */
struct perf_boot_profile *perf_boot_previous_get(void)
{
	return perf_boot_recover_profile(previous_half, half_size);
}
