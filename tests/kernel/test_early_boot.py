# SPDX-License-Identifier: GPL-2.0
"""The boot before high-resolution timers, without an NMI or a PMU: steps, and divided ticks."""

import random

import pytest

from harness.perf_data import read_report
from harness.profiles import (
    MS,
    UNSAMPLED,
    assert_close,
    get_cpu_samples,
    get_cpu_time,
    get_injected_duration,
    read_facts,
)

FLAG = "perf=boot,early=checkpoints,event=cpu-clock"

# The functions of inject.hooks that run once the command line is known on any architecture.
SLOW_FUNCTIONS = (
    "boot_cpu_hotplug_init setup_command_line vfs_caches_init_early sort_main_extable "
    "kmem_cache_init vmalloc_init radix_tree_init workqueue_init_early tick_init softirq_init "
    "timekeeping_init"
).split()


def get_row_time(report, name):
    return sum(row["ns"] for row in report["critical_path"] if row["function"] == name)


def test_slow_steps_are_named(boot, perf):
    names = random.Random(1).sample(SLOW_FUNCTIONS, 10)
    guest = boot(FLAG, cmdline=f"slow_steps={','.join(names)}")
    report = read_report(perf, guest.data)
    for name in names:
        expected = get_injected_duration(guest, name)
        assert expected >= 200 * MS
        assert_close(get_row_time(report, name), expected, percent=2)


def test_a_step_before_the_parameter_is_parsed(boot, perf):
    guest = boot(FLAG, cmdline="slow_steps=parse_early_options")
    assert_close(
        get_row_time(read_report(perf, guest.data), "parse_early_param"),
        get_injected_duration(guest, "parse_early_options"),
        percent=2,
    )


@pytest.mark.arch("x86_64")
def test_more_steps_than_are_stored(boot):
    """Each parameter is a step. What does not fit is unsampled, and not another step's time."""
    guest = boot("", cmdline="a.b " * 150 + f"{FLAG} slow_steps=boot_cpu_init burn_before_mm=40")
    for name in "boot_cpu_init", "burn_before_mm":
        assert_close(get_cpu_time(guest, name), get_injected_duration(guest, name), ms=1.5)


def test_the_handler_of_a_parameter_is_named(boot):
    guest = boot(FLAG, cmdline="burn_before_mm=40")
    assert_close(
        get_cpu_time(guest, lambda s: s.symbol == "burn_before_mm"),
        get_injected_duration(guest, "burn_before_mm"),
        ms=1.5,
    )


def test_memtest_is_named(boot, perf):
    tested, plain = (
        read_report(perf, boot(FLAG, cmdline=f"memtest={count}", mem="256M").data)
        for count in (2, 0)
    )
    expected = tested["total_ns"] - plain["total_ns"]
    assert expected > 200 * MS
    assert_close(get_row_time(tested, "early_memtest"), expected, percent=2)


def test_the_boot_is_named(boot):
    guest = boot(FLAG)
    assert get_cpu_time(guest, lambda s: s.symbol == UNSAMPLED) < 0.02 * read_facts(guest)["end"]


def assert_rate_in_early_initcall(boot, flag, freq, tick_ms, **options):
    """The number of ticks must be that of a boot without the profiler."""
    guest, plain = boot(flag, **options), boot("", **options)
    duration = get_injected_duration(guest, "burn_early")
    count = sum("burn_early" in sample.chain for sample in get_cpu_samples(guest))
    assert 0.9 * freq < count * 1000 * MS / duration < 1.1 * freq
    assert_close(get_cpu_time(guest, "burn_early"), duration, percent=2)
    ticks_ns, expected = (get_injected_duration(each, "early_jiffies") for each in (guest, plain))
    assert abs(ticks_ns - expected) <= tick_ms * MS


@pytest.mark.parametrize("timers", ["", "highres=off nohz=off"])
def test_a_rate_above_the_tick(boot, timers):
    """The sleep needs the tick after the stop."""
    options = dict(cmdline=f"burn.early=200 {timers}", cpus=2, script="sleep 0.2")
    assert_rate_in_early_initcall(boot, f"{FLAG},freq=4khz", 4000, tick_ms=1, **options)


@pytest.mark.arch("x86_64")
@pytest.mark.debug_kernel
def test_the_default_rate_with_hz_250(boot):
    options = dict(cmdline="burn.early=400", config="debug")
    assert_rate_in_early_initcall(boot, FLAG, 1000, tick_ms=4, **options)
