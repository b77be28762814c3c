# SPDX-License-Identifier: GPL-2.0
"""What profiling a boot costs, beside the peers, in QEMU's icount mode.

The figures count instructions, and say nothing of caches or port I/O.
"""

import re
from statistics import mean

import pytest

from harness import DATA, run_shell
from harness.board import FLAG as BOARD_FLAG, Board
from harness.debian import boot_appliance, build_appliance
from harness.distribution import NO_TESTS
from harness.profiles import (
    FREE,
    MS,
    NOW,
    STATE,
    STREAM,
    UNSAMPLED,
    get_cpu_time,
    read_facts,
    build_program,
    get_spans,
    get_injected_duration,
)
from harness.stress import FULL_BUFFERS, fill_buffers

BUFFERS = "trace_buf_size=16M"
PEERS = {
    "perf=boot": "perf=boot",
    "initcall_debug": "initcall_debug",
    "ftrace events with stacks": "trace_event=initcall,sched_switch,sched_waking "
    f"trace_options=stacktrace {BUFFERS}",
    "ftrace=function": f"ftrace=function {BUFFERS}",
    "ftrace=function_graph": f"ftrace=function_graph {BUFFERS}",
    "perf=boot,calls=*": "perf=boot,calls=*,size=128M",
}
# Tracing each call of a defconfig takes minutes a boot, and cannot be held in 128 MiB.
CHEAP_PEERS = dict(list(PEERS.items())[:3])
# The timer wheel rounds a driver's long sleep to 8 ms, which turns a small delay
# into none or 8 ms. Boots that are shifted against the wheel average that out.
SHIFTS_MS = 0, 2, 4, 6
APPLIANCE_BOOT_COUNT = 3
BOOTCHART = "/usr/lib/systemd/systemd-bootchart"


def measure_boot(boot, flag, shift=0, **machine):
    """The guest, the ns up to a fixed point in init, and the KiB in use."""
    # Equal lengths: a device tree's strings follow the command line, and strcmp()
    # on arm64 takes up to 0.3% of the boot more where they are misaligned.
    guest = boot(
        flag.ljust(128),
        cmdline=f"clock_start burn.early={shift}",
        timeout=1800,
        fetch="calls" not in flag,
        **machine,
        script=f"cat {NOW}; sleep 1; {FREE}",
    )
    now, free = map(int, guest.output.split())
    return guest, now, -free


def get_coverage(name, ours):
    """The share of the boot that a tool can see, by the phases of ours."""
    end = read_facts(ours)["end"]
    if name.startswith("perf=boot"):
        return 1 - get_cpu_time(ours, lambda s: s.cpu == 0 and s.symbol == UNSAMPLED) / end
    if name == "initcall_debug":
        return sum(span.period for span in get_spans(ours, "initcall")) / end
    return 1 - get_spans(ours, "phase", "memory-init")[0].time / end


@pytest.mark.parametrize(
    "config, mem, cpus",
    [
        ("small", "1G", 1),
        pytest.param("small", "16G", 1, marks=pytest.mark.arch("x86_64", "arm64", "riscv64")),
        ("small", "1G", 4),
        *(("defconfig", *machine) for machine in [("1G", 1), ("16G", 1), ("1G", 4)]),
        pytest.param("distribution", "1G", 1, marks=pytest.mark.arch("x86_64")),
    ],
)
def test_added_boot_time(boot, target, config, mem, cpus):
    machine = dict(config=config, mem=mem, cpus=cpus)
    ours = measure_boot(boot, "perf=boot", **machine)[0]
    length = read_facts(ours)["running"]
    used = measure_boot(boot, "", **machine)[2]
    rate = re.search(r"samples at (\d+ Hz)", ours.dmesg)[1]
    without_nmi = measure_boot(boot, "perf=boot,early=checkpoints", **machine)[0]
    print(
        f"\n{target.series} {target.arch} {config}, {mem}, {cpus} CPUs: a boot of "
        f"{length / MS:.1f} ms, {rate}, a file of {ours.data.stat().st_size} bytes; "
        f"early=checkpoints sees {get_coverage('perf=boot', without_nmi):.1%}"
    )

    peers = PEERS if config == "small" else CHEAP_PEERS
    if (config, mem, cpus) == ("defconfig", "1G", 1):
        peers = {name: flag for name, flag in PEERS.items() if "calls" not in flag}
    for name, flag in peers.items():
        has_long_sleeps = (config, cpus) != ("small", 1) and name in ("perf=boot", "initcall_debug")
        added = [
            (
                measure_boot(boot, flag, shift, **machine)[1]
                - measure_boot(boot, "", shift, **machine)[1]
            )
            / length
            for shift in (SHIFTS_MS if has_long_sleeps else [0])
        ]
        guest, _, memory = measure_boot(boot, flag, **machine)
        print(
            f"  {name:28} adds {mean(added):8.2%}, sees {get_coverage(name, ours):6.1%}, "
            f"holds {memory - used:6} KiB",
            f"(adds {min(added):.2%} to {max(added):.2%})" * has_long_sleeps,
            flush=True,
        )
        if "calls" in flag:
            # Several CPUs share a quarter of the memory, and the busiest can run full.
            print("   ", *re.findall(r"size=\S+ is too much.*|\d+ records lost", guest.dmesg))
            assert cpus > 1 or ", 0 records lost" in guest.dmesg


@pytest.mark.arch("x86_64")
@pytest.mark.parametrize("mem", ["1G", "16G"])
def test_built_in(boot, mem):
    length = read_facts(measure_boot(boot, "perf=boot", config="small", mem=mem, cpus=1)[0])[
        "running"
    ]
    built_in, off = (
        measure_boot(boot, "", config=config, mem=mem, cpus=1)[1] for config in ("small", "off")
    )
    print(f"\n  {mem}: built in, no flag, adds {(built_in - off) / length:.3%}")


@pytest.mark.arch("x86_64")
@pytest.mark.series("6.12")
def test_board(target):
    board = Board(target)
    plain = board.measure_mean_uptime("quiet")
    print(f"\nThe board: a boot of {plain / MS:.1f} ms")
    for flag in BOARD_FLAG, "initcall_debug":
        print(f"  {flag:28} adds {board.measure_mean_uptime(f'quiet {flag}') / plain - 1:8.2%}")


@pytest.mark.arch("x86_64")
@pytest.mark.series("6.12")
def test_appliance(target):
    """The disk answers by the host's clock, so only the time outside the idle loop compares."""
    run_shell("install_packages systemd-bootchart")
    script = f"cat {NOW} /proc/timer_list"
    appliance = build_appliance(target, "bench", script, files={BOOTCHART[1:]: BOOTCHART})

    def measure_times(flag, run_id):
        """The ms up to the script, and how many of them the CPU was busy."""
        options = dict(idles_in_real_time=True, fetch=False, run_id=run_id)
        cmdline = f"{NO_TESTS} clock_start"
        output = boot_appliance(target, appliance, flag, cmdline, **options).output
        now = int(output.split()[0])
        idle = sum(map(int, re.findall(r"_sleeptime *: (\d+) nsecs", output)))
        return now / MS, (now - idle) / MS

    flags = {
        "nothing": "",
        **CHEAP_PEERS,
        "perf=boot": "perf=boot,stop=manual systemd.mask=perf-boot-save.service",
        "perf=boot and its unit": "perf=boot,stop=manual",
        "systemd-bootchart": f"init={BOOTCHART}",
    }
    results = {
        name: [measure_times(flag, run_id) for run_id in range(APPLIANCE_BOOT_COUNT)]
        for name, flag in flags.items()
    }
    length, plain = map(mean, zip(*results["nothing"]))
    print(f"\nThe appliance: {length:.0f} ms up to multi-user.target")
    for name, times in results.items():
        busy = [busy for _, busy in times]
        print(
            f"  {name:28} adds {mean(busy) / plain - 1:8.2%}: "
            f"busy for {min(busy):.1f} to {max(busy):.1f} ms"
        )


@pytest.mark.arch("x86_64")
@pytest.mark.series("6.12")
def test_saving_unit(target):
    """From the start of its process to its exit, on the appliance."""
    script = """
        while systemctl -q is-active perf-boot-save; do sleep 1; done
        systemctl show --value -p ExecMainStartTimestampMonotonic \\
            -p ExecMainExitTimestampMonotonic -p CPUUsageNSec perf-boot-save
        wc -c </var/log/perf-boot/last/perf.data"""
    appliance = build_appliance(target, "bench-unit", script)
    guest = boot_appliance(
        target, appliance, "perf=boot,stop=manual", NO_TESTS, idles_in_real_time=True
    )
    start_us, end_us, cpu_ns, size = map(int, guest.output.split())
    print(f"\n  {size} bytes in {(end_us - start_us) / 1000:.0f} ms, {cpu_ns / MS:.0f} ms of CPU")


@pytest.mark.arch("x86_64")
@pytest.mark.series("6.12")
def test_logs_with_deferred_page_init(boot):
    print()
    for present in 2, 64:
        machine = dict(config="distribution", mem="20G", cpus=f"{present},maxcpus=255")
        guest = boot("perf=boot", cmdline=f"maxcpus=1 {NO_TESTS}", **machine)
        print(
            f"  {present} of 255 CPUs are present: the logs' pages take "
            f"{get_cpu_time(guest, 'init_perf_boot_log_pages') / MS:.1f} ms "
            f"of {read_facts(guest)['running'] / MS:.0f} ms"
        )


def test_error_against_injected_times(boot):
    guest = boot(cmdline="burn_before_mm=40 burn.early=30 burn.late=150 " "initcall_debug")
    print()
    for name in "burn_before_mm", "burn_early", "burn_late":
        logged = re.search(rf"initcall {name}\+.* after (\d+) usecs", guest.dmesg)
        theirs = f"{int(logged[1]) / 1000:.2f}" if logged else "nothing"
        print(
            f"  {name:16} {get_injected_duration(guest, name) / MS:7.2f} ms: perf=boot says "
            f"{get_cpu_time(guest, name) / MS:.2f}, initcall_debug {theirs}"
        )


@pytest.mark.arch("x86_64")
def test_slowdown_of_fixed_work(boot, target, perf):
    def time_fixed_work(flag, prefix=""):
        return int(
            boot(
                flag,
                files=[build_program(target, "job"), perf],
                fetch=False,
                script=f"sleep 2; {prefix} job count 200",
            ).output
        )

    plain = time_fixed_work("")
    ours = time_fixed_work("perf=boot,stop=manual")
    theirs = time_fixed_work("", "perf record -q -a -g -F 1000 -o /perf.data")
    print(
        f"\n  at 1 kHz, perf=boot adds {ours / plain - 1:.2%} to fixed work, "
        f"perf record -a -g {theirs / plain - 1:.2%}"
    )


@pytest.mark.arch("x86_64")
@pytest.mark.parametrize("flag", ["perf=boot", "perf=boot,calls=*,size=128M"])
def test_interfaces(boot, target, perf, flag):
    steps = {
        "nothing": "cat </dev/null",
        "first open": f"exec 3<{DATA}",
        "read": "cat <&3",
        "mmap": f"mapcat <{DATA}",
        "close": "exec 3<&-",
        "stream": f"cat {STREAM}",
        "perf record --boot": "perf record -q --boot -o /copy",
        "release": f"echo release >{STATE}",
    }
    guest = boot(
        flag,
        mem="2G",
        files=[build_program(target, "mapcat"), perf],
        timeout=1800,
        script="sleep 1; ("
        + "".join(f"cat {NOW} >&2; {step}; " for step in steps.values())
        + f"cat {NOW} >&2; wc -c </copy >&2) >/dev/null",
    )
    *times, size = map(int, guest.output.split())
    print(f"\n  {flag}: a file of {size} bytes")
    for name, start, end in zip(steps, times, times[1:]):
        print(f"    {name:20} {(end - start) / MS:9.1f} ms")


@pytest.mark.arch("arm64")
def test_making_the_file(target):
    print()
    for cpus, mib in FULL_BUFFERS:
        open_ns, stall, size = fill_buffers(target, cpus, mib)
        print(
            f"  {cpus:3} CPUs of {mib:2} MiB: {size / 2**20:5.1f} MiB in {open_ns / MS:7.1f} ms, "
            f"{open_ns / size:.1f} ns a byte; a neighbour waits at most {stall / MS:.1f} ms"
        )
