# SPDX-License-Identifier: GPL-2.0
"""arm64, where QEMU has a PMU: checkpoints, then cpu-clock, then cycles."""

import re

import pytest

from harness import run_shell
from harness.profiles import (
    UNSAMPLED,
    assert_close,
    get_cpu_samples,
    get_cpu_time,
    read_facts,
    read_sources,
    get_spans,
    get_injected_duration,
)

pytestmark = pytest.mark.arch("arm64")

BURNERS = "burn.early=40 burn.late=100 burn.irqs_off=50"


@pytest.fixture
def guest(boot, target):
    parser = (target.get_source() / "arch/arm64/include/asm/setup.h").read_text()
    by_pages = "rodata=on" if '"noalias"' in parser else "rodata=full"
    return boot(
        mem="16G",
        cmdline=f"{BURNERS} {by_pages} irqchip.gicv3_pseudo_nmi=1",
        script="""grep arm-pmu /proc/interrupts; sleep 1
                          grep arm-pmu /proc/interrupts""",
    )


def test_the_event_is_cycles(guest):
    assert guest.samples[0].event == "cycles"
    assert list(read_sources(guest)) == ["checkpoints", "cpu-clock", "cycles"]


def test_no_gap_and_no_double_count(guest):
    end = read_facts(guest)["end"]
    assert_close(get_cpu_time(guest, lambda sample: True), end, percent=0)
    assert get_cpu_time(guest, lambda s: s.symbol != UNSAMPLED) >= 0.9 * end


@pytest.mark.parametrize("step", ["paging_init", "memmap_init_range", "memblock_free_all"])
def test_checkpoints_see_early_memory_work(guest, step):
    assert get_cpu_time(guest, step) > 0.03 * read_facts(guest)["end"]


def test_time_counts_while_dmesg_reads_zero(guest):
    (phase,) = get_spans(guest, "phase", "memory-init")
    assert phase.fields["dmesg"] == 0
    assert phase.time > 0.2 * read_facts(guest)["end"]


@pytest.mark.parametrize("name", ["burn_early", "burn_late", "burn_irqs_off"])
def test_burner(guest, name):
    assert_close(
        get_cpu_time(guest, lambda s: s.symbol != UNSAMPLED and name in s.chain),
        get_injected_duration(guest, name),
        percent=3,
    )


def test_counters_are_free_after_the_stop(guest):
    before, after = re.findall(r"(?m)^ *\d+: +(\d+)", guest.output)
    assert 100 < int(before) == int(after)


def test_cpu_without_a_pmu_keeps_cpu_clock(boot):
    guest = boot(cpu="cortex-a72,pmu=off", cmdline="burn.late=50")
    assert {sample.event for sample in get_cpu_samples(guest)} == {"cpu-clock"}
    assert_close(get_cpu_time(guest, "burn_late"), get_injected_duration(guest, "burn_late"))


def test_function_without_a_frame_has_its_caller(boot):
    guest = boot("perf=boot,freq=10khz")
    leaves = [s for s in get_cpu_samples(guest) if s.symbol.startswith("__pi_str")]
    code = run_shell(
        f'select_arch arm64; "$("$scripts/source/fetch" compiler arm64)objdump" -d {guest.vmlinux}'
        " | grep 'bl\\s.*[<_]str[a-z]*>'"
    )
    calls = {int(line.split(":")[0], 16) for line in code.splitlines()}
    assert len(leaves) > 20
    assert sum(sample.addresses[1] & ~3 in calls for sample in leaves) > 0.9 * len(leaves)
