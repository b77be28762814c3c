# SPDX-License-Identifier: GPL-2.0
"""perf_boot.data as a file, and the memory behind it."""

import re

import pytest

from harness import DATA
from harness.profiles import (
    FREE,
    STATE,
    STREAM,
    assert_close,
    get_cpu_time,
    build_program,
    get_injected_duration,
)


@pytest.fixture
def mapcat(target):
    return build_program(target, "mapcat")


def test_every_way_of_reading_gives_the_same_bytes(boot, mapcat):
    guest = boot(
        files=[mapcat],
        cpus=2,
        script=f"""
        tar -C /sys/kernel/debug -c perf_boot.data | tar -xO >tar
        for i in 1 2 3; do cat {DATA} >cat$i & done
        mapcat <{DATA} >mmap
        dd if={DATA} of=tail bs=777 skip=13
        cp {DATA} perf.data
        wait
        exec 3<{DATA} 4<{DATA}
        dd bs=1000 count=1 <&3 >released
        echo release >{STATE}
        cat <&3 >>released
        mapcat <&4 >released-mmap
        test ! -e {DATA}
        cat {STATE} >state""",
    )
    data = guest.data.read_bytes()
    for name in "tar cat1 cat2 cat3 mmap released released-mmap".split():
        assert (guest.dir / name).read_bytes() == data, name
    assert (guest.dir / "tail").read_bytes() == data[777 * 13 :]
    assert guest.read_text("state") == "released\n"


def test_root_only(boot):
    guest = boot(
        script=f"""
        chmod 755 /sys/kernel/debug
        mkdir -p /etc; echo user:x:1000:1000::/:/bin/sh >/etc/passwd
        su user -c 'cat {STATE}; cat {DATA}; cat {STREAM}
                    echo release >{STATE}' || :
        echo nonsense >{STATE} || cat {STATE}"""
    )
    assert guest.output.count("Permission denied") == 3
    assert guest.output.count("stopped\n") == 2


def test_lockdown_integrity(boot, mapcat):
    guest = boot(cmdline="lockdown=integrity", files=[mapcat], script=f"! mapcat <{DATA}")
    assert "mmap: No such device" in guest.output
    assert guest.samples


def test_lockdown_confidentiality(boot):
    guest = boot(
        cmdline="lockdown=confidentiality",
        fetch=False,
        script=f"cat {DATA} || :; cat {STREAM} || :",
    )
    assert guest.output.count("Operation not permitted") == 2


def test_memory_comes_back(boot):
    total = "grep MemTotal /proc/meminfo"
    guest = boot(cpus=2, script=f"cp {DATA} perf.data; {total}; " f"echo release >{STATE}; {total}")
    stopped, released = map(int, re.findall(r"(\d+) kB", guest.output))
    (without,) = re.findall(r"(\d+) kB", boot("", cpus=2, script=total).output)
    assert released == int(without)
    assert 0 < released - stopped <= guest.data.stat().st_size / 1024 + 2 * 4


@pytest.mark.arch("x86_64")
def test_an_absent_cpu_gets_its_buffer_when_it_comes(boot):
    options = dict(cpus=8, cmdline="absent_cpus absent.plug=1 burn.second_cpu=60")
    guest = boot(
        "perf=boot,stop=manual",
        **options,
        script=f"""
        {FREE}; echo stop >{STATE}; {FREE}; cp {DATA} perf.data; echo release >{STATE}""",
    )
    assert_close(
        get_cpu_time(guest, "burn_second_cpu"), get_injected_duration(guest, "burn_second_cpu")
    )
    without = int(boot("", **options, script=FREE).output)
    recording, stopped = ((without - int(kib)) / 1024 for kib in guest.output.split())
    assert abs(recording - 2 * 16) < 1 and abs(stopped) < 1


def test_no_kernel_address_reaches_the_log(boot):
    guest = boot("perf=boot,summary", kaslr=True)
    assert guest.samples
    assert not re.search(r"perf_boot: .*[0-9a-f]{8}", guest.dmesg)
