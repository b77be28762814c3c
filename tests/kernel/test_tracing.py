# SPDX-License-Identifier: GPL-2.0
"""trace=, calls= and branch= add to the same profile."""

import re
from collections import Counter

import pytest

from harness import parse_script
from harness.perf import SCRIPT_OPTIONS
from harness.invariants import read_busy_time
from harness.profiles import (
    STATE,
    STREAM,
    read_all_facts,
    assert_close,
    get_cpu_samples,
    get_cpu_time,
    read_facts,
    get_spans,
    get_injected_duration,
)
from harness.perf_data import read_report

EVENTS = "sched:sched_switch sched:sched_waking workqueue:* initcall:*".split()
x86 = pytest.mark.arch("x86_64")


def read_calls(perf, guest):
    """As plain perf script prints them: (event, caller, callee)."""
    script = perf("script", "-i", guest.data, "--kallsyms", guest.data).stdout
    return re.findall(
        r" (\w*calls): +\w+ ([^+\n]+)\+0x\w+ \(.*\) => +" r"\w+ ([^+\n]+)\+0x", script
    )


def read_losses(guest):
    return dict(value.rsplit(",", 1) for key, value in read_all_facts(guest) if key == "lost")


def test_counts_equal_those_of_ftrace(boot):
    """In one early initcall ftrace turns its events off and on again."""
    flag = "perf=boot," + ",".join(f"trace={event}" for event in EVENTS)
    guest = boot(
        flag,
        cpus=2,
        cmdline="waits.all=1 trace_buf_size=8M "
        f"trace_clock=counter trace_event={','.join(EVENTS)}",
        script="""
        mount -t tracefs tracefs /sys/kernel/tracing
        cat /sys/kernel/tracing/trace >trace""",
    )

    def count_events(names):
        levels = [i for i, name in enumerate(names) if name == "initcall_level"]
        last = len(names) - names[::-1].index("initcall_finish")
        assert len(levels) == len(["console", "early"]) + 8
        return Counter(names[: levels[1]] + names[levels[2] : last])

    ftrace_events = re.findall(r"(?m)^[^#].*? \d+: (\w+):", guest.read_text("trace"))
    profile_events = [
        s.event.split(":")[1]
        for s in guest.samples
        if ":" in s.event and not s.event.startswith("boot:")
    ]
    assert count_events(profile_events) == count_events(ftrace_events)
    assert count_events(profile_events)["sched_switch"] > 2000
    assert {s.cpu for s in guest.samples if "sched" in s.event} == {0, 1}


@pytest.fixture
def traced(boot):
    return boot(
        "perf=boot,trace=sched:*,trace=kmem:k*,"
        "trace=initcall_start,trace=no:such,calls=no_such_*",
        kaslr=True,
    )


@pytest.mark.parametrize("kind", ["debian", "stock"])
def test_stock_perf_prints_the_fields(traced, target, kind):
    result = target.get_perf(kind)("script", "-i", traced.data, "--kallsyms", traced.data)
    assert result.stderr == ""
    assert "FAILED TO PARSE" not in result.stdout
    assert re.search(r"sched_switch: .*kthreadd", result.stdout)
    assert re.search(r"kmem:kmalloc: .*gfp_flags=GFP_KERNEL", result.stdout)
    started = re.findall(r"initcall_start: func=(\w+)", result.stdout)
    assert started == [end.fields["name"] for end in get_spans(traced, "initcall")]


def test_perf_sched_and_perf_kmem(traced, perf):
    latency = perf("sched", "latency", "-i", traced.data).stdout
    assert re.search(r"kthreadd:2 +\| +[\d.]+ ?[mu]s +\| +\d+", latency)
    kmem = perf("kmem", "-i", traced.data, "--slab", "--caller", "stat").stdout
    assert int(re.search(r"Total bytes requested: ([\d,]+)", kmem)[1].replace(",", "")) > 10**6
    assert re.search(r"(?m)^ [a-z_]+\+[0-9a-f]+ +\|", kmem)


def test_name_that_matches_nothing_is_reported(traced):
    assert [value for key, value in read_all_facts(traced) if key == "rejected"] == [
        "'trace=no:such' matched no tracepoint",
        "'calls=no_such_*' matched no function that can be traced",
    ]


OUTER = [
    ("traced_start", "traced_outer"),
    ("traced_outer", "traced_inner"),
    ("traced_inner", "traced_leaf"),
    ("traced_inner", "traced_leaf"),
    ("traced_outer", "traced_leaf"),
]


@pytest.mark.parametrize("irqcalls", [False, True])
def test_injected_calls(boot, target, irqcalls):
    guest = boot("perf=boot,calls=traced_*" + ",irqcalls" * irqcalls, cmdline="traced.run=1")
    calls = read_calls(target.get_perf("stock"), guest)
    assert [call[1:] for call in calls if call[0] == "calls"] == [
        ("do_one_initcall", "traced_start")
    ] + OUTER * 20
    assert [call[2] for call in calls if call[0] == "irqcalls"] == [
        "traced_timer",
        "traced_leaf",
    ] * irqcalls


def test_calls_are_counted(boot, perf):
    guest = boot("perf=boot,calls=traced_*,irqcalls", cmdline="traced.run=1")
    functions = read_report(perf, guest.data)["calls"]
    assert {
        (caller["function"], callee["function"]): caller["count"]
        for callee in functions
        for caller in callee["callers"]
    } == Counter(call[1:] for call in read_calls(perf, guest))
    assert [functions[0][key] for key in ("function", "count", "in_irq")] == ["traced_leaf", 61, 1]
    assert re.search(
        r"61 +1 +traced_leaf\n +40 +from traced_inner", perf("boot", "report", guest.data).stdout
    )

    # A call has no chain, and must not get that of the sample before it.
    children = perf(
        "report", "--stdio", "--children", "-g", "none", "-s", "sym", "-i", guest.data
    ).stdout
    table = children.split("of event 'calls'")[1].split("# Samples")[0]
    assert set(re.findall(r"\[k\] (\w+)", table)) == {
        "do_one_initcall",
        "traced_start",
        "traced_outer",
        "traced_inner",
    }


def test_module_from_its_load_and_in_the_stream(boot, target, perf):
    guest = boot(
        "perf=boot,stop=manual,trace=inject:*,calls=traced_in_*",
        files=[target.get_module("with_tracepoint")],
        script=f"""
        insmod /bin/with_tracepoint.ko
        cat {STREAM} >stream &
        sleep 0.1
        rmmod with_tracepoint; insmod /bin/with_tracepoint.ko
        echo stop >{STATE}; wait""",
    )
    assert "rejected" not in read_facts(guest)
    assert [callee for _, _, callee in read_calls(perf, guest)] == [
        "traced_in_module [with_tracepoint]"
    ] * 6

    with open(guest.dir / "stream", "rb") as stream:
        live = target.get_perf("stock")("script", "-i", "-", *SCRIPT_OPTIONS, stdin=stream).stdout
    for samples, loads in (guest.samples, 2), (parse_script(live), 1):
        assert [s.fields["number"] for s in samples if s.event == "inject:injected"] == [
            0,
            1,
            2,
        ] * loads
    assert read_facts(guest, guest.dir / "stream")["lost"] == "tracepoints,3"


@pytest.mark.parametrize("option, event", [("trace=*", "kmem:kmalloc"), ("calls=*", "calls")])
@pytest.mark.debug_kernel
def test_flood_under_lockdep_crowds_nothing_out(boot, option, event):
    guest = boot(
        f"perf=boot,size=4M,{option}",
        config="debug",
        cpus=2,
        cmdline="burn.late=50 waits.all=1",
        timeout=900,
        script="grep debug_locks /proc/lockdep_stats",
    )
    assert guest.output.split() == ["debug_locks:", "1"]
    assert int(read_losses(guest)[event]) > 0
    assert not {
        guest.samples[0].event,
        "wait-time",
        "wakeup",
        "runnable",
        "boot:begin",
        "boot:end",
    } & set(read_losses(guest))
    assert_close(get_cpu_time(guest, "burn_late"), get_injected_duration(guest, "burn_late"), ms=8)
    (span,) = get_spans(guest, "initcall", "burn_then_sleep")
    assert_close(span.fields["blocked"], get_injected_duration(guest, "sleep"), ms=8)


@x86
def test_branches(boot, target):
    guest = boot("perf=boot,branch=any_call", cmdline="pmu.on=2 burn.late=50")
    assert "rejected" not in read_facts(guest)
    report = target.get_perf("stock")(
        "report", "--stdio", "-b", "-i", guest.data, "--kallsyms", guest.data
    ).stdout
    assert re.search(r"\[k\] pmu_from +\[k\] pmu_to", report)


@x86
@pytest.mark.parametrize("pmu", [0, 1])
def test_no_branch_stacks_costs_one_message(perf, boot, pmu):
    guest = boot("perf=boot,branch=any", cpus=2, cmdline=f"pmu.on={pmu} burn.early=30 burn.late=50")
    assert guest.dmesg.count("ignoring 'branch='") == 1
    assert get_cpu_samples(guest)[0].event == ["cpu-clock", "cycles"][pmu]
    for name in "burn_early", "burn_late":
        assert_close(get_cpu_time(guest, name), get_injected_duration(guest, name))
    # QEMU can stall a CPU between its last sample and the idle loop.
    expected = read_busy_time(perf, guest.data, 0)
    assert_close(get_cpu_time(guest, lambda s: s.cpu == 0), expected, percent=5)
