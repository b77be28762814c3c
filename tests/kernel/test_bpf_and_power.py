# SPDX-License-Identifier: GPL-2.0
"""BPF programs, suspend, kexec and reboot during a recording."""

import re

import pytest

from harness.perf_data import read_report
from harness.profiles import (
    MARK,
    MS,
    STATE,
    assert_close,
    get_cpu_samples,
    get_cpu_time,
    read_facts,
    build_program,
    get_spans,
)

pytestmark = [pytest.mark.full, pytest.mark.arch("x86_64"), pytest.mark.series("6.12")]

MANUAL = "perf=boot,stop=manual"
# Not quiet: of a kernel that is going away, only the console is left.
MACHINE = dict(config="debian", cpus=2, parallel=True, quiet=False)


def test_bpf_programs_are_named(boot, target):
    """Each is gone by the stop, and the second can take the first's place."""
    guest = boot(
        MANUAL,
        config="debian",
        files=[build_program(target, "bpf_burn")],
        script=f"""
        bpf_burn first 100; sleep 0.5; bpf_burn second 50; sleep 0.5
        echo stop >{STATE}""",
    )
    for name, ms in ("first", 100), ("second", 50):
        matches_name = re.compile(f"bpf_prog_[0-9a-f]{{16}}_{name}").fullmatch
        assert_close(get_cpu_time(guest, lambda s: matches_name(s.symbol or "")), ms * MS, ms=6)


def boot_and_suspend(boot, target, flag):
    guest = boot(
        flag,
        files=[build_program(target, "job")],
        **MACHINE,
        script=f"""
        echo deep >/sys/power/mem_sleep
        cat /proc/uptime >before; echo before >{MARK}
        echo +6 >/sys/class/rtc/rtc0/wakealarm; echo mem >/sys/power/state
        echo after >{MARK}; cat /proc/uptime >after
        taskset 1 job spin 300 >spin0; taskset 2 job spin 300 >spin1
        grep -x off {STATE} || echo stop >{STATE}""",
    )
    assert "Waking up from system sleep state S3" in guest.dmesg
    return guest


@pytest.fixture
def suspended(boot, target):
    return boot_and_suspend(boot, target, MANUAL)


def test_suspend_warns_of_nothing_new(suspended, boot, target):
    # A busy host upsets the calibration and the watchdog of the clocks in either boot.
    assert not [
        line
        for line in suspended.find_new_warnings(boot_and_suspend(boot, target, ""))
        if not line.startswith(
            ("tsc: Unable to calibrate", "APIC calibration not", "clocksource: Long readout")
        )
    ]


def test_time_in_suspend_is_left_out(suspended, perf):
    before, after = get_spans(suspended, "mark")
    assert (before.fields["name"], after.fields["name"]) == ("before", "after")
    uptime = [
        float(suspended.read_text(name).split()[0]) * 1000 * MS for name in ("before", "after")
    ]
    assert 0 < after.time - before.time < uptime[1] - uptime[0] - 1000 * MS
    # perf would sort them.
    dump = perf("report", "-D", "--disable-order", "-i", suspended.data).stdout
    times = [
        int(time)
        for time in re.findall(r"(?m)^\d+ (\d+) 0x\w+ \[0x\w+\]: PERF_RECORD_SAMPLE", dump)
    ]
    assert len(times) == len(suspended.samples) and times == sorted(times)
    assert after.time < times[-1] <= read_facts(suspended)["end"]


@pytest.mark.parametrize("cpu", [0, 1])
def test_samples_go_on_after_suspend(suspended, cpu):
    job = [s for s in get_cpu_samples(suspended) if (s.cpu, s.comm) == (cpu, "job")]
    assert job[0].time > get_spans(suspended, "mark", "after")[0].time
    assert len(job) > 30
    assert_close(job[-1].time - job[0].time, int(suspended.read_text(f"spin{cpu}")), percent=30)


def test_kexec(boot, target):
    files = {
        "/bin/kexec": build_program(target, "kexec"),
        "/bin/kernel": target.build_image("debian"),
    }
    guest = boot(
        MANUAL,
        files=files,
        **MACHINE,
        script=f"""
        grep -x recording {STATE}
        if [ ! "$second" ]; then
            cd /
            {{ ls -d *; find bin/* ! -name kernel; }} | cpio -o -H newc >/tmp/initrd
            kexec /bin/kernel /tmp/initrd "$(cat /proc/cmdline) second=yes"
        fi
        echo stop >{STATE}""",
    )
    assert "kexec_core: Starting new kernel" in guest.console
    assert "second=yes" in guest.dmesg
    assert read_facts(guest)["ended"] == "manual"
    assert get_cpu_time(guest, "memblock_free_all") > 0
    assert not read_report(target.get_perf(), guest.data).get("before_ns")
    assert {s.cpu for s in get_cpu_samples(guest)} == {0, 1}


def test_reboot(boot):
    previous = "/sys/kernel/debug/perf_boot.previous"
    guest = boot(
        f"{MANUAL},keep=boot",
        **MACHINE,
        cmdline="reserve_mem=16M:64M:boot end=poweroff",
        qemu=["-action", "reboot=reset"],
        script=f"""
        grep -x recording {STATE}
        [ -e {previous} ] || {{ echo leaving >{MARK}; reboot -f; }}
        cp {previous} perf.data""",
    )
    assert "reboot: Restarting system" in guest.console
    assert read_facts(guest)["ended"] == "reset"
    assert get_spans(guest, "mark", "leaving")
