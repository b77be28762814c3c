# SPDX-License-Identifier: GPL-2.0
"""Races, allocation failures and stale bytes, under the kernel's own checkers."""

import random
import re
from itertools import zip_longest

import pytest

from harness import DATA
from harness.profiles import (
    MARK,
    PREVIOUS,
    STATE,
    STREAM,
    UNSAMPLED,
    assert_close,
    get_cpu_time,
    read_facts,
    build_program,
    read_sources,
    get_injected_duration,
)
from harness.stress import assert_valid_profile

EVERYTHING = (
    "perf=boot,stop=manual,summary,waits=0,keep=kept,size=4M,"
    "trace=sched:*,trace=inject:*,calls=*module*"
)
REGION = "reserve_mem=48M:64M:kept"

full, x86 = pytest.mark.full, pytest.mark.arch("x86_64")
stable = pytest.mark.series("6.12")

CHECKED = [
    pytest.param("checked", marks=[full, stable, x86]),
    pytest.param("rt", marks=[full, stable, x86]),
]

RACE = f"""
    repeat() {{
        while [ ! -e /tmp/end ]; do
            if "$@" 2>/dev/null; then echo "$1 $2" >>successes; else usleep 20000; fi
        done
    }}
    save() {{ name=$1; shift; "$@" >/tmp/$name && mv /tmp/$name $name; }}
    map() {{ mapcat <{DATA}; }}
    probe() {{ head -c 100000 {STREAM} && stat {DATA} && echo probe >{MARK}; }}
    replug() {{
        online=/sys/devices/system/cpu/cpu$1/online
        echo 0 >$online && echo 1 >$online
    }}
    reload() {{ insmod /bin/with_tracepoint.ko && rmmod with_tracepoint; }}

    cat {STREAM} >stream &
    repeat save read cat {DATA} &
    repeat save mapped map &
    repeat probe >/dev/null &
    repeat replug 1 &
    repeat replug 2 &
    repeat reload &
    usleep $before_stop
    for i in $(seq 600); do
        sort -u successes >successes_while_recording || :
        [ $(wc -l <successes_while_recording) != 6 ] || break
        usleep 100000
    done
    echo stop >{STATE} &
    echo stop >{STATE}
    exec 3<{DATA}
    until [ -e read ] && [ -e mapped ]; do usleep 10000; done
    usleep $before_release
    echo release >{STATE} &
    echo release >{STATE}
    usleep 200000
    touch /tmp/end
    wait
    cat <&3 >perf.data
    exec 3<&-
    """

# kmemleak reports only what is five seconds old, and was lost in two scans.
LEAKS = """
    sleep 5
    for i in 1 2; do echo scan >/sys/kernel/debug/kmemleak; done
    cat /sys/kernel/debug/kmemleak >leaks"""


@pytest.mark.parametrize("seed", [0, pytest.param(1, marks=full)])
@pytest.mark.parametrize("config", ["debug", *CHECKED])
@pytest.mark.debug_kernel
def test_readers_race_with_stop_release_and_hotplug(target, boot, config, seed):
    pick = random.Random(seed)
    guest = boot(
        EVERYTHING if seed % 2 else "perf=boot,stop=manual",
        config=config,
        cpus=3,
        cmdline=f"{REGION} init_on_alloc={seed % 2}",
        parallel=True,
        timeout=900,
        files=[build_program(target, "mapcat"), target.get_module("with_tracepoint", config)],
        script=f"before_stop={pick.randrange(2_000_000, 4_000_000)} "
        f"before_release={pick.randrange(500_000)}\n" + RACE + LEAKS * (config == "checked"),
    )
    assert set(guest.read_text("successes_while_recording").splitlines()) == {
        "save read",
        "save mapped",
        "probe ",
        "replug 1",
        "replug 2",
        "reload ",
    }
    for name in "perf.data", "read", "mapped":
        assert_valid_profile(target, guest.dir / name)
    assert target.get_perf("debian")("script", "-i", guest.dir / "stream", "-F", "time").stdout
    assert config != "checked" or "perf_" not in guest.read_text("leaks")


@pytest.mark.parametrize("config", CHECKED)
def test_burners_are_found(boot, config):
    guest = boot(config=config, cmdline="burn.early=40 burn.late=100 waits.all=1", timeout=900)
    for name in "burn_early", "burn_late":
        assert_close(get_cpu_time(guest, name), get_injected_duration(guest, name), percent=5, ms=8)


@full
@stable
@x86
def test_every_allocation_can_fail(target, boot):
    guest = boot(
        "perf=boot,stop=manual,keep=kept,depth=4,trace=module:*",
        config="checked",
        cmdline=f"{REGION} reserve_mem=4k:64M:inject hang.by_panic=1",
        reset_on="end Kernel panic",
        files=[build_program(target, "starve")],
        timeout=1800,
        check=False,
        script=f"""
        for kind in failslab fail_page_alloc; do
            echo N >/sys/kernel/debug/$kind/ignore-gfp-wait
            echo 0 >/sys/kernel/debug/$kind/verbose
        done
        echo N >/sys/kernel/debug/fail_page_alloc/ignore-gfp-highmem
        echo 0 >/sys/kernel/debug/fail_page_alloc/min-order
        starve read {DATA}
        starve read {STREAM}
        echo stop >{STATE}
        starve read {DATA} same
        starve mmap {DATA} same
        starve read {STREAM} same
        starve read {PREVIOUS} same
        cp {DATA} perf.data
        echo release >{STATE}"""
        + LEAKS,
    )
    assert guest.status == 0, guest.output
    assert not re.search("WARNING:|BUG:|UBSAN:", guest.dmesg)
    errors = [int(line.split()[1]) for line in guest.output.splitlines()]
    assert len(errors) == 6 and min(errors) >= 4
    assert "perf_" not in guest.read_text("leaks")
    assert_valid_profile(target, guest.data)


def record_all_types(target, boot, config="small", cmdline="", **options):
    guest = boot(
        EVERYTHING,
        config=config,
        cmdline=f"{REGION} waits.all=1 {cmdline}",
        files=[target.get_module("with_tracepoint", config)],
        timeout=900,
        script=f"""
        insmod /bin/with_tracepoint.ko; rmmod with_tracepoint; echo m >{MARK}
        cp {DATA} snapshot; echo stop >{STATE}; cat {STREAM} >stream""",
        **options,
    )
    return [(guest.dir / name).read_bytes() for name in ("snapshot", "stream", "perf.data")]


@x86
def test_no_byte_of_a_file_depends_on_what_memory_held(target, boot, tmp_path):
    """A busy host can move an idle CPU's wake-up by some ns. A leak would show in every pair."""

    def record_files(byte, run_id):
        poison = tmp_path / str(byte)
        poison.write_bytes(bytes([byte]) * (240 << 20))
        result = record_all_types(
            target,
            boot,
            mem="256M",
            run_id=run_id,
            qemu=["-device", f"loader,file={poison},addr={8 << 20},force-raw=on"],
        )
        poison.unlink()
        return result

    def find_differences(run_id):
        return [
            offset
            for ones, others in zip(record_files(0xA5, run_id), record_files(0x5A, run_id))
            for offset, (one, other) in enumerate(zip_longest(ones, others))
            if one != other
        ][:20]

    assert not find_differences(0) or not find_differences(1)


@full
@stable
@x86
def test_no_poison_of_slab_page_or_stack_reaches_a_file(target, boot):
    for data in record_all_types(target, boot, "checked", "slub_debug=P page_poison=1"):
        assert not re.search(rb"([\x6b\x5a\xaa\xfe])\1{3}", data)


@full
@stable
@pytest.mark.arch("arm64")
def test_beside_the_nmi_watchdog(boot):
    """It needs two overflows, each after a second's cycles at an assumed 5 GHz."""
    guest = boot(
        config="debug",
        check=False,
        timeout=900,
        cmdline="irqchip.gicv3_pseudo_nmi=1 watchdog_thresh=1 burn.irqs_off=11000",
    )
    assert "cycles" in read_sources(guest) and read_facts(guest)["ended"] == "running"
    assert re.search(r"(?s)hard LOCKUP on cpu 0.*burn_irqs_off", guest.dmesg)
    assert_close(
        get_cpu_time(guest, lambda s: s.symbol != UNSAMPLED and "burn_irqs_off" in s.chain),
        get_injected_duration(guest, "burn_irqs_off"),
        percent=3,
    )
