# SPDX-License-Identifier: GPL-2.0
"""The kernel parameter on a booted kernel. KUnit has the many spellings."""

import re

import pytest

from harness import DATA
from harness.profiles import (
    MS,
    STATE,
    read_all_facts,
    assert_close,
    get_cpu_samples,
    get_cpu_time,
    read_facts,
    get_log_messages,
    get_event_samples,
    read_sources,
    get_spans,
    get_injected_duration,
)


def test_as_people_type_it(boot):
    guest = boot('perf="Boot,FREQ=2kHz, size=\'1.5MiB\',Depth=3,"', cmdline="burn_before_mm=50")
    assert "rejected" not in read_facts(guest)
    assert read_facts(guest)["size"] == 1536 * 1024
    assert (
        max(len(s.chain) for s in get_cpu_samples(guest) if s.symbol != "perf_boot_unsampled") == 3
    )
    if "timer-nmi" in read_sources(guest):
        burns = sum(s.symbol == "burn_before_mm" for s in get_cpu_samples(guest))
        assert 95 <= burns <= 105
    assert read_facts(guest)["freq"] == 2000


def test_bad_option_costs_only_itself(boot):
    guest = boot("perf=boot,freq=fast,size=1T,colour=red,depth=0,waits=off")
    rejected = [value for key, value in read_all_facts(guest) if key == "rejected"]
    assert rejected == get_log_messages(guest)[:3]
    for line, words in zip(
        rejected, [("freq=fast", "20khz"), ("size=1T", "1G"), ("colour", "depth")], strict=True
    ):
        assert all(word in line for word in words)
        assert line in guest.console
    assert read_facts(guest)["freq"] == 1000
    assert {len(s.chain) for s in get_cpu_samples(guest)} <= {0, 1}
    assert not get_event_samples(guest, "wait-time")


@pytest.mark.arch("x86_64")
def test_cycles_without_a_pmu(boot):
    guest = boot("perf=boot,event=cycles,freq=10hz")
    assert "event=cycles" in read_facts(guest)["rejected"]
    assert guest.samples[0].event == "cpu-clock"


@pytest.mark.parametrize("flag", ["", "perf=record"])
def test_without_the_parameter(boot, flag):
    guest = boot(flag, script=f"cat {STATE}; test ! -e {DATA}; " f"! echo stop >{STATE}")
    assert guest.output.startswith("off\n")
    assert len(get_log_messages(guest)) == bool(flag)


@pytest.mark.arch("x86_64")
@pytest.mark.parametrize("size", ["1T", "1G"])
def test_small_machine_still_boots(boot, size):
    guest = boot(f"perf=boot,size={size}", mem="96M", cpus=2)
    assert "size=" in read_facts(guest)["rejected"]
    assert read_facts(guest)["size"] < 8 << 20
    assert get_cpu_time(guest, "start_kernel") > 0


@pytest.mark.arch("x86_64")
def test_tiny_machine_still_boots(boot):
    guest = boot("perf=boot,size=1T,size=1G", mem="64M", script=f"cat {STATE}")
    assert guest.output in ("stopped\n", "off\n")
    assert any("too much" in line or "too little" in line for line in get_log_messages(guest))


def test_buffers_are_freed_before_the_oom_killer(boot):
    guest = boot(
        "perf=boot,size=1G,stop=manual",
        mem="256M",
        script=f"""
        free=$(awk '/MemAvailable/ {{ print $2 }}' /proc/meminfo)
        mkdir /hog; mount -t tmpfs -o size=1G hog /hog
        dd if=/dev/zero of=/hog/file bs=1k count=$((free + 20000))
        rm /hog/file; cat {STATE}""",
    )
    assert guest.output.endswith("stopped\n")
    assert read_facts(guest)["ended"] == "memory"
    assert "Killed" not in guest.dmesg


def test_full_buffer_keeps_the_start_and_counts_the_rest(boot, perf):
    guest = boot("perf=boot,size=32k")
    lost = dict(value.split(",") for key, value in read_all_facts(guest) if key == "lost")
    event = guest.samples[0].event
    full = read_facts(guest)["full"]
    assert_close(get_cpu_time(guest, lambda sample: True), full, ms=3)
    assert_close(int(lost[event]) * MS, read_facts(guest)["end"] - full, percent=10)
    assert get_spans(guest, "phase")[-1].fields["name"] == "free-init"

    logged = int(re.search(r"(\d+) records lost", guest.dmesg)[1])
    assert logged >= sum(map(int, lost.values()))
    report = perf("report", "--stdio", "-i", guest.data)
    total = re.search(r"Total Lost Samples: (\d+)", report.stdout)[1]
    assert int(total) == sum(map(int, lost.values()))


def test_stop_at_a_time(boot):
    guest = boot("perf=boot,stop=1s", cmdline="waits.all=1 burn.late=1000", script=f"cat {STATE}")
    assert guest.output == "stopped\n"
    assert read_facts(guest)["ended"] == "timer"
    assert_close(read_facts(guest)["end"], 1000 * MS, percent=0, ms=0.001)
    assert guest.samples[-1].time == read_facts(guest)["end"]


def test_summary(boot):
    guest = boot("perf=boot,summary", cmdline="burn.late=300 waits.all=1")
    entries = re.findall(r"perf_boot: +([\d.]+) ms at +[\d.]+  (.*)", guest.console)
    assert len(entries) == 10
    assert entries[0][1] == "initcall burn_late, mostly in burn_late"
    assert_close(float(entries[0][0]) * MS, get_injected_duration(guest, "burn_late"))
    assert entries[1][1] == "initcall burn_then_sleep, mostly waiting"


def test_summary_on_a_panic(boot):
    guest = boot(
        "perf=boot,summary", cmdline="hang.by_panic=1", check=False, stop_on="end Kernel panic"
    )
    assert "initcall hang_in_panic, still running" in guest.console


def test_list_of_events_after_trace(boot):
    events = ["sched:sched_switch", "sched_waking", "kmem:kfree"]
    padding = ",".join(["irq:*"] * 20)
    guest = boot(f"perf=boot,trace={padding},{','.join(events)},depth=3")
    assert "rejected" not in read_facts(guest) and read_facts(guest)["depth"] == 3
    for event in "sched:sched_switch", "sched:sched_waking", "kmem:kfree":
        assert get_event_samples(guest, event)


def test_number_with_a_comma_is_rejected_whole(boot):
    facts = read_facts(boot("perf=boot,freq=10,000,depth=3"))
    assert (facts["freq"], facts["depth"]) == (1000, 3)
    assert facts["rejected"].startswith("ignoring 'freq=10,000'")
