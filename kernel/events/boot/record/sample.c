// SPDX-License-Identifier: GPL-2.0
/*
 * Records the samples of all sources. Each sample stores the time since the previous one
 * on its CPU, so sources can change or overlap with no gap and no double counting.
 * Checkpoints take a sample whenever another source is overdue.
 */

#include <linux/irqflags.h>
#include <linux/perf_boot.h>
#include <linux/perf_event.h>

#include "base/clock.h"
#include "base/state.h"
#include "record/callchain.h"
#include "record/interrupt.h"
#include "record/sample.h"

/* The period doubles after this many consecutive samples that each took a quarter of it. */
#define MAX_OVERRUNS	16
#define MAX_PERIOD	(NSEC_PER_SEC / PERF_BOOT_MIN_FREQ)

/* The last 4 KiB of the address space are perf's context markers. */
#define FIRST_STEP_SYMBOL	(0UL - PERF_BOOT_STEP_SYMBOL_RANGE)
#define STEP_SYMBOL_SIZE	4
#define MAX_STEP_SYMBOLS	((PERF_BOOT_STEP_SYMBOL_RANGE - SZ_4K) / STEP_SYMBOL_SIZE)

u32 perf_boot_period __read_mostly;
const char *perf_boot_no_nmi_reason;

static bool is_idle(const struct perf_boot_sampler *sampler)
{
	return sampler->resumed_at == U64_MAX;
}

static void update_due_time(struct perf_boot_log *log)
{
	struct perf_boot_sampler *sampler = &log->sampler;
	u64 delay = perf_boot_ns_to_ticks(max(READ_ONCE(perf_boot_period), sampler->interval));

	/* Let a working timer fire first, or the profile would be biased towards the hooks. */
	if (sampler->source != PERF_BOOT_CHECKPOINTS)
		delay += delay / 4;
	if (is_idle(sampler))
		sampler->due = U64_MAX;
	else
		sampler->due = max(sampler->last, sampler->resumed_at) + delay;
}

/* Excludes idle time from the next sample, which still represents one full interval. */
static void skip_idle_time(struct perf_boot_sampler *sampler, u64 now)
{
	u64 from = perf_boot_get_elapsed(perf_boot_ns_to_ticks(sampler->interval), now);

	sampler->last = max(sampler->last, min(sampler->resumed_at, from));
}

/* Adds a checkpoint's time to the last record, if that is a checkpoint with the same chain. */
static bool extend_last_sample(struct perf_boot_log *log, const struct perf_boot_sample *fields,
			       u64 now)
{
	struct perf_boot_sample *last = (void *)log->data + log->sampler.last_offset;
	const struct perf_boot_callchain *chain = &perf_boot_get_scratch(log)->sample_chain;
	u64 gap = now - log->sampler.last;

	if (last->record.type != PERF_BOOT_RECORD_SAMPLE || last->source != PERF_BOOT_CHECKPOINTS ||
	    fields->source != last->source || gap > 2 * perf_boot_ns_to_ticks(fields->interval) ||
	    log->sampler.last_offset + last->record.size != log->committed ||
	    last->record.nr_frames != chain->nr - chain->first ||
	    memcmp(perf_boot_get_frames(&last->record), chain->ip + chain->first,
		   last->record.nr_frames * sizeof(u64)))
		return false;

	last->record.time = now;
	last->elapsed += gap;
	last->timed += gap;
	return true;
}

/* Conserves a temporary log once it is half full. Returns true if no record is to be written. */
static bool merge_or_skip_sample(struct perf_boot_log *log, const struct perf_boot_sample *fields)
{
	unsigned long capacity = log->limits[PERF_BOOT_PRIO_HIGH];
	u64 now = perf_boot_read_clock();

	if (log->committed < capacity / 2)
		return false;
	if (!extend_last_sample(log, fields, now))
		return log->committed + sizeof(*fields) + sizeof(struct perf_boot_callchain) >
		       capacity;
	log->sampler.last = now;
	return true;
}

/* Timer samples cannot be merged, so @period quadruples each time the free space halves. */
static u32 scale_period(const struct perf_boot_log *log, u32 period)
{
	unsigned long capacity = log->size - PERF_BOOT_LOG_RESERVE;
	unsigned int halvings = ilog2(capacity / (capacity - min(log->committed, capacity - 1)));

	return min_t(u64, (u64)period << 2 * min(halvings, 8U), MAX_PERIOD);
}

static void write_sample(struct perf_boot_log *log, struct perf_boot_sample *fields,
			 const struct perf_branch_stack *branches)
{
	struct perf_boot_sample *sample;

	if (unlikely(log->temporary) && merge_or_skip_sample(log, fields))
		return;

	fields->nr_branches = branches ? min_t(u64, branches->nr, PERF_BOOT_MAX_BRANCHES) : 0;
	sample = perf_boot_reserve(log, PERF_BOOT_RECORD_SAMPLE,
				   struct_size(sample, branches, fields->nr_branches),
				   &perf_boot_get_scratch(log)->sample_chain);
	if (!sample) {
		log->sampler.last = perf_boot_read_clock();
		return;
	}

	if (unlikely(log->sampler.resumed_at > log->sampler.last))
		skip_idle_time(&log->sampler, sample->record.time);
	fields->record = sample->record;
	fields->elapsed = perf_boot_get_elapsed(log->sampler.last, sample->record.time);
	if (fields->source == PERF_BOOT_CHECKPOINTS)
		fields->timed = min(perf_boot_get_elapsed(fields->timed, sample->record.time),
				    fields->elapsed);
	*sample = *fields;
	if (branches)
		memcpy(sample->branches, branches->entries,
		       flex_array_size(sample, branches, fields->nr_branches));
	log->sampler.last = sample->record.time;
	log->sampler.last_offset = (u8 *)sample - log->data;
	if (fields->source != PERF_BOOT_CHECKPOINTS && perf_boot_interrupted_idle())
		perf_boot_retract(log, &sample->record);
	else
		perf_boot_commit(log, &sample->record);
}

/* Writes a sample of the interrupted code, or of a handler that has taken the time from it. */
static void write_interrupt_sample(struct perf_boot_log *log, struct perf_boot_sample *fields,
				   struct pt_regs *regs, const struct perf_branch_stack *branches,
				   u64 now)
{
	struct perf_boot_callchain *chain = &perf_boot_get_scratch(log)->sample_chain;
	u64 interval = perf_boot_ns_to_ticks(fields->interval), since, handler_time;
	unsigned long handler;

	if (unlikely(log->sampler.resumed_at > log->sampler.last))
		skip_idle_time(&log->sampler, now);
	since = log->sampler.last;
	handler = perf_boot_claim_sample(since, now, &handler_time);

	if (handler && !in_nmi())
		perf_boot_set_call(chain, 0, handler);
	else if (!log->full_at)
		perf_boot_unwind_regs(chain, regs);

	/* A handler that has delayed the sample was timed like a checkpoint. */
	if (unlikely(handler_time > interval) && now > since + 2 * interval) {
		fields->source = PERF_BOOT_CHECKPOINTS;
		fields->timed = perf_boot_get_elapsed(handler_time, now);
	}
	write_sample(log, fields, branches);
	if (unlikely(handler))
		perf_boot_log_interrupt(since);
}

/**
 * perf_boot_throttle() - double the period after MAX_OVERRUNS consecutive overruns
 * @count: the caller's count of consecutive overruns
 * @is_overrun: whether the current sample took too long
 *
 * Context: Any context.
 */
void perf_boot_throttle(u8 *count, bool is_overrun)
{
	if (likely(!is_overrun)) {
		*count = 0;
	} else if (++*count == MAX_OVERRUNS) {
		*count = 0;
		/* Racing CPUs double the period once or twice; both results are acceptable. */
		WRITE_ONCE(perf_boot_period,
			   min_t(u32, 2 * READ_ONCE(perf_boot_period), MAX_PERIOD));
	}
}

/**
 * perf_boot_record_sample() - record a sample of the interrupted code
 * @source: the source of the interrupt
 * @regs: the interrupted registers
 * @interval: the time in ns that @source can achieve between samples
 * @stalled: the ticks before this sample in which the cycle counter stood still
 * @branches: the branch stack, or NULL
 *
 * A sample of the idle loop takes no space. In a persistent log it is written and retracted, so
 * that it shows how long a hang lasted.
 *
 * Context: Interrupt or NMI.
 */
void perf_boot_record_sample(enum perf_boot_source source, struct pt_regs *regs, u32 interval,
			     u64 stalled, const struct perf_branch_stack *branches)
{
	struct perf_boot_log *log = raw_cpu_read(perf_boot_active_log);
	struct perf_boot_sampler *sampler;
	struct perf_boot_sample fields;
	u64 start = perf_boot_read_clock();
	bool has_event;
	u32 period;

	if (!log || log->sampler.busy)
		return;

	sampler = &log->sampler;
	has_event = sampler->source >= PERF_BOOT_CPU_CLOCK;
	period = READ_ONCE(perf_boot_period);
	if (unlikely(log->temporary)) {
		period = scale_period(log, period);
		interval = max(interval, period);
	}
	/* Skip a timer that runs fast or fires twice; the next sample includes the time. */
	if (sampler->source == source && !branches &&
	    start < sampler->last + perf_boot_ns_to_ticks(period) / 2)
		return;

	sampler->busy = true;
	barrier();
	fields = (struct perf_boot_sample) {
		.stalled	= stalled,
		.interval	= max3(period, interval, sampler->interval),
		.source		= source,
		.irq_delayed	= has_event && !stalled,
	};
	sampler->source = source;
	sampler->interval = interval;
	if (perf_boot_interrupted_idle() && (!log->checksum_key || log->full_at))
		sampler->last = start;
	else
		write_interrupt_sample(log, &fields, regs, branches, start);
	update_due_time(log);
	perf_boot_throttle(&sampler->overrun_count,
			   sampler->last >= start + perf_boot_ns_to_ticks(period) / 4);
	barrier();
	sampler->busy = false;
}

/*
 * At a high frequency, NMI entry and exit alone can consume the whole CPU. No instruction
 * then runs between two NMIs, so @regs is unchanged. This test needs no clock, whose
 * frequency may still be unknown.
 */
static void __init throttle_if_livelocked(const struct pt_regs *regs)
{
	static struct pt_regs last __initdata;
	static u8 repeat_count __initdata;

	perf_boot_throttle(&repeat_count, !memcmp(&last, regs, sizeof(last)));
	last = *regs;
}

/**
 * perf_boot_nmi_period() - get the initial period of the architecture's early NMI
 *
 * Context: The boot CPU, during early boot.
 * Return: the period in ns, or 0 if the NMI is not to be used.
 */
u32 __init perf_boot_nmi_period(void)
{
	if (perf_boot_state != PERF_BOOT_RECORDING || perf_boot_options.checkpoints)
		return 0;
	perf_boot_clock_update_rate();
	return perf_boot_period;
}

/**
 * perf_boot_nmi_unavailable() - log and store why the early NMI takes no samples
 * @reason: a string that is not init data
 *
 * Context: The boot CPU, during early boot.
 */
void __init perf_boot_nmi_unavailable(const char *reason)
{
	pr_info("checkpoints sample the early boot: %s\n", reason);
	perf_boot_no_nmi_reason = reason;
}

/**
 * perf_boot_timer_nmi() - record a sample from the architecture's early NMI
 * @regs: the interrupted registers
 * @interval: the timer's actual period in ns
 *
 * Context: NMI on the boot CPU.
 * Return: the period in ns that the timer should have from now on.
 */
u32 __init perf_boot_timer_nmi(struct pt_regs *regs, u32 interval)
{
	if (unlikely(perf_boot_period < NSEC_PER_MSEC))
		throttle_if_livelocked(regs);
	perf_boot_record_sample(PERF_BOOT_TIMER_NMI, regs, interval, 0, NULL);
	return perf_boot_period;
}

/* A step may be a macro or an inlined function, so its name gets a symbol of its own. */
static unsigned long get_step_function(struct perf_boot_step *step)
{
	static atomic_t symbol_count;
	unsigned int index;

	if (step->function || !step->name)
		return step->function;

	index = atomic_fetch_inc(&symbol_count);
	if (index < MAX_STEP_SYMBOLS) {
		step->function = FIRST_STEP_SYMBOL + index * STEP_SYMBOL_SIZE;
		__perf_boot_symbol(step->function, STEP_SYMBOL_SIZE, step->name, false);
	}
	return step->function;
}

/*
 * Samples the open step if @caller is 0. Out of line, so that the common case of no sample
 * needs no large stack frame.
 */
static noinline void take_checkpoint(struct perf_boot_log *log, const void *function,
				     u64 start_time, unsigned long caller)
{
	struct perf_boot_callchain *chain = &perf_boot_get_scratch(log)->sample_chain;
	struct perf_boot_step *step = &log->sampler.step;
	struct perf_boot_sample fields;
	unsigned long flags;

	raw_local_irq_save(flags);
	log->sampler.busy = true;
	barrier();
	fields = (struct perf_boot_sample) {
		.timed		= start_time,
		.interval	= max(READ_ONCE(perf_boot_period), log->sampler.interval),
		.source		= PERF_BOOT_CHECKPOINTS,
	};
	if (IS_ENABLED(CONFIG_PERF_BOOT_STEPS) && !caller)
		perf_boot_set_call(chain, step->caller, get_step_function(step));
	else
		perf_boot_unwind_caller(chain, caller, function);
	write_sample(log, &fields, NULL);
	update_due_time(log);
	barrier();
	log->sampler.busy = false;
	raw_local_irq_restore(flags);
}

static __always_inline bool is_checkpoint_due(const struct perf_boot_sampler *sampler, u64 now)
{
	return unlikely(now >= sampler->due) && !sampler->scope_start && !sampler->busy;
}

/**
 * perf_boot_switch_step() - sample the open step if a sample is due, and replace it
 * @log: this CPU's log
 * @step: the next step
 *
 * Context: The log's CPU, with preemption disabled.
 */
void perf_boot_switch_step(struct perf_boot_log *log, const struct perf_boot_step *step)
{
	u64 now = perf_boot_read_clock();

	if (is_checkpoint_due(&log->sampler, now) && log->sampler.step.caller)
		take_checkpoint(log, NULL, log->sampler.step_start, 0);
	log->sampler.step = *step;
	log->sampler.step_start = now;
}

/* Gives the open step a gap that is too long for a checkpoint. Returns true if it did. */
static __always_inline bool sample_gap(struct perf_boot_log *log, u64 now)
{
	struct perf_boot_sampler *sampler = &log->sampler;

	if (!IS_ENABLED(CONFIG_PERF_BOOT_STEPS) || !sampler->step.caller || !sampler->due ||
	    !is_checkpoint_due(sampler, now) || now - sampler->due < sampler->due - sampler->last)
		return false;
	take_checkpoint(log, NULL, sampler->step_start, 0);
	return true;
}

/**
 * __perf_boot_timed_begin() - start a timed checkpoint
 *
 * With interrupts disabled, the outermost timed scope gets all of the time. Otherwise, a delay
 * at the end of a calibration would leave the preceding time unsampled.
 *
 * Context: Any context.
 * Return: the current time, for __perf_boot_timed_end().
 */
u64 __perf_boot_timed_begin(void)
{
	struct perf_boot_log *log = perf_boot_log_get();
	u64 now = perf_boot_read_clock();

	if (log && sample_gap(log, now))
		now = perf_boot_read_clock();
	if (log && !log->sampler.scope_start && raw_irqs_disabled())
		log->sampler.scope_start = now;
	perf_boot_log_put();
	return now;
}

/**
 * __perf_boot_checkpoint() - sample the caller if a sample is due
 *
 * Context: Any context.
 */
void __perf_boot_checkpoint(void)
{
	struct perf_boot_log *log = perf_boot_log_get();

	if (log) {
		u64 now = perf_boot_read_clock();

		if (is_checkpoint_due(&log->sampler, now) && !sample_gap(log, now))
			take_checkpoint(log, NULL, U64_MAX, _RET_IP_);
	}
	perf_boot_log_put();
}

/**
 * __perf_boot_timed_end() - end a timed checkpoint, and sample it if a sample is due
 * @function: the function to attribute the time to, or NULL for the caller
 * @start_time: the result of __perf_boot_timed_begin()
 *
 * Context: Any context.
 */
void __perf_boot_timed_end(const void *function, u64 start_time)
{
	struct perf_boot_log *log = perf_boot_log_get();
	u64 now = perf_boot_read_clock();

	if (log && log->sampler.scope_start == start_time)
		log->sampler.scope_start = 0;
	if (log && is_checkpoint_due(&log->sampler, now))
		take_checkpoint(log, function, start_time, _RET_IP_);
	perf_boot_log_put();
}

/**
 * perf_boot_start_sampling() - reset this CPU's sampler
 * @log: this CPU's log
 * @start_time: the time from which the first sample counts
 *
 * Context: Interrupts disabled.
 */
void perf_boot_start_sampling(struct perf_boot_log *log, u64 start_time)
{
	log->sampler = (struct perf_boot_sampler) { .last = start_time, .has_steps = true };
	update_due_time(log);
}

/**
 * perf_boot_stop_sampling() - disable checkpoints on a CPU that is going offline
 * @log: this CPU's log
 *
 * Context: The log's CPU, with preemption disabled. Safe in an NMI.
 */
void perf_boot_stop_sampling(struct perf_boot_log *log)
{
	log->sampler.due = U64_MAX;
}

/**
 * perf_boot_enter_idle() - exclude this CPU's time from samples until perf_boot_exit_idle()
 *
 * Context: The idle loop, with interrupts disabled.
 */
void perf_boot_enter_idle(void)
{
	struct perf_boot_log *log = raw_cpu_read(perf_boot_active_log);

	if (!log || is_idle(&log->sampler))
		return;

	log->sampler.idle_since = perf_boot_read_clock();
	log->sampler.in_idle_loop = true;
	barrier();
	log->sampler.resumed_at = U64_MAX;
	log->sampler.due = U64_MAX;
}

/**
 * perf_boot_exit_idle() - end this CPU's idle state, if it is in one
 *
 * Context: Interrupt entry, or the exit of the idle loop; interrupts disabled.
 */
void perf_boot_exit_idle(void)
{
	struct perf_boot_log *log = raw_cpu_read(perf_boot_active_log);
	u64 now;

	if (!log || likely(!log->sampler.in_idle_loop))
		return;

	if (is_idle(&log->sampler)) {
		now = perf_boot_read_clock();
		log->sampler.idle_time += now - log->sampler.idle_since;
		log->sampler.resumed_at = now;
		update_due_time(log);
	}
	log->sampler.in_idle_loop = !in_task();
}

/**
 * perf_boot_get_busy_time() - read a clock that stops while this CPU is idle
 *
 * Context: Interrupts disabled.
 * Return: a time in ticks.
 */
u64 perf_boot_get_busy_time(void)
{
	struct perf_boot_log *log = raw_cpu_read(perf_boot_active_log);

	if (!log)
		return 0;
	return (is_idle(&log->sampler) ? log->sampler.idle_since : perf_boot_read_clock()) -
	       log->sampler.idle_time;
}

/**
 * perf_boot_interrupted_idle() - test whether the current interrupt arrived in the idle loop
 *
 * Context: Interrupt or NMI.
 * Return: false if it arrived in a task, or in another interrupt or a softirq.
 */
bool perf_boot_interrupted_idle(void)
{
	struct perf_boot_log *log = raw_cpu_read(perf_boot_active_log);

	return log && log->sampler.in_idle_loop && !in_serving_softirq() &&
	       hardirq_count() <= HARDIRQ_OFFSET;
}

/**
 * perf_boot_is_sample_overdue() - test whether this CPU has been busy for too long without a sample
 *
 * Context: Interrupts disabled.
 * Return: true if so.
 */
bool perf_boot_is_sample_overdue(void)
{
	struct perf_boot_log *log = raw_cpu_read(perf_boot_active_log);

	return log && perf_boot_read_clock() >= log->sampler.due;
}

/**
 * perf_boot_reset_source() - fall back to checkpoints until another source samples this CPU
 *
 * Context: Any context.
 */
void perf_boot_reset_source(void)
{
	struct perf_boot_log *log = perf_boot_log_get();

	if (log)
		log->sampler.source = PERF_BOOT_CHECKPOINTS;
	perf_boot_log_put();
}

/**
 * perf_boot_force_checkpoint() - make the next checkpoint on this CPU take a sample
 *
 * Context: Interrupts disabled.
 */
void perf_boot_force_checkpoint(void)
{
	struct perf_boot_log *log = raw_cpu_read(perf_boot_active_log);

	if (log) {
		log->sampler.due = 0;
		log->sampler.scope_start = 0;
	}
}
