# SPDX-License-Identifier: GPL-2.0
"""Waits have the right length, chain and waker."""

import re

import pytest

from harness.profiles import (
    MS,
    assert_close,
    get_cpu_time,
    read_facts,
    get_event_samples,
    get_spans,
    get_injected_duration,
)


@pytest.fixture(params=[1, 2], ids=["1-cpu", "2-cpus"])
def guest(boot, request):
    if request.param == 1:
        return boot(cmdline="waits.all=1")
    return boot(cmdline="waits.all=1 burn.second_cpu=5", cpus=2)


def find_longest_wait(guest, function):
    return max(
        (wait for wait in get_event_samples(guest, "wait-time") if function in wait.chain),
        key=lambda wait: wait.period,
    )


def find_wakeup(guest, wait):
    woken_at = wait.time - wait.fields["runnable"]
    (wakeup,) = [
        wakeup
        for wakeup in get_event_samples(guest, "wakeup")
        if wakeup.fields["pid"] == wait.tid and woken_at <= wakeup.time <= wait.time
    ]
    assert (wakeup.tid, wakeup.cpu, wakeup.fields["context"]) == tuple(
        wait.fields[key] for key in ("waker", "waker_cpu", "waker_context")
    )
    return wakeup


def test_burn_and_sleep(guest):
    (span,) = get_spans(guest, "initcall", "burn_then_sleep")
    wait = find_longest_wait(guest, "burn_then_sleep")

    def is_burn_sample(sample):
        """With frame pointers, a sample in the function that reads the clock lacks its caller."""
        return "burn_then_sleep" in sample.chain or (
            sample.chain[1:2] == ["do_one_initcall"] and 0 < span.time - sample.time < span.period
        )

    assert_close(get_cpu_time(guest, is_burn_sample), get_injected_duration(guest, "burn"))
    assert_close(span.fields["blocked"], get_injected_duration(guest, "sleep"))
    assert_close(wait.period, get_injected_duration(guest, "sleep"))
    assert wait.fields["kind"] == "uninterruptible"
    assert "msleep" in wait.chain[:2]
    assert wait.fields["waker_context"] == "softirq"
    assert (
        "process_timeout" in find_wakeup(guest, wait).chain
        or "call_timer_fn" in find_wakeup(guest, wait).chain
    )


@pytest.mark.parametrize(
    "initcall, name, waker",
    [
        ("wait_for_mutex", "mutex", "hold_mutex"),
        ("wait_for_thread", "completion", "complete_later"),
        ("wait_for_async_probe", "async", "async_run_entry_fn"),
    ],
)
def test_wait_for_another_thread(guest, initcall, name, waker):
    wait = find_longest_wait(guest, initcall)
    assert_close(wait.period + wait.fields["runnable"], get_injected_duration(guest, name))
    wakeup = find_wakeup(guest, wait)
    assert wakeup.fields["context"] == "task"
    # A call at the end of a function leaves no frame; its span tells.
    assert waker in wakeup.chain or any(
        end.tid == wakeup.tid and end.time - end.period <= wakeup.time <= end.time
        for end in get_spans(guest, "work", waker)
    )


def test_deferred_probe(guest):
    probe = get_spans(guest, "probe", "inject-deferring")[-1]
    assert_close(probe.fields["blocked"], get_injected_duration(guest, "deferred_sleep"))
    assert_close(
        get_cpu_time(guest, "deferring_probe"), get_injected_duration(guest, "deferred_burn")
    )
    wait = find_longest_wait(guest, "deferred_probe_initcall")
    assert wait.fields["waker"] == probe.tid
    assert wait.period >= probe.period


def test_short_sleeps_count_without_records(guest):
    (span,) = get_spans(guest, "initcall", "sleep_repeatedly")
    assert span.fields["blocked"] > 0.8 * get_injected_duration(guest, "sleeps")
    recorded = [
        wait.period + wait.fields["runnable"]
        for wait in get_event_samples(guest, "wait-time")
        if "sleep_repeatedly" in wait.chain
    ]
    assert len(recorded) < 50
    assert all(length > 99_000 for length in recorded)


def test_runnable_names_what_held_the_cpu(guest):
    (span,) = get_spans(guest, "initcall", "yield_to_hog")
    assert_close(span.fields["runnable"], get_injected_duration(guest, "hog_cpu"))
    queued = max(
        (
            s
            for s in get_event_samples(guest, "runnable")
            if s.tid == 1 and span.time - span.period < s.time < span.time
        ),
        key=lambda s: s.period,
    )
    assert queued.fields["kind"] == "preempted"
    assert_close(
        get_cpu_time(
            guest,
            lambda s: s.comm == "hog"
            and s.cpu == queued.fields["queue_cpu"]
            and 0 <= queued.time - s.time < queued.period,
        ),
        queued.period,
    )


def test_open_wait_lasts_to_the_stop(guest):
    wait = find_longest_wait(guest, "wait_forever")
    assert (wait.comm, wait.fields["open"], wait.fields["waker"]) == ("blocked", 1, -1)
    assert wait.time == read_facts(guest)["end"]
    assert wait.period > get_injected_duration(guest, "sleep")


def test_idle_threads_are_not_ranked(guest, perf):
    assert not [
        wait
        for wait in get_event_samples(guest, "wait-time")
        if wait.chain
        and {"worker_thread", "kthreadd", "smpboot_thread_fn", "rescuer_thread"}
        & set(wait.chain[:2])
    ]
    report = perf(
        "report", "--stdio", "--no-children", "-g", "none", "-s", "sym", "-i", guest.data
    ).stdout
    table = report.split("of event 'wait-time'")[1].split("# Samples")[0]
    assert re.findall(r"\[k\] (\w+)", table)[:2] == ["wait_forever", "msleep"]


def test_process_1_adds_up(guest, perf):
    phases = get_spans(guest, "phase")
    forks = perf("script", "-i", guest.data, "--show-task-events", "--ns")
    fork_time = float(re.search(r"([\d.]+): PERF_RECORD_FORK\(1:1\)", forks.stdout)[1]) * 1e9
    # A preemptible kernel cuts its CPU time into more intervals that are shorter than a sample.
    percent = 2 if guest.target.has_option("PREEMPTION") else 1
    off_cpu = sum(phase.fields["blocked"] + phase.fields["runnable"] for phase in phases)
    on_cpu = get_cpu_time(guest, lambda sample: sample.tid == 1)
    # Where it alternates with workers, its count of 1 ms samples has this standard deviation.
    deviation_ms = (on_cpu / MS) ** 0.5
    assert_close(on_cpu + off_cpu, read_facts(guest)["end"] - fork_time, percent, deviation_ms)


@pytest.mark.parametrize(
    "config",
    [
        "debug",
        pytest.param("checked", marks=[pytest.mark.full, pytest.mark.arch("x86_64")]),
    ],
)
@pytest.mark.debug_kernel
def test_clean_under_lockdep(boot, config):
    guest = boot(
        "perf=boot,waits=0,summary",
        cmdline="waits.all=1",
        cpus=2,
        config=config,
        script="grep debug_locks /proc/lockdep_stats",
    )
    assert guest.output.split() == ["debug_locks:", "1"]
    assert find_longest_wait(guest, "wait_for_mutex").period > 0
