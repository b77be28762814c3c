# SPDX-License-Identifier: GPL-2.0
"""The critical path follows what a thread needed, and nothing else that woke it."""

from collections import Counter

import pytest

from harness.invariants import check_invariants, read_tracks
from harness.perf_data import read_report
from harness.profiles import MARK, MS, STATE, assert_close, get_spans
from harness.workloads import read_workload_rows, run_workloads, sum_by_name
from harness.stored import write_stored_profile

LOOPS = "poll", "select", "timerfd", "event"
LOCKS = "flock", "posix", "ofd", "mutex"
JOINS = "exit", "pipe", "socket", "eventfd", "condition"

NODES = {
    **{how: f"loop {how} daemon 100 work bystander 90" for how in LOOPS},
    **{how: f"lock {how} sleep nanosleep holder 3000 sleep nanosleep waiter 2000" for how in LOCKS},
    **{how: f"join {how} sleep nanosleep child 300 sleep nanosleep parent 200" for how in JOINS},
    "naps": "sleep naps napper 300",
    "requests": "serve server 3000",
    "chain": "join pipe " * 100 + "sleep nanosleep innermost 500" + " work other 0" * 100,
}


@pytest.fixture(scope="module")
def guest(target):
    return run_workloads(target, NODES)


@pytest.fixture(scope="module")
def appliance(tmp_path_factory):
    return write_stored_profile("appliance", tmp_path_factory.mktemp("appliance"))


def get_duration(guest, mark):
    return int(dict(zip(NODES, guest.output.split()))[mark])


def sum_folded_stacks(perf, data, *options):
    times = Counter()
    for line in perf("boot", "timeline", "--format=folded", "-i", data, *options).stdout.split(
        "\n"
    ):
        stack, _, ns = line.rpartition(" ")
        times[stack] += int(ns or 0)
    return times


@pytest.mark.parametrize("how", LOOPS)
def test_event_loop_does_not_depend_on_an_irrelevant_waker(perf, guest, how):
    rows = read_workload_rows(perf, guest, how)
    assert_close(sum_by_name(rows, "sleep")["daemon"], 100 * MS)
    assert sum_by_name(rows)["bystander"] < MS


@pytest.mark.parametrize("how", LOCKS)
def test_lock_holder_is_charged_only_for_the_wait(perf, guest, how):
    rows = read_workload_rows(perf, guest, how)
    assert_close(sum_by_name(rows)["holder"], 1000 * MS)
    assert_close(sum_by_name(rows)["waiter"], 2000 * MS)


@pytest.mark.parametrize("how", JOINS)
def test_awaited_job_is_charged_in_full(perf, guest, how):
    times = sum_by_name(read_workload_rows(perf, guest, how))
    assert_close(times["child"], 300 * MS)
    assert times["parent"] < MS


def test_long_chain_of_waiters_is_followed(perf, guest):
    assert_close(sum_by_name(read_workload_rows(perf, guest, "chain"))["innermost"], 500 * MS)


def test_short_sleeps_are_sleep(perf, guest):
    top = read_workload_rows(perf, guest, "naps")[0]
    assert (top["kind"], top["function"]) == ("sleep", "napper")
    assert top["ns"] > 0.8 * get_duration(guest, "naps")
    assert any("nanosleep" in caller for caller in top["callers"])


def test_short_requests_lead_to_the_server(perf, guest):
    rows = read_workload_rows(perf, guest, "requests")
    assert (rows[0]["kind"], rows[0]["function"]) == ("work", "server")
    assert 3000 * 70_000 < rows[0]["ns"] < get_duration(guest, "requests")
    assert sum_by_name(rows)["workload"] < 0.1 * get_duration(guest, "requests")


@pytest.mark.parametrize(
    "by, function, expected_ms",
    [
        pytest.param(1, "finish_delay", 300, id="work"),
        pytest.param(2, "delayed_wait", 300, id="timer"),
        pytest.param(3, "finish_delay", 300, id="timer-and-work"),
        pytest.param(4, "finish_delay", 150, id="two-works"),
        pytest.param(5, "poll_deadline", 200, id="polling"),
    ],
)
def test_delay_leads_back_to_its_armer(perf, boot, by, function, expected_ms):
    guest = boot(cmdline=f"delayed.by={by}")
    rows = read_report(perf, guest.data)["critical_path"]
    if function == "poll_deadline":
        # In a preemptible kernel, the overlap's 100 ms of work share the CPU and take longer.
        expected_ms -= get_spans(guest, "initcall", "delayed_overlap")[0].period / MS - 100
    row = next(row for row in rows if (row["kind"], row["function"]) == ("sleep", function))
    # A timer of this length is rounded up by an eighth at most.
    assert expected_ms * MS * 0.98 < row["ns"] < (expected_ms + 45) * MS
    assert row["timer"]
    # Only a poll, which could have been running for any reason, leaves the overlap on the path.
    assert_close(sum_by_name(rows)["delayed_overlap"], 100 * MS * (function == "poll_deadline"))


def test_appliance_meets_the_invariants(perf, appliance):
    check_invariants(perf, appliance)


def test_appliance_waits_for_address_detection(perf, appliance):
    report = read_report(perf, appliance, "--time", "6574,8397")
    for top in report["critical_path"][0], report["selection"]["critical_path"][0]:
        assert (top["kind"], top["function"]) == ("sleep", "addrconf_dad_work")
        assert top["ns"] == pytest.approx(1823 * MS, abs=5 * MS)
        assert (top["queued_by"], top["waiting_program"]) == (
            "addrconf_dad_kick",
            "systemd-networkd",
        )


def test_appliance_names_only_waiters_that_existed(perf, appliance):
    check_invariants(perf, appliance)
    report = read_report(perf, appliance)
    starts = {program["name"]: program["start_ns"] for program in report["programs"]}
    rows = [row for row in report["critical_path"] if row["waiting_program"]]
    assert rows and all(starts[row["waiting_program"]] <= row["start_ns"] for row in rows)


def test_appliance_programs_have_full_names(perf, appliance):
    report = read_report(perf, appliance, "--until", "systemd-networkd-wait-online")
    assert report["total_ns"] == pytest.approx(6588 * MS, abs=MS)
    execs = {program["name"]: program["execs"] for program in report["programs"]}
    assert execs["systemd-networkd"] == execs["systemd-network-generator"] == 1


def test_scripts_have_full_names(perf, boot):
    names = "a-script-with-a-long-name-1", "a-script-with-a-long-name-2"
    script = "".join(
        f"printf '#!/bin/sh\\nusleep 10000' >/{name}; chmod +x /{name}; /{name}\n" for name in names
    )
    data = boot("perf=boot,stop=manual", script=f"{script}echo stop >{STATE}").data
    first, second = (read_report(perf, data, "--until", name) for name in names)
    assert second["until"] == f"exec {names[1]}"
    assert second["total_ns"] > first["total_ns"] + 10 * MS


def test_folded_stacks_have_the_name_of_their_time(perf, boot):
    loop = "i=0; while [ $i -lt 2000 ]; do i=$((i + 1)); done"
    script = f"sh -c '{loop}; exec /bin/true'; echo stop >{STATE}"
    times = sum_folded_stacks(perf, boot("perf=boot,stop=manual", script=script).data)
    by_name = Counter()
    for stack, ns in times.items():
        by_name[stack.split(";")[0]] += ns
    assert by_name["sh"] > 10 * MS > 3 * MS > by_name["true"]


def test_initcalls_are_not_folded_under_the_name_of_init(perf, appliance):
    stacks = [stack for stack in sum_folded_stacks(perf, appliance) if "do_initcall" in stack]
    stacks += [s for s in sum_folded_stacks(perf, appliance) if ";kernel_init_freeable;" in s]
    assert stacks and {stack.split(";")[0] for stack in stacks} == {"init"}


def test_kernel_rows_do_not_depend_on_the_waker_of_the_mark(target, perf):
    node = "join pipe sleep nanosleep child 20 work parent 1"
    data = run_workloads(target, {"ready": node}).data
    whole, kernel = read_report(perf, data), read_report(perf, data, "--until", "kernel")
    rows = [row for row in whole["critical_path"] if row["start_ns"] < whole["kernel_ns"]]
    # Only a row with enough of the whole path gets these.
    relative = dict.fromkeys(["advice", "savings_ns", "next_critical", "next_unit"])
    assert [row | relative for row in rows] == [row | relative for row in kernel["critical_path"]]


# On 7.3, QEMU runs the woken task first, and the stall then looks like disabled interrupts.
@pytest.mark.arch("x86_64")
@pytest.mark.series("6.1", "6.12")
def test_cpu_that_does_not_run_is_stalled(perf, boot):
    rows = read_report(perf, boot(cmdline="stall.ms=60", cpus=2).data)["critical_path"]
    stalled = next(row for row in rows if row["function"] == "(cpu1 stalled)")
    assert stalled["ns"] > 55 * MS and stalled["held_cpu"] is None
    assert sum_by_name(rows, "queued")["stall_other_cpu"] < 2 * MS


@pytest.mark.parametrize("parallel", [False, True])
def test_hotplug_stays_within_the_lives_of_threads(perf, boot, parallel):
    online = "/sys/devices/system/cpu/cpu1/online"
    script = f"for i in 1 2 3; do echo 0 >{online}; echo 1 >{online}; done; echo done >{MARK}"
    data = boot("perf=boot,stop=manual", script=script, cpus=2, parallel=parallel).data
    tracks = read_tracks(perf, data)
    (path,) = [events for key, events in tracks.items() if key[1] == "critical path"]
    (states,) = [events for key, events in tracks.items() if key[:2] == ("swapper/1", "state")]
    on_path = [(a, b) for a, b, fields in path if fields["args"]["thread"] == "swapper/1"]
    assert len({start // (10 * MS) for start, _ in on_path}) >= 3
    for start, end in on_path:
        covered = sum(max(min(end, b) - max(start, a), 0) for a, b, _ in states)
        assert covered == end - start
