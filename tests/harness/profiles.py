# SPDX-License-Identifier: GPL-2.0
"""Queries on a guest's profile."""

import re
from collections import Counter

from .shell import REPO, run_command, run_shell
from .shell import run_once

MS = 10**6
UNSAMPLED = "perf_boot_unsampled"
STATE = "/sys/kernel/perf_boot/state"
MARK = "/sys/kernel/perf_boot/mark"
STREAM = "/sys/kernel/debug/perf_boot.stream"
PREVIOUS = "/sys/kernel/debug/perf_boot.previous"
NOW = "/sys/module/clock/parameters/now"
# Prints the free KiB. MemFree leaves out the pages on each CPU's list.
FREE = (
    "awk '/MemFree/ { kib += $2 } /count:/ { kib += 4 * $2 } END { print kib }' "
    "/proc/meminfo /proc/zoneinfo"
)


def build_program(target, name, *options):
    """tests/programs/NAME.c, built for the guest."""
    path = target.shared / f"program-{target.arch}-{name}{''.join(options)}" / name

    def build():
        compiler = run_shell(
            f'. "$scripts/build/kbuild.sh"; arch={target.arch}; '
            'select_arch $arch; select_compiler; echo "${cross_compile}gcc"'
        )
        run_command(
            compiler,
            "-std=gnu23",
            "-Wall",
            "-Wextra",
            "-Werror",
            "-static",
            "-O1",
            "-fno-inline",
            "-fno-omit-frame-pointer",
            "-Wl,--build-id",
            *options,
            "-o",
            path,
            REPO / f"tests/programs/{name}.c",
        )

    run_once(path.parent, build)
    return path


def read_all_facts(guest, data=None):
    """As (key, value) pairs, since a key can repeat."""
    text = (data or guest.data).read_bytes()
    words = text[text.rindex(b"perf=boot\0\0") :]
    pairs = re.findall(rb"\0\0\0([a-z_]+)=([^\0]*)", words)
    return [
        (key.decode(), int(value) if value.isdigit() else value.decode()) for key, value in pairs
    ]


def read_facts(guest, data=None):
    return dict(read_all_facts(guest, data))


def read_sources(guest):
    """The ns that each source's samples stand for."""
    return {
        value.split(",")[0]: int(value.split(",")[2])
        for key, value in read_all_facts(guest)
        if key == "source"
    }


def get_injected_duration(guest, name):
    """In ns, what a injected fault measured by the raw counter."""
    return int(re.search(rf"inject: {name} took (\d+)", guest.dmesg)[1])


def get_event_samples(guest, event):
    return [sample for sample in guest.samples if sample.event == event]


def get_cpu_samples(guest):
    return get_event_samples(guest, guest.samples[0].event)


def get_cpu_time(guest, selector):
    """In ns, the samples that a predicate or a function on the chain picks."""
    if isinstance(selector, str):
        return get_cpu_time(guest, lambda sample: selector in sample.chain)
    periods = sum(s.period for s in get_cpu_samples(guest) if selector(s))
    return periods * 10**9 // read_facts(guest).get("cycles_hz", 10**9)


def rank_functions(guest):
    """Functions by their own time, most first."""
    periods = Counter()
    for sample in get_cpu_samples(guest):
        periods[sample.symbol] += sample.period
    return [name for name, _ in periods.most_common()]


def get_spans(guest, kind=None, name=None):
    """The boot:end samples."""
    return [
        end
        for end in get_event_samples(guest, "boot:end")
        if kind in (None, end.fields["kind"]) and name in (None, end.fields["name"])
    ]


def get_log_messages(guest):
    return re.findall(r"(?m)perf_boot: (.*)", guest.dmesg)


def is_step_address(address):
    """Such a frame is named by the file itself, and is in no symbol table."""
    return any(0 < (1 << bits) - address <= 0x8000 for bits in (32, 64))


def assert_close(measured, expected, percent=2, ms=2):
    assert abs(measured - expected) <= max(
        expected * percent / 100, ms * MS
    ), f"{measured / MS:.2f} ms is not {expected / MS:.2f} ms"
