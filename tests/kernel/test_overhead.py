# SPDX-License-Identifier: GPL-2.0
"""What the profiler costs, in instructions: QEMU's icount mode."""

import pytest

from harness import run_command
from harness.profiles import MS, NOW, read_facts, get_injected_duration

pytestmark = pytest.mark.arch("x86_64")


def boot_with_clock(boot, flag, config="small"):
    return boot(flag, config=config, cmdline="clock.report=1", script=f"cat {NOW}")


def test_the_parameter_adds_at_most_four_per_mille(boot):
    """Up to a fixed point in init, so that work after the stop counts.

    Two builds with the same config and System.map have given 1.48 and 1.55 ms, so one
    pair of boots resolves no less than 0.1 ms.
    """
    profiled, plain = boot_with_clock(boot, "perf=boot"), boot_with_clock(boot, "")
    limit = 0.004 * read_facts(profiled)["running"] + 0.1 * MS
    assert int(profiled.output) - int(plain.output) <= limit


@pytest.mark.full
@pytest.mark.series("6.12")
def test_built_in_adds_next_to_nothing(boot):
    """Up to the last initcall.

    Freeing init memory then takes 0.07% more in any build whose init sections
    happen to cross a 2 MiB boundary.
    """
    built_in, without = (
        get_injected_duration(boot_with_clock(boot, "", config), "boot")
        for config in ("small", "off")
    )
    assert built_in <= 1.0005 * without


@pytest.mark.full
@pytest.mark.series("6.12")
def test_configured_out_leaves_no_code(target):
    def list_own_symbols(config):
        return [
            line
            for line in run_command("nm", target.get_vmlinux(config)).stdout.split()
            if "perf_boot" in line or "perf_wait" in line
        ]

    assert list_own_symbols("small") and not list_own_symbols("off")
