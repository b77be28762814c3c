# SPDX-License-Identifier: GPL-2.0
"""Seeded random boots with CPUs in parallel, and machines at their limits."""

import os
import random
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness.profiles import (
    MS,
    STATE,
    assert_close,
    get_cpu_time,
    get_log_messages,
    read_sources,
    get_injected_duration,
)
from harness.stress import FULL_BUFFERS, assert_valid_profile, fill_buffers

QUICK_SEEDS, SEEDS = 3, 75

# On the host's clock, microvm has nothing reliable to calibrate its TSC by.
MACHINES = {
    "x86_64": ["q35", "q35", "pc", "q35,pit=off", "pc,hpet=off"],
    "arm64": ["virt,gic-version=3"],
    "arm": ["virt,highmem=off,gic-version=3"],
    "riscv64": ["virt", "virt,aia=aplic-imsic"],
}
KERNEL_OPTIONS = ["init_on_alloc=1", "nohz=off", "highres=off", "threadirqs", "maxcpus=1"]
ARCH_OPTIONS = {
    "x86_64": ["nohpet", "noapic", "absent_cpus absent.plug=2"],
    "arm64": ["irqchip.gicv3_pseudo_nmi=1"],
}
OPTIONS = {
    "freq=": ["10", "250hz", "4k", "9999", "20khz"],
    "size=": ["32k", "100k", "1M", "64M", "1G"],
    "event=": ["cycles", "cpu-clock"],
    "depth=": ["0", "1", "5", "127"],
    "early=": ["checkpoints"],
    "waits=": ["off", "0", "5ms"],
    "stop=": ["manual", "init", "1ms", "300ms", "1s", "60s"],
    "summary": [""],
    "branch=": ["any"],
    "keep=": ["kept"],
}
FLOODS = ["trace=*", "trace=sched:*,trace=irq:*", "calls=*", "calls=*lock*,irqcalls"]


def draw_boot_arguments(target, seed):
    """The arguments of a boot."""
    generator = random.Random(f"{target.series} {target.arch} {seed}")
    options = [
        key + generator.choice(values)
        for key, values in OPTIONS.items()
        if generator.random() < 0.3
    ]
    if generator.random() < 0.2:
        options += [generator.choice(FLOODS), "size=2M"]
    words = KERNEL_OPTIONS + ARCH_OPTIONS.get(target.arch, [])
    cmdline = [word for word in words if generator.random() < 0.15]
    if "keep=kept" in options:
        cmdline.append("reserve_mem=32M:2M:kept")

    cpus = generator.choices([1, 2, 3, 4, 8, 16, 32], [3, 8, 5, 8, 4, 2, 1])[0]
    if seed < QUICK_SEEDS:
        cpus = min(cpus, 4)
    elif seed == SEEDS - 1:
        cpus = 128 if target.series == "6.12" else 64
    # The others keep their fair spinlocks in a guest. On two host cores, more CPUs than
    # these can queue for one without end, with no profiler too.
    if target.arch != "x86_64":
        cpus = min(cpus, 16 if "nohz=off" in cmdline else 32)
    mem = generator.choice(["128M", "256M", "1G", "1G", "3G", "8G"] if cpus <= 8 else ["1G", "4G"])
    if target.arch == "arm" and mem in ("4G", "8G"):
        mem = "3G"
    machine = generator.choice(MACHINES[target.arch])
    nodes = 2 if cpus % 2 == 0 and generator.random() < 0.2 else 0
    return dict(
        flag=",".join(["perf=boot", *options]),
        cmdline=" ".join(cmdline),
        cpus=f"{cpus},sockets={nodes or 1}",
        mem=mem,
        machine=machine,
        nodes=nodes,
        kaslr=generator.random() < 0.5,
        timeout=120 + 10 * cpus,
    )


@pytest.mark.parametrize(
    "seed",
    [pytest.param(seed, marks=[pytest.mark.full] * (seed >= QUICK_SEEDS)) for seed in range(SEEDS)],
)
def test_random_boot(target, boot, seed):
    arguments = draw_boot_arguments(target, seed)
    print(arguments)
    guest = boot(**arguments, parallel=True, script=f"echo stop >{STATE}")
    assert_valid_profile(target, guest.data)
    assert not re.search("[0-9a-f]{12}", "\n".join(get_log_messages(guest)))


@pytest.fixture
def two_cores():
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(cores)[:2])
    yield
    os.sched_setaffinity(0, cores)


@pytest.mark.full
@pytest.mark.arch("arm64")
@pytest.mark.series("7.3")
def test_overcommitted_guests_boot(target, boot, two_cores):
    """If samples kept waking them, the idle CPUs would queue for a lock without end."""

    def boot_with(event):
        return boot(
            f"perf=boot,event={event}", cpus=32, machine="virt,gic-version=3", parallel=True
        )

    target.build_image()
    with ThreadPoolExecutor() as pool:
        for guest in pool.map(boot_with, ["cycles", "cpu-clock"]):
            assert_valid_profile(target, guest.data)


def test_a_rate_that_cannot_be_sustained_is_throttled(target, boot):
    """At 32 ns an instruction, a sample takes longer than the period asked for."""
    guest = boot(
        "perf=boot,freq=20khz,stop=manual",
        cmdline="burn.late=200",
        qemu=["-icount", "shift=5"],
        script=f"echo stop >{STATE}",
    )
    (rate,) = re.findall(r"cannot sustain freq=20000: throttled to (\d+) Hz", guest.dmesg)
    assert 1000 <= int(rate) <= 10000
    # Cycles stand still while a sample is taken.
    assert 0.7 < get_cpu_time(guest, "burn_late") / get_injected_duration(guest, "burn_late") < 1.05


def test_expensive_interrupts_are_throttled_too(boot):
    """With a full buffer a sample is cheap, but at 64 ns an instruction its interrupt is not."""
    guest = boot(
        "perf=boot,freq=20khz,size=32k,event=cpu-clock,early=checkpoints",
        qemu=["-icount", "shift=6"],
        timeout=150,
    )
    assert "cannot sustain freq=20000" in guest.dmesg


@pytest.mark.arch("x86_64")
@pytest.mark.parametrize("machine", ["q35", "q35,pit=off"])
def test_the_early_timer_is_throttled(boot, machine):
    """At 64 ns an instruction, NMIs at 20 kHz would leave no time for the boot."""
    guest = boot(
        "perf=boot,freq=20khz",
        cmdline="burn_before_mm=200",
        machine=machine,
        qemu=["-icount", "shift=6"],
        timeout=150,
    )
    assert "cannot sustain freq=20000" in guest.dmesg
    assert "timer-nmi" in read_sources(guest)
    assert_close(
        get_cpu_time(guest, "burn_before_mm"), get_injected_duration(guest, "burn_before_mm")
    )


@pytest.mark.full
@pytest.mark.arch("arm64")
@pytest.mark.series("6.12")  # which has no preemption to hide a stall
def test_making_the_file_scales(target):
    results = [fill_buffers(target, *machine) for machine in FULL_BUFFERS]
    assert max(stall for _, stall, _ in results) < 20 * MS
    few, long, many = (open_ns / size for open_ns, _, size in results)
    assert long < 1.1 * few and many < 1.5 * long
