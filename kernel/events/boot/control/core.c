// SPDX-License-Identifier: GPL-2.0
/* The state machine of a boot profile: the parameter, the start, the stop and the release. */

#include <linux/delay.h>
#include <linux/irq_work.h>
#include <linux/kref.h>
#include <linux/oom.h>
#include <linux/panic_notifier.h>
#include <linux/perf_boot.h>
#include <linux/sched/mm.h>
#include <linux/slab.h>
#include <linux/workqueue.h>

#include "base/clock.h"
#include "base/compat.h"
#include "base/globs.h"
#include "base/options.h"
#include "base/state.h"
#include "base/warnings.h"
#include "control/collect.h"
#include "control/core.h"
#include "control/loader.h"
#include "control/persist.h"
#include "control/phase.h"
#include "control/reset.h"
#include "control/statistics.h"
#include "control/summary.h"
#include "record/calls.h"
#include "record/cpu.h"
#include "record/events.h"
#include "record/memory.h"
#include "record/origin.h"
#include "record/sample.h"
#include "record/step.h"
#include "record/symbols.h"
#include "record/tracepoints.h"
#include "record/wait.h"
#include "record/wait_log.h"

static bool enabled __initdata;

/* Preallocated, so that the stop cannot fail. Complete once finalized is set. */
static struct perf_boot_profile *final_profile;
static bool finalized;

static void on_log_full(void);

static void __init start_recording(void)
{
	if (!enabled || perf_boot_state != PERF_BOOT_OFF)
		return;

	perf_boot_state = PERF_BOOT_RECORDING;
	perf_boot_clock_init_rate();
	perf_boot_log_full_callback = on_log_full;
	perf_boot_init_early_log();
	perf_boot_begin_first_phase();
	perf_boot_set_hooks(true);
	perf_boot_replay_steps();
}

static int __init parse_perf_parameter(char *parameter)
{
	enabled |= perf_boot_parse_options(&perf_boot_options, parameter, perf_boot_warn);
	perf_boot_period = NSEC_PER_SEC / (u32)perf_boot_options.freq;
	start_recording();
	return 0;
}
early_param("perf", parse_perf_parameter);

/**
 * perf_boot_memblock_ready() - move the early log out of its static buffer
 *
 * May be called twice.
 *
 * Context: The boot CPU, once memblock knows the nodes and its memory is mapped.
 */
void __init perf_boot_memblock_ready(void)
{
	if (perf_boot_state == PERF_BOOT_RECORDING)
		perf_boot_grow_early_log();
}

/**
 * perf_boot_arch_done() - begin the phase memory-init
 *
 * Context: The boot CPU, after setup_arch().
 */
void __init perf_boot_arch_done(void)
{
	perf_boot_phase("memory-init");
}

/*
 * The last sample may be of another task, and does not show panic()'s caller. After a gap, only
 * a timed checkpoint has any weight.
 */
static __always_inline void sample_panic(void)
{
	perf_boot_timed();

	perf_boot_force_checkpoint();
}

static int perf_boot_on_panic(struct notifier_block *notifier, unsigned long action, void *message)
{
	if (perf_boot_state == PERF_BOOT_RECORDING) {
		sample_panic();
		perf_boot_persist_on_panic();
	}
	if (perf_boot_options.summary && !finalized && perf_boot_state != PERF_BOOT_OFF)
		perf_boot_print_summary(min(perf_boot_read_clock(), perf_boot_get_deadline()));
	return NOTIFY_DONE;
}

static struct notifier_block panic_notifier = { .notifier_call = perf_boot_on_panic };

/* Only the boot CPU runs, so no write is in progress. */
static void __init abort_recording(void)
{
	perf_boot_nmi_stop();
	perf_boot_deactivate_logs();
	perf_boot_free_logs();
	perf_boot_set_hooks(false);
	perf_boot_state = PERF_BOOT_OFF;
}

/**
 * perf_boot_alloc_logs() - allocate the per-CPU logs, or abort the recording
 *
 * Context: The boot CPU, just before memblock is retired, when the CPUs' nodes are known.
 */
void __init perf_boot_alloc_logs(void)
{
	static const struct perf_boot_log_provider provider __initconst = {
		.init		= perf_boot_persist_init,
		.alloc_log	= perf_boot_persist_alloc_log,
	};

	perf_boot_replay_steps();
	if (perf_boot_state != PERF_BOOT_RECORDING)
		return;

	perf_boot_step_call(NULL);
	/* Only by now do static keys work on all architectures. */
	perf_boot_set_hooks(true);
	perf_boot_loader_init();
	if (perf_boot_alloc_percpu_logs(&provider)) {
		abort_recording();
		return;
	}
	atomic_notifier_chain_register(&panic_notifier_list, &panic_notifier);
}

/**
 * perf_boot_tracing_ready() - allocate the final profile, and start trace= and calls=
 *
 * Context: The boot CPU, after ftrace_init() and trace_init().
 */
void __init perf_boot_tracing_ready(void)
{
	if (perf_boot_state != PERF_BOOT_RECORDING)
		return;

	perf_boot_step_call(NULL);
	final_profile = perf_boot_profile_alloc(nr_cpu_ids);
	if (!final_profile) {
		pr_err("not profiling: no memory\n");
		abort_recording();
		return;
	}
	perf_boot_tracepoints_init();
	perf_boot_calls_init();
}

static void finalize_recording(struct work_struct *work);
static DECLARE_WORK(finalize_work, finalize_recording);

/* Ends the recording. Defers the steps that are slow or need CPU hotplug to finalize_work. */
static void stop_recording_locked(enum perf_boot_stop_reason stop_reason)
{
	u64 end, deadline = perf_boot_get_deadline();

	lockdep_assert_held(&perf_boot_lock);
	if (perf_boot_state != PERF_BOOT_RECORDING)
		return;

	/* Set before the end time is read, so that no stream reads past that time. */
	WRITE_ONCE(perf_boot_state, PERF_BOOT_STOPPED);
	if (stop_reason == PERF_BOOT_REASON_RUNNING)
		end = perf_boot_running_at;
	else if (stop_reason == PERF_BOOT_REASON_INIT)
		end = perf_boot_init_at;
	else
		end = perf_boot_read_clock();
	/* stop_work can run late. The writer discards the records after the end. */
	if (deadline <= end) {
		end = deadline;
		stop_reason = PERF_BOOT_REASON_TIMER;
	}
	perf_boot_deactivate_logs();

	perf_boot_events_report();
	perf_boot_globs_report(&perf_boot_options.trace, "trace", "tracepoint");
	perf_boot_globs_report(&perf_boot_options.calls, "calls", "function that can be traced");
	perf_boot_collect_metadata(&final_profile->metadata, end, stop_reason);
	perf_boot_collect_open_waits(final_profile);
	perf_boot_persist_on_stop(final_profile);
	queue_work(system_dfl_wq, &finalize_work);
}

static void stop_recording(enum perf_boot_stop_reason stop_reason)
{
	mutex_lock(&perf_boot_lock);
	stop_recording_locked(stop_reason);
	mutex_unlock(&perf_boot_lock);
}

/* Frees the logs' unused pages before the OOM killer kills a process. */
static int on_oom(struct notifier_block *notifier, unsigned long action, void *freed)
{
	unsigned int flags;

	/* The failed allocation may have been made under perf_boot_lock. */
	if (!mutex_trylock(&perf_boot_lock))
		return NOTIFY_DONE;

	/* It may also have excluded reclaim through file systems or I/O. */
	flags = memalloc_noio_save();
	stop_recording_locked(PERF_BOOT_REASON_MEMORY);
	memalloc_noio_restore(flags);
	*(unsigned long *)freed += perf_boot_trim_logs();
	mutex_unlock(&perf_boot_lock);
	return NOTIFY_OK;
}

static struct notifier_block oom_notifier = { .notifier_call = on_oom };

static void stop_if_due(struct work_struct *work);
static DECLARE_DELAYED_WORK(stop_work, stop_if_due);

/* Stops at the deadline, or once a log is full, which also ends an unattended stop=manual. */
static void stop_if_due(struct work_struct *work)
{
	u64 deadline = perf_boot_get_deadline();
	u64 remaining = perf_boot_get_elapsed(perf_boot_read_clock(), deadline);

	if (!remaining)
		stop_recording(PERF_BOOT_REASON_TIMER);
	else if (perf_boot_running_at && perf_boot_is_any_log_full())
		stop_recording(PERF_BOOT_REASON_FULL);
	else if (deadline != U64_MAX && READ_ONCE(perf_boot_state) == PERF_BOOT_RECORDING)
		queue_delayed_work(system_dfl_wq, &stop_work,
				   div64_u64(remaining * HZ, perf_boot_clock_get_hz()) + 1);
}

static void queue_stop_check(struct irq_work *work)
{
	mod_delayed_work(system_dfl_wq, &stop_work, 0);
}

static DEFINE_IRQ_WORK(full_work, queue_stop_check);

/* Any context. Before SYSTEM_RUNNING the recording continues, to count the dropped records. */
static void on_log_full(void)
{
	if (READ_ONCE(perf_boot_running_at))
		irq_work_queue(&full_work);
}

static void finalize_recording(struct work_struct *work)
{
	cancel_delayed_work_sync(&stop_work);

	mutex_lock(&perf_boot_lock);
	perf_boot_calls_stop();
	perf_boot_tracepoints_stop();
	perf_boot_cpus_exit();
	if (perf_boot_options.waits != PERF_BOOT_WAITS_OFF)
		perf_wait_disable(true);
	perf_boot_set_hooks(false);
	perf_boot_trim_logs();
	perf_boot_origins_exit();
	perf_boot_restore_memory_erasure();

	perf_boot_collect_logs(final_profile);
	perf_boot_print_statistics(final_profile);
	if (perf_boot_options.summary)
		perf_boot_print_summary(final_profile->metadata.end);
	finalized = true;
	mutex_unlock(&perf_boot_lock);

	unregister_oom_notifier(&oom_notifier);
	perf_boot_symbols_exit();
}

/**
 * perf_boot_timers_init() - switch from the early NMI to perf events, and start recording waits
 *
 * Context: The boot CPU, with interrupts enabled, before the kernel sets up its timers.
 */
void __init perf_boot_timers_init(void)
{
	perf_boot_clock_set_reference();
	if (perf_boot_state != PERF_BOOT_RECORDING)
		return;

	perf_boot_end_steps();
	perf_boot_nmi_stop();
	perf_boot_reset_source();
	perf_boot_clock_update_rate();

	if (perf_boot_options.waits != PERF_BOOT_WAITS_OFF)
		perf_wait_enable(true);
	perf_boot_origins_init();
	perf_boot_cpus_init();
	perf_boot_symbols_init();
	perf_boot_persist_start_timer();
	register_oom_notifier(&oom_notifier);
}

/* Not earlier: the stop frees pages, which requires deferred page init to be complete. */
static int __init arm_stop_timer(void)
{
	if (perf_boot_state == PERF_BOOT_RECORDING && perf_boot_get_deadline() != U64_MAX)
		queue_delayed_work(system_dfl_wq, &stop_work, 0);
	return 0;
}
core_initcall(arm_stop_timer);

/**
 * perf_boot_running() - stop the recording, or begin the last phase
 *
 * Context: Process 1, at SYSTEM_RUNNING, after init memory has been freed. May sleep.
 */
void perf_boot_running(void)
{
	const char *phase = perf_boot_options.stop == PERF_BOOT_STOP_INIT ? "exec-init" :
									    "user-space";

	if (READ_ONCE(perf_boot_state) != PERF_BOOT_RECORDING)
		return;

	if (perf_boot_options.stop == PERF_BOOT_STOP_RUNNING) {
		WRITE_ONCE(perf_boot_running_at, perf_boot_read_clock());
		stop_recording(PERF_BOOT_REASON_RUNNING);
		return;
	}

	WRITE_ONCE(perf_boot_running_at, perf_boot_begin_phase(phase, "", _RET_IP_));
	if (perf_boot_is_any_log_full())
		stop_recording(PERF_BOOT_REASON_FULL);
}

/**
 * perf_boot_init_executed() - note the time at which init starts, even after the stop
 * @result: the result of an attempt to execute it
 *
 * Context: Process 1. May sleep.
 * Return: @result.
 */
int perf_boot_init_executed(int result)
{
	if (result || READ_ONCE(perf_boot_state) == PERF_BOOT_OFF)
		return result;

	WRITE_ONCE(perf_boot_init_at, perf_boot_read_clock());
	if (perf_boot_options.stop == PERF_BOOT_STOP_INIT)
		stop_recording(PERF_BOOT_REASON_INIT);
	return 0;
}

/**
 * perf_boot_get_final_profile() - stop the recording if necessary, and wait until it is
 *   finalized
 *
 * Context: Process context. May sleep.
 * Return: the final profile, which only the holder of a profile reference may dereference.
 */
struct perf_boot_profile *perf_boot_get_final_profile(void)
{
	stop_recording(PERF_BOOT_REASON_MANUAL);
	flush_work(&finalize_work);
	return final_profile;
}

/**
 * perf_boot_stop() - stop the recording, and wait until it is finalized
 *
 * Context: Process context. May sleep.
 * Return: 0, or -ENODATA if there is no profile.
 */
int perf_boot_stop(void)
{
	enum perf_boot_state state = READ_ONCE(perf_boot_state);

	if (state == PERF_BOOT_OFF || state == PERF_BOOT_RELEASED)
		return -ENODATA;
	perf_boot_get_final_profile();
	return 0;
}

/* The last reader frees the logs. */
static void free_recording(struct kref *kref)
{
	perf_boot_tracepoints_free();
	perf_boot_free_logs();
	perf_boot_profile_free(final_profile);
	final_profile = NULL;
}

BLOCKING_NOTIFIER_HEAD(perf_boot_release_notifiers);
static struct kref readers = KREF_INIT(1);

/**
 * perf_boot_release() - stop the recording, and free the profile once no reader remains
 *
 * Context: Process context. May sleep.
 * Return: 0, or -ENODATA if nothing was recorded.
 */
int perf_boot_release(void)
{
	bool is_first_release;

	if (READ_ONCE(perf_boot_state) == PERF_BOOT_OFF)
		return -ENODATA;
	perf_boot_stop();

	mutex_lock(&perf_boot_lock);
	is_first_release = perf_boot_state == PERF_BOOT_STOPPED;
	WRITE_ONCE(perf_boot_state, PERF_BOOT_RELEASED);
	mutex_unlock(&perf_boot_lock);

	if (is_first_release) {
		/*
		 * Not under the lock: removing a file waits for its open(), which takes
		 * the lock.
		 */
		blocking_notifier_call_chain(&perf_boot_release_notifiers, 0, NULL);
		kref_put(&readers, free_recording);
	}
	return 0;
}

static struct perf_boot_profile *take_snapshot(void)
{
	struct perf_boot_profile *profile = perf_boot_profile_alloc(nr_cpu_ids);

	if (!profile)
		return ERR_PTR(-ENOMEM);

	perf_boot_collect_metadata(&profile->metadata,
				   min(perf_boot_read_clock(), perf_boot_get_deadline()),
				   PERF_BOOT_REASON_SNAPSHOT);
	/* Wait for the records before the end to be committed, and short spans to be dropped. */
	atomic_inc(&perf_boot_live_readers);
	synchronize_rcu();
	usleep_range(PERF_BOOT_READER_LAG_US, 2 * PERF_BOOT_READER_LAG_US);
	perf_boot_collect_logs(profile);
	perf_boot_collect_open_waits(profile);
	return profile;
}

/**
 * perf_boot_profile_get() - get this boot's profile, or a snapshot if it is still recording
 *
 * Context: Process context. May sleep.
 * Return: an ERR_PTR(), or a profile that remains valid until perf_boot_profile_put(), even
 * across a release.
 */
struct perf_boot_profile *perf_boot_profile_get(void)
{
	struct perf_boot_profile *profile = ERR_PTR(-ENODATA);
	int err = 0;

	mutex_lock(&perf_boot_lock);
	if (perf_boot_state == PERF_BOOT_STOPPED && !finalized) {
		mutex_unlock(&perf_boot_lock);
		flush_work(&finalize_work);
		mutex_lock(&perf_boot_lock);
	}

	if (perf_boot_state == PERF_BOOT_RECORDING)
		profile = take_snapshot();
	else if (perf_boot_state == PERF_BOOT_STOPPED)
		profile = final_profile;
	if (!IS_ERR(profile)) {
		profile->metadata.init = READ_ONCE(perf_boot_init_at);
		kref_get(&readers);
		err = profile->tracepoints ? 0 : perf_boot_collect_tracepoints(profile, false);
	}
	mutex_unlock(&perf_boot_lock);

	if (err)
		perf_boot_profile_put(profile);
	return err ? ERR_PTR(err) : profile;
}

/**
 * perf_boot_profile_put() - drop a reference from perf_boot_profile_get()
 * @profile: the profile
 *
 * Context: Process context. May sleep.
 */
void perf_boot_profile_put(struct perf_boot_profile *profile)
{
	if (profile != final_profile) {
		atomic_dec(&perf_boot_live_readers);
		perf_boot_profile_free(profile);
	}
	kref_put(&readers, free_recording);
}
