# SPDX-License-Identifier: GPL-2.0
"""Samples land on the right functions with the right weights."""

import re

import pytest

from harness.invariants import read_busy_time
from harness.profiles import (
    MS,
    STATE,
    UNSAMPLED,
    assert_close,
    get_cpu_samples,
    get_cpu_time,
    read_facts,
    get_log_messages,
    rank_functions,
    read_sources,
    get_injected_duration,
)
from harness.perf_data import PerfData, read_report

BURNERS = (
    "burn_before_mm=40 burn.early=30 burn.late=150 burn.second_cpu=60 "
    "burn.irqs_off=50 clock.report=1"
)

x86 = pytest.mark.arch("x86_64")


@pytest.fixture
def burners(boot):
    return boot(cmdline=BURNERS, cpus=2)


def is_sampled(sample):
    return sample.symbol != UNSAMPLED


@x86
@pytest.mark.parametrize("early", ["auto", "checkpoints"])
def test_memory_init_leads_at_16g(boot, early):
    guest = boot(f"perf=boot,early={early}", mem="16G")
    assert ("timer-nmi" in read_sources(guest)) == (early == "auto")

    # Delay calibration takes a fixed time, and is no work.
    work = {}
    for sample in get_cpu_samples(guest):
        step = [name for name in sample.chain if name in ("memmap_init_range", "memblock_free_all")]
        if step:
            assert "start_kernel" in sample.chain
        if not any("calibrate" in name for name in sample.chain):
            key = step[0] if step else sample.symbol
            work[key] = work.get(key, 0) + sample.period
    assert set(sorted(work, key=work.get)[-2:]) == {"memmap_init_range", "memblock_free_all"}
    # Whether the loop's body is a function of its own depends on the compiler.
    assert {"memmap_init_range", "__init_single_page"} & set(rank_functions(guest)[:2])


@x86
def test_samples_cover_the_boot(boot):
    guest = boot("perf=boot,early=auto", mem="16G")
    assert get_cpu_time(guest, is_sampled) >= 0.95 * read_facts(guest)["running"]


@x86
def test_clock_is_the_raw_counter(burners):
    report = next(
        s for s in burners.samples if s.event == "boot:end" and s.fields["name"] == "clock_report"
    )
    assert_close(report.time, get_injected_duration(burners, "boot"), percent=0.05, ms=0.1)


def test_chains_hold_no_frame_of_an_earlier_sample(boot):
    guest = boot(cmdline="chains.rounds=200")
    chains = [s.chain for s in get_cpu_samples(guest) if s.symbol in ("chain_odd", "chain_even")]
    complete_chains = [chain for chain in chains if len(chain) < 64]
    assert (
        len(complete_chains) > 150
        and len(chains) > len(complete_chains)
        and max(map(len, complete_chains)) > 40
    )
    for chain in complete_chains:
        assert chain.count("chain_left") % 2 == (chain[0] == "chain_odd"), chain
        assert (
            chain[chain.index("chain_init") :]
            == complete_chains[0][complete_chains[0].index("chain_init") :]
        )


def test_periods_add_up_to_the_busy_time(perf, boot):
    """With two CPUs, QEMU can stall one between its last sample and the idle loop."""
    guest = boot(cmdline="burn.late=300")
    expected = read_busy_time(perf, guest.data, 0)
    assert_close(get_cpu_time(guest, lambda sample: True), expected, percent=0.5)


def test_samples_are_in_time_order(burners):
    times = PerfData(burners.data).read_sample_times()
    assert len(times) == len(burners.samples) and times == sorted(times)


@x86
@pytest.mark.parametrize("name", ["burn_before_mm", "burn_early", "burn_late", "burn_second_cpu"])
def test_burner(burners, name):
    assert_close(
        get_cpu_time(burners, lambda sample: sample.symbol == name),
        get_injected_duration(burners, name),
    )


def test_second_cpu(burners):
    assert {s.cpu for s in get_cpu_samples(burners) if s.symbol == "burn_second_cpu"} == {1}


@pytest.mark.parametrize(
    "event, cmdline", [("cpu-clock", ""), ("cycles", "pmu.on=1"), ("cpu-clock", "nohz=off")]
)
def test_an_idle_cpu_pauses_sampling_and_its_short_work_is_seen(boot, event, cmdline):
    """Out of step with the tick, or 200 bursts are too few to average out."""
    guest = boot(f"perf=boot,freq=997,event={event}", cmdline=f"bursts.count=200 {cmdline}", cpus=2)
    assert guest.samples[0].event == event
    for name in "bursts_in_task", "bursts_in_softirq":
        assert_close(get_cpu_time(guest, name), get_injected_duration(guest, name), percent=10)

    begin, end = (
        s.time
        for s in guest.samples
        if s.event in ("boot:begin", "boot:end") and s.fields["name"] == "bursts_init"
    )
    samples = [s for s in get_cpu_samples(guest) if s.cpu == 1 and begin < s.time < end]
    assert all(map(is_sampled, samples))
    assert len(samples) < 0.15 * (end - begin) / MS


@x86
def test_each_cpu_takes_its_own_kind_of_pmu(boot, perf):
    guest = boot(
        "perf=boot,stop=manual",
        cmdline="pmu.on=3 burn.late=60 burn.second_cpu=60",
        cpus=3,
        script=f"taskset 4 sha256sum /bin/busybox; echo stop >{STATE}",
    )
    assert re.findall(r"PMU (\w+) takes CPU (\d)", guest.dmesg) == [
        ("injected", "0"),
        ("slow", "1"),
    ]
    assert guest.samples[0].event == "cycles"
    # CPU 2 has no PMU and keeps cpu-clock.
    assert len([s for s in get_cpu_samples(guest) if (s.cpu, s.comm) == (2, "sha256sum")]) > 50
    rows = read_report(perf, guest.data)["critical_path"]
    for name in "burn_late", "burn_second_cpu":
        assert_close(
            sum(row["ns"] for row in rows if row["function"] == name),
            get_injected_duration(guest, name),
            percent=5,
        )


@x86
def test_cpu_start_up_has_names(burners):
    start_up = next(
        s for s in burners.samples if s.event == "boot:end" and s.fields["kind"] == "cpu-start"
    )
    assert start_up.period > 20 * MS
    steps = [["calibrate_delay", "start_secondary"], ["check_tsc_sync_target", "start_secondary"]]
    assert_close(
        get_cpu_time(burners, lambda s: s.cpu == 1 and s.chain[:2] in steps), start_up.period, ms=1
    )


def test_interrupts_off_is_unsampled_under_its_own_chain(burners):
    assert_close(
        get_cpu_time(burners, lambda s: s.symbol == UNSAMPLED and "burn_irqs_off" in s.chain),
        get_injected_duration(burners, "burn_irqs_off"),
    )


@x86
def test_a_long_early_boot_is_sampled_to_its_end(boot):
    """At the rate asked for, the first buffer would last for a quarter of it."""
    guest = boot("perf=boot,freq=20khz", cmdline="burn_before_mm=400")
    assert_close(
        get_cpu_time(guest, "burn_before_mm"), get_injected_duration(guest, "burn_before_mm")
    )


@x86
@pytest.mark.debug_kernel
def test_hz_250_and_frame_pointers(boot):
    guest = boot(cmdline=BURNERS, cpus=2, config="debug")
    for name in "burn_before_mm", "burn_early", "burn_late", "burn_second_cpu":
        assert_close(get_cpu_time(guest, name), get_injected_duration(guest, name), percent=0, ms=8)
    assert (
        get_cpu_time(guest, lambda s: s.symbol == "burn_before_mm" and "start_kernel" in s.chain)
        > 30 * MS
    )


def test_log_line(burners):
    (line,) = [line for line in get_log_messages(burners) if "samples" in line]
    count, rate, names, share, length = re.fullmatch(
        r"(\d+) samples at (\d+) Hz \((.*)\) cover (\d+)% of ([\d.]+) ms, "
        r"0 records lost: see /sys/kernel/debug/perf_boot.data",
        line,
    ).groups()
    assert int(count) == sum(map(is_sampled, get_cpu_samples(burners)))
    assert 950 <= int(rate) <= 1050
    assert names.split(", ") == list(read_sources(burners))
    assert int(share) == 100 * get_cpu_time(burners, is_sampled) // get_cpu_time(
        burners, lambda sample: True
    )
    assert_close(float(length) * MS, read_facts(burners)["end"], percent=0, ms=0.1)


@x86
def test_timer_nmi_ends_with_the_early_boot(boot):
    guest = boot(script="grep NMI /proc/interrupts; sleep 1; " "grep NMI /proc/interrupts")
    before, after = re.findall(r"NMI: +(\d+)", guest.output)
    assert 0 < int(before) == int(after)


@pytest.mark.arch("arm")
def test_samples_in_a_prologue_have_their_callers(boot):
    """The functions of a delay loop are so short that many samples hit their call of ftrace."""
    guest = boot("perf=boot,freq=7khz", cmdline="slow_cpu.delay=100")
    assert_close(
        get_cpu_time(guest, "slow_reset_chip"), get_injected_duration(guest, "delay"), percent=2
    )
