# SPDX-License-Identifier: GPL-2.0
"""The wait-time event after the boot, with no flag."""

import re
from collections import Counter

import pytest

from harness.profiles import MS, assert_close, build_program

pytestmark = pytest.mark.arch("x86_64")


@pytest.mark.parametrize(
    "config, kind, chains",
    [
        ("small", "patched", "-g"),
        pytest.param("debug", "stock", "-g --user-callchains", marks=pytest.mark.debug_kernel),
    ],
)
def test_user_profiles_own_sleeps(boot, target, perf, config, kind, chains):
    guest = boot(
        "",
        config=config,
        script=f"""
        mkdir -p /etc; echo user:x:1000:1000::/:/bin/sh >/etc/passwd
        chmod 777 .
        job sleep 1 1000 >/dev/null &
        su user -c '
            perf record -q {chains} -W -e wait-time job sleep 20 5 >elapsed
            perf record -a -e wait-time -o all true 2>all.refusal
            perf record -e wait-time:k -o kernel true 2>kernel.refusal
            perf script -F comm,period,ip,sym >script'""",
        files=[target.get_perf(kind), build_program(target, "job")],
    )
    waits = perf.read_samples(guest.data)
    assert {wait.comm for wait in waits} == {"job"}
    assert len({wait.pid for wait in waits}) == 1
    assert len(waits) == 5
    assert_close(sum(wait.period for wait in waits), int(guest.read_text("elapsed")))
    assert guest.read_text("script").count("nanosleep") >= 5
    assert all(a >> 48 != 0xFFFF for wait in waits for a in wait.addresses)
    for name in "all", "kernel":
        assert "perf_event_paranoid" in guest.read_text(f"{name}.refusal")


def test_frequent_switches_give_a_small_complete_file(boot, target, perf):
    guest = boot(
        "",
        files=[perf, build_program(target, "job")],
        script="""
        mount -t tracefs tracefs /sys/kernel/tracing
        perf record -q -g -m 2048 -e sched:sched_switch -o /switches \\
            job pingpong 5000
        wc -c </switches >switches
        perf record -q -g -e wait-time job pingpong 5000""",
    )
    assert guest.data.stat().st_size <= int(guest.read_text("switches")) / 10

    # A sleep's timer starts before it blocks.
    sleeps = [wait for wait in perf.read_samples(guest.data) if wait.period >= 0.9 * MS]
    # The child's last wait can end after the recording.
    assert sorted(Counter(wait.tid for wait in sleeps).values()) in ([49, 50], [50, 50])
    statistics = perf("report", "--stats", "-i", guest.data).stdout
    assert not re.search("LOST|THROTTLE", statistics)
