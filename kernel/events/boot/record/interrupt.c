// SPDX-License-Identifier: GPL-2.0
/*
 * Attributes time to the handlers of interrupts and to the callbacks of timers. Samples miss
 * them, because they run with interrupts disabled or right after the tick. Each CPU therefore
 * times them, and they claim a sample whenever their sum has reached half of its weight.
 * Their samples then add up to their time, however many interrupts there are.
 */

#include <linux/hash.h>
#include <linux/interrupt.h>
#include <linux/irq.h>
#include <asm/irq_regs.h>

#include "base/clock.h"
#include "log/log.h"
#include "record/interrupt.h"
#include "record/object.h"

/*
 * Up to this, a gap between two interrupts at one address is entry and exit code. A longer one
 * can be a loop that makes one request each time, unless the interrupt is spurious.
 */
#define MAX_ENTRY_NS		(2 * NSEC_PER_USEC)
#define MAX_SPURIOUS_ENTRY_NS	(20 * NSEC_PER_USEC)

/* Samples that sweep through a periodic callback hit it in runs, which the rest must offset. */
#define MAX_EXCESS_SAMPLES	8

#define COUNTER_BITS	4

struct handler {
	const struct irq_desc	*desc;		/* NULL for a timer's callback */
	const void		*function;
	u64			start_time;	/* 0 unless it is running */
};

struct counter {
	const void	*key;
	u32		count;		/* of the handler's calls since its last record */
	bool		is_spurious;	/* the last call found nothing to do */
};

/**
 * struct handler_state - the handlers of one CPU; changed only with interrupts disabled
 * @hard: the last handler that started in a hard interrupt
 * @soft: the last one that started in a softirq
 * @end_time: when @hard returned
 * @interrupted_ip: the address at which it had interrupted the CPU
 * @balance: the handlers' time, less the weights of the samples that they got
 * @has_nmi: the last sample was an NMI, which misses no handler
 * @claimant: the handler that gets the next sample, if its function is not NULL
 * @description: its object
 * @counters: by the hash of a handler's key
 */
struct handler_state {
	struct handler			hard;
	struct handler			soft;
	u64				end_time;
	unsigned long			interrupted_ip;
	s64				balance;
	bool				has_nmi;
	struct handler			claimant;
	struct perf_boot_description	description;
	struct counter			counters[1 << COUNTER_BITS];
};

static DEFINE_PER_CPU(struct handler_state, handler_states);

static struct handler *get_handler(struct handler_state *state)
{
	return in_hardirq() ? &state->hard : &state->soft;
}

static struct counter *get_counter(struct handler_state *state, const struct handler *handler)
{
	const void *key = (const void *)handler->desc ?: handler->function;
	struct counter *counter = &state->counters[hash_ptr(key, COUNTER_BITS)];

	if (counter->key != key)
		*counter = (struct counter) { key };
	return counter;
}

/**
 * perf_boot_begin_handler() - start timing a handler, until __perf_boot_irq_end()
 * @desc: its interrupt, or NULL for a timer's callback
 * @function: the handler
 *
 * An interrupt of an idle CPU takes no time from a task. With PREEMPT_RT, a softirq is
 * preemptible, and its time is that of a thread.
 *
 * Context: Interrupt or softirq.
 */
void perf_boot_begin_handler(const struct irq_desc *desc, const void *function)
{
	struct perf_boot_log *log = raw_cpu_read(perf_boot_active_log);
	struct handler *handler = get_handler(raw_cpu_ptr(&handler_states));

	if (preemptible() || in_task() || !log || log->sampler.in_idle_loop)
		return;

	handler->desc = desc;
	handler->function = function;
	/* A sample reads the other members if this is set. */
	barrier();
	handler->start_time = perf_boot_read_clock();
}

/**
 * __perf_boot_irq_begin() - start timing the handlers of an interrupt, unless it is the tick
 * @desc: the interrupt
 *
 * Context: Interrupt.
 */
void __perf_boot_irq_begin(const struct irq_desc *desc)
{
	const struct irqaction *action = READ_ONCE(desc->action);

	if (action && !(action->flags & __IRQF_TIMER))
		perf_boot_begin_handler(desc, action->handler);
}

/* An interrupt is named by its number and its actions, which may be gone by the next sample. */
static noinline void set_claimant(struct handler_state *state, const struct handler *handler)
{
	struct perf_boot_description *description = &state->description;
	const struct irq_desc *desc = handler->desc;
	const struct irqaction *action;
	int length;

	state->claimant = *handler;
	perf_boot_init_description(description,
				   desc ? PERF_BOOT_OBJECT_INTERRUPT : PERF_BOOT_OBJECT_TIMER);
	if (!desc)
		return;

	length = scnprintf(description->name, PERF_BOOT_NAME_SIZE, "%u", desc->irq_data.irq);
	for (action = READ_ONCE(desc->action); action; action = READ_ONCE(action->next))
		length += scnprintf(description->name + length, PERF_BOOT_NAME_SIZE - length, " %s",
				    action->name);
}

/* Returns the time from the previous hard handler to this one, if nothing else ran in it. */
static u64 measure_entry_time(struct handler_state *state, u64 now, bool is_handled)
{
	u64 limit = perf_boot_ns_to_ticks(is_handled ? MAX_ENTRY_NS : MAX_SPURIOUS_ENTRY_NS);
	unsigned long ip = get_irq_regs() ? instruction_pointer(get_irq_regs()) : 0;
	u64 gap = state->hard.start_time - state->end_time;
	bool has_advanced = ip != state->interrupted_ip;

	state->interrupted_ip = ip;
	state->end_time = now;
	return has_advanced || gap > limit ? 0 : gap;
}

static void end_handler(struct handler_state *state, struct handler *handler,
			const struct perf_boot_sampler *sampler, bool is_handled)
{
	u64 now = perf_boot_read_clock();
	/* A sample within the handler has accounted for the time before it. */
	u64 duration = perf_boot_get_elapsed(max(handler->start_time, sampler->last), now);
	struct counter *counter = get_counter(state, handler);

	if (handler == &state->hard)
		duration += measure_entry_time(state, now, is_handled);
	if (!state->has_nmi)
		state->balance += duration;
	counter->count++;
	counter->is_spurious = !is_handled;

	/* The handler that takes the balance over the limit is chosen in proportion to its time. */
	if (2 * state->balance > (s64)perf_boot_ns_to_ticks(sampler->interval) &&
	    (!state->claimant.function || 2 * duration > state->balance))
		set_claimant(state, handler);
}

/**
 * __perf_boot_irq_end() - add the time of the running handler, if any, to the balance
 * @is_handled: false if no handler found that its device had raised the interrupt
 *
 * Context: Interrupt or softirq.
 */
void __perf_boot_irq_end(bool is_handled)
{
	struct handler_state *state = raw_cpu_ptr(&handler_states);
	struct handler *handler = get_handler(state);
	struct perf_boot_log *log;
	unsigned long flags;

	if (!handler->start_time)
		return;

	local_irq_save(flags);
	log = raw_cpu_read(perf_boot_active_log);
	if (log)
		end_handler(state, handler, &log->sampler, is_handled);
	handler->start_time = 0;
	local_irq_restore(flags);
}

/**
 * perf_boot_claim_sample() - decide whether the sample that is being taken belongs to a handler
 * @since: the start of the time that the sample represents
 * @now: its end
 * @handler_time: receives the ticks in which handlers may have delayed the sample
 *
 * Context: Interrupt or NMI.
 * Return: the handler's address, after which the caller must call perf_boot_log_interrupt();
 * or 0.
 */
unsigned long perf_boot_claim_sample(u64 since, u64 now, u64 *handler_time)
{
	struct handler_state *state = raw_cpu_ptr(&handler_states);
	s64 elapsed = perf_boot_get_elapsed(since, now);

	*handler_time = 0;
	state->has_nmi = in_nmi();
	if (state->has_nmi) {
		state->balance = 0;
		if (!state->hard.start_time)
			return 0;
		set_claimant(state, &state->hard);
		return (unsigned long)state->hard.function;
	}

	/* If a hard handler is running, it is that of the sampling interrupt. */
	state->hard.start_time = 0;
	state->balance = max(state->balance, -MAX_EXCESS_SAMPLES * elapsed);

	/* The call chain gives this sample to the callback, including the time before its start. */
	if (unlikely(state->soft.start_time)) {
		state->balance -= perf_boot_get_elapsed(since, state->soft.start_time);
		return 0;
	}
	if (likely(2 * state->balance <= elapsed) || !state->claimant.function)
		return 0;

	*handler_time = state->balance;
	state->balance = min(state->balance - elapsed, elapsed);
	return (unsigned long)state->claimant.function;
}

/**
 * perf_boot_log_interrupt() - record the object of the sample that a handler has claimed
 * @since: the start of that sample
 *
 * Context: That of perf_boot_claim_sample().
 */
void perf_boot_log_interrupt(u64 since)
{
	struct handler_state *state = raw_cpu_ptr(&handler_states);
	struct counter *counter = get_counter(state, &state->claimant);

	state->description.numbers.count = counter->count;
	state->description.numbers.result = counter->is_spurious ? -ENODEV : 0;
	counter->count = 0;
	perf_boot_log_object(&state->description, since, (unsigned long)state->claimant.function);
	state->claimant.function = NULL;
}
