# SPDX-License-Identifier: GPL-2.0
"""Phases and spans say what each interval of the boot was."""

import re

import pytest

from harness.profiles import (
    MS,
    assert_close,
    read_facts,
    get_event_samples,
    get_spans,
    get_injected_duration,
)

LEVELS = "pure core postcore arch subsys fs device late".split()


@pytest.fixture
def guest(boot):
    return boot(cmdline="waits.all=1 burn.second_cpu=5", cpus=2)


def find_begin(guest, end):
    return next(
        begin
        for begin in get_event_samples(guest, "boot:begin")
        if begin.fields["id"] == end.fields["id"]
    )


def test_phases_tile_the_boot(guest):
    phases = get_spans(guest, "phase")
    assert [phase.fields["name"] for phase in phases] == [
        "arch-setup",
        "memory-init",
        "start-kernel",
        "smp-prepare",
        "initcall-early",
        "smp-bringup",
        "late-memory-init",
        "driver-core",
        *(f"initcall-{level}" for level in LEVELS),
        "initramfs-wait",
        "async-wait",
        "free-init",
    ]
    boundaries = [0] + [phase.time for phase in phases]
    assert [find_begin(guest, phase).time for phase in phases] == boundaries[:-1]
    assert boundaries[-1] == read_facts(guest)["running"]


def test_mounting_the_root_is_a_phase(boot):
    guest = boot(
        "perf=boot,summary",
        cmdline="rdinit=/none rootdelay=1",
        check=False,
        stop_on="end Kernel panic",
    )
    assert re.search(r" 10\d\d\.\d ms at .* phase mount-root", guest.console)


def test_initcalls_match_initcall_debug(boot):
    guest = boot(cmdline="waits.all=1 initcall_debug loglevel=1", quiet=False)
    logged = re.findall(r"initcall (\w+)\+\S+ returned (-?\d+) after (\d+) usecs", guest.dmesg)
    ours = get_spans(guest, "initcall")
    assert [(end.fields["name"], end.fields["result"]) for end in ours] == [
        (name, int(result)) for name, result, _ in logged
    ]
    assert {"start_waiter": -6}.items() <= {
        end.fields["name"]: end.fields["result"] for end in ours
    }.items()

    switch = [name for name, _, _ in logged].index("clocksource_done_booting")
    assert len(logged) - switch > 50
    for end, (_, _, us) in list(zip(ours, logged))[switch + 1 :]:
        assert_close(end.period, int(us) * 1000, percent=0.1, ms=0.02)


def test_probes_with_their_deferrals(guest):
    assert [
        (end.fields["detail"], end.fields["result"])
        for end in get_spans(guest, "probe", "inject-deferring")
    ] == [("inject-deferring.0", -517), ("inject-deferring.0", 0)]


def test_async_call(guest):
    (probe,) = get_spans(guest, "probe", "inject-async")
    (call,) = [
        end
        for end in get_spans(guest, "async")
        if end.tid == probe.tid and end.time - end.period <= probe.time <= end.time
    ]
    assert call.fields["name"] == "__driver_attach_async_helper"
    assert_close(call.period, get_injected_duration(guest, "async_probe"))


def test_work_item_names_its_queuer(guest):
    (end,) = get_spans(guest, "work", "hold_mutex")
    queuer = find_begin(guest, end).fields
    (initcall,) = get_spans(guest, "initcall", "wait_for_mutex")
    assert (queuer["queuer"], queuer["queuer_function"]) == (1, "wait_for_mutex")
    assert initcall.time - initcall.period < queuer["queued"] < initcall.time
    assert min(end.period for end in get_spans(guest, "work")) >= 0.099 * MS


def test_cpu_bring_up(guest):
    (start,) = get_spans(guest, "cpu-start", "cpu1")
    request = get_spans(guest, "cpu", "cpu1")[-1]
    assert (start.cpu, start.tid, request.tid) == (1, 0, 1)
    assert find_begin(guest, start).fields["queuer"] == 1
    assert start.time < request.time


def test_facts_of_the_machine(boot, perf):
    guest = boot(cpus=2, script="cat /proc/cmdline")
    assert read_facts(guest)["cmdline"] == guest.output.splitlines()[0]
    assert 0 < read_facts(guest)["before"] < 10**10
    header = perf("report", "--header-only", "-i", guest.data).stdout
    assert "nrcpus online : 2" in header
    memory = int(re.search(r"total memory : (\d+)", header)[1])
    assert memory == pytest.approx(1 << 20, rel=0.001)


@pytest.mark.arch("x86_64")
@pytest.mark.series("6.12")
@pytest.mark.debug_kernel
def test_config_hash_tells_builds_apart(boot):
    assert read_facts(boot())["config"] != read_facts(boot(config="debug"))["config"]
