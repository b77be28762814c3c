// SPDX-License-Identifier: GPL-2.0
/* Computes the time that each sample represents, and the time that no source sampled. */

#include <linux/minmax.h>

#include "log/log.h"
#include "log/weight.h"

const char * const perf_boot_source_names[PERF_BOOT_SOURCES] = {
	[PERF_BOOT_CHECKPOINTS]	= "checkpoints",
	[PERF_BOOT_TIMER_NMI]	= "timer-nmi",
	[PERF_BOOT_CPU_CLOCK]	= "cpu-clock",
	[PERF_BOOT_CYCLES]	= "cycles",
};

/* Allows for a tick-driven timer that misses one tick, and for jitter. */
static bool is_on_time(u64 elapsed, u64 interval)
{
	return elapsed <= 2 * interval + interval / 8;
}

static u64 ns_to_cycles(const struct perf_boot_metadata *metadata, u64 ns)
{
	return mul_u64_u64_div_u64(ns, metadata->cycles_hz, NSEC_PER_SEC);
}

/**
 * perf_boot_compute_weight() - split the time before a sample into sampled and unsampled
 * @metadata: the profile's metadata
 * @sample: the sample
 *
 * All weights come from the clock. Cycles are only a unit, at their nominal frequency.
 *
 * Context: Any context.
 * Return: both parts, in ns and in the unit of the sampling event.
 */
struct perf_boot_weight perf_boot_compute_weight(const struct perf_boot_metadata *metadata,
						 const struct perf_boot_sample *sample)
{
	/* Subtract converted timestamps, so that rounding errors do not accumulate. */
	u64 elapsed = perf_boot_ticks_to_ns(metadata, sample->record.time) -
		      perf_boot_ticks_to_ns(metadata, sample->record.time - sample->elapsed);
	bool checkpoint = sample->source == PERF_BOOT_CHECKPOINTS;
	u64 measured = min(perf_boot_ticks_to_ns(metadata, sample->timed), elapsed);
	struct perf_boot_weight weight;

	if (checkpoint)
		weight.sampled_ns = is_on_time(elapsed - measured, sample->interval) ? elapsed :
										       measured;
	else if (!is_on_time(elapsed - measured, sample->interval))
		weight.sampled_ns = sample->interval;
	else
		weight.sampled_ns = max(elapsed - measured, min_t(u64, elapsed, sample->interval));
	weight.unsampled_ns = elapsed - weight.sampled_ns;
	weight.sampled = metadata->cycles_hz ? ns_to_cycles(metadata, weight.sampled_ns) :
					       weight.sampled_ns;
	weight.unsampled = metadata->cycles_hz ? ns_to_cycles(metadata, weight.unsampled_ns) :
						 weight.unsampled_ns;
	return weight;
}

static void account_sample(const struct perf_boot_metadata *metadata,
			   const struct perf_boot_sample *sample,
			   struct perf_boot_coverage *coverage)
{
	struct perf_boot_weight weight = perf_boot_compute_weight(metadata, sample);
	typeof(*coverage->sources) *source = &coverage->sources[sample->source];
	u64 time = perf_boot_ticks_to_ns(metadata, sample->record.time);

	coverage->unsampled += weight.unsampled_ns;
	if (!weight.sampled)
		return;

	if (!source->samples++ || time - weight.sampled_ns < source->first)
		source->first = time - weight.sampled_ns;
	source->last = max(source->last, time);
	source->time += weight.sampled_ns;
}

/**
 * perf_boot_compute_coverage() - sum the weights of all samples by source
 * @profile: the profile
 * @coverage: receives the sums
 *
 * Context: Process context. May sleep.
 */
void perf_boot_compute_coverage(const struct perf_boot_profile *profile,
				struct perf_boot_coverage *coverage)
{
	const struct perf_boot_record *record;
	unsigned int cpu;

	memset(coverage, 0, sizeof(*coverage));
	for (cpu = 0; cpu < profile->metadata.nr_cpus; cpu++) {
		perf_boot_for_each_record(record, profile->slices[cpu].data,
					  profile->slices[cpu].size) {
			if (record->type == PERF_BOOT_RECORD_SAMPLE &&
			    record->time <= profile->metadata.end)
				account_sample(&profile->metadata, (const void *)record, coverage);
			if (perf_boot_is_resched_point(record))
				cond_resched();
		}
		cond_resched();
	}
}
