# SPDX-License-Identifier: GPL-2.0
"""What hardware, firmware and hypervisors do, and QEMU does only when told to."""

import gzip
import random
import re

import pytest

from harness import DATA
from harness.perf_data import read_report
from harness.profiles import (
    MS,
    STATE,
    UNSAMPLED,
    assert_close,
    build_program,
    get_cpu_samples,
    get_cpu_time,
    get_injected_duration,
    get_spans,
    read_facts,
)

KEEP = dict(flag="perf=boot,keep=boot,stop=manual", cmdline="reserve_mem=8M:64M:boot")


def get_sampled_time(guest, function):
    return get_cpu_time(guest, lambda s: function in s.chain and s.symbol != UNSAMPLED)


@pytest.mark.arch("x86_64", "arm64")
@pytest.mark.parametrize("stall_us", [100_000, 3100, 370])
def test_time_without_cycles_goes_to_no_neighbour(target, boot, stall_us):
    guest = boot(cmdline=f"pmu.on={int(target.arch == 'x86_64')} pmu.stall_us={stall_us}")
    assert read_facts(guest)["cycles_hz"]
    for function in "work_without_cycles", "work_with_cycles":
        expected = get_injected_duration(guest, function)
        assert_close(get_cpu_time(guest, function), expected, percent=10)


@pytest.mark.arch("x86_64")
@pytest.mark.parametrize("speed", [6, 1])
def test_times_do_not_depend_on_the_clock_speed(boot, speed):
    guest = boot(cmdline=f"pmu.on=1 pmu.speed={speed}")
    # A slowdown is noticed within the standby period of 4 ms, which is shown as unsampled.
    assert_close(get_sampled_time(guest, "pmu_disturb"), 50 * MS, ms=5)
    assert sum("pmu_disturb" in sample.chain for sample in get_cpu_samples(guest)) < 56


@pytest.mark.arch("x86_64")
def test_slow_interrupts_leave_the_sample_rate_of_later_users(boot):
    script = "cat /proc/sys/kernel/perf_event_max_sample_rate"
    guest = boot(cmdline="pmu.on=1 pmu.slow=1 burn.late=300", script=script)
    assert read_facts(guest)["cycles_hz"]
    assert guest.output == boot("", script=script).output


@pytest.mark.arch("x86_64")
def test_reason_for_no_early_nmi_is_in_the_profile(perf, boot):
    guest = boot(cmdline="noapic")
    reason = re.search(r"checkpoints sample the early boot: (.*)", guest.dmesg)[1]
    assert read_report(perf, guest.data)["trust"]["no_nmi"] == reason
    assert f"no early NMI: {reason}" in perf("boot", "report", guest.data).stdout


@pytest.mark.arch("x86_64")
def test_keep_flushes_each_record(target, boot):
    """QEMU has no caches to lose, so count the flushes."""
    target.require_tree_macro("HAS_RESERVE_MEM")
    guest = boot(
        "perf=boot,keep=boot,calls=clflush_cache_range", cmdline="reserve_mem=64M:64M:boot"
    )
    first = get_spans(guest, "initcall")[0].time
    later = [sample.event for sample in guest.samples if sample.time > first]
    flush_count = later.count("calls")
    task_records = sum(later.count(event) for event in ("boot:begin", "boot:end", "wait-time"))
    assert flush_count >= task_records > 500


def test_keep_makes_a_panic_a_warm_reset(target, boot):
    target.require_tree_macro("HAS_RESERVE_MEM")
    script = "cat /sys/kernel/reboot/mode /proc/sys/kernel/panic"
    guest = boot(**KEEP, script=script, default_panic=True)
    assert guest.output.split() == ["warm", "10"]

    explicit = f"{KEEP['cmdline']} reboot=t,cold panic=0"
    assert boot(KEEP["flag"], cmdline=explicit, script=script).output.split() == ["cold", "0"]


@pytest.mark.arch("x86_64")
def test_keep_suspends_the_erasure_of_memory(target, boot):
    target.require_tree_macro("HAS_RESERVE_MEM")
    script = f"echo '<4>inject: stopping' >/dev/kmsg; echo stop >{STATE}; dmesg"
    cmdline = f"{KEEP['cmdline']} erasure.on=1"
    guest = boot(KEEP["flag"], cmdline=cmdline, script=script, uefi=True, parallel=True)
    events = re.findall(r"inject: (erasure is \d|stopping)", guest.output)
    assert events == ["erasure is 0", "stopping", "erasure is 1"]


def test_lockdown_logs_nothing_for_a_read(boot):
    guest = boot(cmdline="lockdown=integrity", script=f"cat {DATA} >/dev/null")
    assert guest.samples and "restricted" not in guest.dmesg


def test_module_span_includes_its_decompression(target, perf, boot, tmp_path):
    target.require_tree_macro("HOOKED_READING_AND_DECOMPRESSING_MODULES")
    padding = bytes(random.Random(1).choices(range(16), k=1 << 20))
    module = tmp_path / "padded.ko.gz"
    module.write_bytes(gzip.compress(target.get_module("burn_first").read_bytes() + padding))
    guest = boot(
        "perf=boot,stop=manual",
        files=[build_program(target, "load"), module],
        script=f"load /bin/{module.name}; echo stop >{STATE}",
    )
    (span,) = get_spans(guest, "module", "burn_first")
    assert get_cpu_time(guest, "module_decompress") > 5 * MS
    assert_close(span.period, int(guest.output), ms=1)
    assert "burn_first" in [span["name"] for span in read_report(perf, guest.data)["spans"]]


@pytest.mark.debug_kernel
def test_deferred_init_of_the_logs_is_charged_to_the_profiler(target, boot):
    target.require_tree_macro("HAS_MARK_NOINIT")
    small, large = (
        boot(f"perf=boot,size={size}", config="debug", mem="8G") for size in ("1M", "1G")
    )
    own_time = get_cpu_time(large, "init_perf_boot_log_pages")
    assert own_time > 5 * MS
    assert get_cpu_time(large, "memblock_free_all") < (
        get_cpu_time(small, "memblock_free_all") + own_time / 2
    )


def test_stop_for_an_oom_enters_no_file_system(boot):
    guest = boot("perf=boot,stop=manual", cmdline="oom.nofs=1")
    assert read_facts(guest)["ended"] == "memory"
    assert re.search(r"inject: 0 of [1-9]\d* allocations could enter", guest.dmesg)
