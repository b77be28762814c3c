# SPDX-License-Identifier: GPL-2.0
"""perf boot timeline: its options, the trace and the folded stacks."""

import json
import re
from collections import Counter, defaultdict, namedtuple

import pytest

from harness import timelines
from harness.profiles import MS, assert_close, read_facts, get_spans, get_injected_duration
from harness.perf_data import read_report
from harness.timelines import FUNCTION_NAME, MARK_NAME, THREAD_NAME, decode_name

Slice = namedtuple("Slice", "name start end callers args")


@pytest.fixture
def guest(boot):
    return timelines.boot_with_waits(boot)


def read_folded_stacks(perf, data, *options):
    stacks = Counter()
    output = perf("boot", "timeline", "--format=folded", data, *options).stdout
    for line in output.splitlines():
        assert re.fullmatch(r"[ -~]+ [1-9]\d*", line)
        stack, ns = line.rsplit(" ", 1)
        stacks[tuple(stack.split(";"))] += int(ns)
    return stacks


def sum_stacks(stacks, *names):
    return sum(ns for stack, ns in stacks.items() if set(names) <= set(stack))


class Trace:
    """Slices by (group, track). Every end must follow its begin in time."""

    def __init__(self, perf, data):
        self.events = json.loads(perf("boot", "timeline", "--format=trace", "-o-", data).stdout)[
            "traceEvents"
        ]
        self.slices = defaultdict(list)
        ids = {"process_name": "pid", "thread_name": "tid"}
        names = {
            (e["name"], e[ids[e["name"]]]): e["args"]["name"] for e in self.events if e["ph"] == "M"
        }
        stacks, clocks = defaultdict(list), defaultdict(int)

        for event in self.events:
            tid, stack = event["tid"], stacks[event["tid"]]
            event["ns"] = round(event["ts"] * 1000)
            if event["ph"] == "M":
                continue
            event["track"] = (names["process_name", event["pid"]], names["thread_name", tid])
            if event["ph"] in "BE":
                assert event["ns"] >= clocks[tid], event
                clocks[tid] = event["ns"]
            if event["ph"] == "B":
                stack.append(event)
            elif event["ph"] == "E":
                begin = stack.pop()
                self.slices[event["track"]].append(
                    Slice(
                        begin["name"],
                        begin["ns"],
                        event["ns"],
                        [caller["name"] for caller in stack],
                        begin.get("args"),
                    )
                )
        assert not any(stacks.values())

    def find_longest(self, track, name):
        return max((s for s in self.slices[track] if s.name == name), key=lambda s: s.end - s.start)

    def find_slices_at(self, track, ns):
        return [s for s in self.slices[track] if s.start <= ns < s.end]


def test_folded_cpu_and_waits(perf, guest):
    cpu, waits, both = (
        read_folded_stacks(perf, guest.data, f"--stacks={which}")
        for which in ("cpu", "Waits", "both")
    )
    assert cpu == read_folded_stacks(perf, guest.data)
    assert cpu + waits == both
    assert_close(sum_stacks(cpu, "init", "burn_then_sleep"), get_injected_duration(guest, "burn"))
    assert_close(
        sum_stacks(waits, "burn_then_sleep", "[uninterruptible]"),
        get_injected_duration(guest, "sleep"),
    )
    assert sum_stacks(waits, "init", "[runnable]") > 0.98 * get_injected_duration(guest, "yield")
    assert not sum_stacks(waits, "[no work]")
    # A thread has no time before its fork or after its exit.
    assert_close(sum_stacks(both, "completer"), 60 * MS)


def test_folded_stacks_account_for_all_of_init(perf, guest):
    fork_time = next(
        s.time
        for s in guest.samples
        if s.event == "boot:begin" and s.fields["name"] == "smp-prepare"
    )
    assert_close(
        sum_stacks(read_folded_stacks(perf, guest.data, "--stacks=both"), "init"),
        read_facts(guest)["end"] - fork_time,
        percent=0,
        ms=1,
    )


def test_trace_has_every_span_exactly(perf, guest):
    trace = Trace(perf, guest.data)
    drawn = Counter(
        (s.start, s.end)
        for (_, track), slices in trace.slices.items()
        if track in ("spans", "phases")
        for s in slices
        if "open" not in s.args
    )
    assert drawn == Counter((end.time - end.period, end.time) for end in get_spans(guest))


def test_short_waits_are_not_given_the_chain_of_a_later_span(perf, guest):
    (end,) = get_spans(guest, name="sleep_repeatedly")
    calls = [
        s
        for slices in Trace(perf, guest.data).slices.values()
        for s in slices
        if s.name == "sleep_repeatedly"
    ]
    assert min(s.start for s in calls) == end.time - end.period


def test_trace_has_the_critical_path_of_the_report(perf, guest):
    drawn, reported = Counter(), Counter()
    for segment in Trace(perf, guest.data).slices["Boot", "critical path"]:
        drawn[segment.name, segment.args["kind"]] += segment.end - segment.start
    for row in read_report(perf, guest.data)["critical_path"]:
        reported[row["function"], row["kind"]] += row["ns"]
    assert drawn == reported


def test_trace_has_every_call_and_tracepoint(perf, boot):
    guest = timelines.boot_with_tracing(boot)
    events = Trace(perf, guest.data).events
    hits = [e for e in events if e["ph"] == "i" and e["track"][1] == "traced"]
    assert sorted(e["ns"] for e in hits) == [
        s.time for s in guest.samples if s.event in ("calls", "irqcalls", "initcall:initcall_start")
    ]
    assert Counter(
        e["args"]["caller"]
        for e in hits
        if e["name"] == "traced_inner" and e["track"][0] == "init [1]"
    ) == {"traced_outer": 20}


def test_trace_leads_from_a_wait_to_its_waker(perf, guest):
    trace = Trace(perf, guest.data)
    call = trace.find_longest(("init [1]", "calls"), "wait_for_thread")
    assert call.callers[-1] == "do_one_initcall"
    middle = (call.start + call.end) // 2
    (wait,) = trace.find_slices_at(("init [1]", "state"), middle)
    assert_close(wait.end - wait.start, get_injected_duration(guest, "completion"))
    waker = wait.args["woken by"]
    assert waker.startswith("completer [")
    assert any(
        interval.name == waker
        for cpu in ("cpu0", "cpu1")
        for interval in trace.find_slices_at(("CPUs", cpu), middle)
    )

    flows = defaultdict(dict)
    for event in trace.events:
        if event["ph"] in "sf":
            assert trace.find_slices_at(event["track"], event["ns"]), event
            flows[event["id"]][event["ph"]] = event["track"][0]
    assert {"s": waker, "f": "init [1]"} in flows.values()


def test_names_stay_text(perf, boot, tmp_path):
    data = timelines.record_user_space(boot, tmp_path)
    trace = Trace(perf, data)
    assert [e["name"] for e in trace.events if e["ph"] == "i"] == [decode_name(MARK_NAME)]
    assert any(name.startswith(decode_name(THREAD_NAME)) for name, _ in trace.slices)
    assert any(e.get("name") == decode_name(FUNCTION_NAME) for e in trace.events)

    stacks = read_folded_stacks(perf, data)
    assert_close(sum_stacks(stacks, "completer", r'</script>"\x3b\\\xff!'), 60 * MS)
    assert sum_stacks(stacks, r'</script>"\\\x3b\x0a\xff')


@pytest.mark.parametrize(
    "options, file, start",
    [
        ([], "timeline.html", "<!DOCTYPE html>"),
        (["--format=Trace"], "timeline.json", '{"displayTimeUnit"'),
        (["-o", "a.JSON"], "a.JSON", '{"displayTimeUnit"'),
        (["-o", "a.json", "--format", "html"], "a.json", "<!DOCTYPE html>"),
        (["-o", "a", "--stacks=cpu"], "a", "swapper/0"),
    ],
)
def test_output(perf, guest, tmp_path, options, file, start):
    (tmp_path / "perf.data").write_bytes(guest.data.read_bytes())
    result = perf("boot", "timeline", *options, cwd=tmp_path)
    assert result.stdout == f"Wrote {file}\n"
    assert (tmp_path / file).read_text().startswith(start)


@pytest.mark.parametrize(
    "options, cause",
    [
        (["--format=svg"], "html, trace or folded, not 'svg'"),
        (["--stacks=all"], "cpu, waits or both, not 'all'"),
        (["--format=html", "--stacks=cpu"], "only with --format=folded"),
        (["-o", "perf.data"], "is a profile"),
        (["-o", "none/a.html"], "No such file"),
        (["-o", "/dev/full"], "No space left"),
        (["-i", "timeline.html"], "timeline.html"),
    ],
)
def test_refusal_loses_nothing(perf, guest, tmp_path, options, cause):
    files = {"perf.data": guest.data.read_bytes(), "timeline.html": b"old"}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    result = perf("boot", "timeline", *options, cwd=tmp_path, check=False)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr and result.stderr.count("\n") == 1
    assert {f.name: f.read_bytes() for f in tmp_path.iterdir()} == files


@pytest.mark.parametrize(
    "flag, warning",
    [
        ("perf=boot,size=32k", "full"),
        ("perf=boot,freq=fast,size=1T,colour=red,depth=0,waits=off", "waits=off"),
    ],
)
def test_incomplete_profile(perf, boot, flag, warning):
    data = boot(flag).data
    assert Trace(perf, data).slices["init [1]", "spans"]
    assert warning in perf("boot", "timeline", "--stacks=cpu", data).stderr
