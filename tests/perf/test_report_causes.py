# SPDX-License-Identifier: GPL-2.0
"""The first screen names the true cause of a slow boot, and its time."""

import lzma
import os
import random
import re

import pytest

from harness import run_command
from harness.profiles import MS, get_cpu_time, get_injected_duration
from harness.perf_data import read_report


def read_first_screen(perf, guest):
    """The rows of the first screen, after checking what holds for all."""
    text = perf("boot", "report", "-i", guest.data).stdout
    result = read_report(perf, guest.data)
    rows = result["critical_path"]
    assert max(map(len, text.splitlines())) <= 80
    assert "(null)" not in text
    assert sum(row["ns"] for row in rows) == result["total_ns"]
    assert all(row["function"] in text for row in rows[:8])
    return rows[:8], text


def find_row(rows, function):
    """The largest row in a function, or in what it calls."""
    for row in rows:
        if function in (row["function"], *row["callers"], row["in"]["name"]):
            return row
    raise AssertionError(f"no {function} in {[r['function'] for r in rows]}")


def assert_row(row, kind, ns):
    assert (row["kind"], row["ns"]) == (kind, pytest.approx(ns, rel=0.05))


def get_sampled_time(guest, function):
    """The CPU time under a function, by perf script's account."""
    clock = guest.samples[0].event
    samples = [s for s in guest.samples if s.event == clock]
    time, last = 0, {}
    for sample in samples:
        if function in sample.chain:
            time += sample.time - last.get(sample.cpu, sample.time - sample.period)
        last[sample.cpu] = sample.time
    return time


def find_span(perf, guest, name):
    return next(s for s in read_report(perf, guest.data)["spans"] if s["name"] == name)


@pytest.mark.arch("x86_64")
def test_struct_page_init_and_buddy_hand_over(boot, perf):
    guest = boot(mem="16G")
    rows, _ = read_first_screen(perf, guest)
    expected = get_sampled_time(guest, "memmap_init_range")
    assert_row(find_row(rows[:4], "memmap_init_range"), "work", expected)

    # The reserved pages get a row of their own if they have enough samples.
    row = find_row(rows[:4], "memblock_free_all")
    total = get_sampled_time(guest, "memblock_free_all")
    freeing = get_cpu_time(guest, "__free_pages_core")
    assert row["kind"] == "work" and 0.95 * freeing <= row["ns"] <= 1.05 * total
    # The steps before it are rows of their own, though they are under a twentieth of it.
    assert find_row(rows, "memmap_init_range")["ns"] == pytest.approx(
        get_sampled_time(guest, "memmap_init_range"), abs=3 * MS
    )


@pytest.mark.arch("arm64")
def test_linear_map(boot, perf):
    guest = boot(mem="16G", cmdline="rodata=full")
    rows, _ = read_first_screen(perf, guest)
    assert_row(find_row(rows, "paging_init"), "work", get_sampled_time(guest, "paging_init"))


@pytest.mark.arch("x86_64")
@pytest.mark.series("6.12")  # the workers of a preemptible kernel hold up other things
def test_stock_boot(boot, perf):
    guest = boot(mem="8G", cpus=2)
    rows, text = read_first_screen(perf, guest)
    for function in "calibrate_APIC_clock", "calibrate_delay":
        assert_row(find_row(rows, function), "spin", get_sampled_time(guest, function))
    # How many rows a step has depends on what the compiler inlines into it.
    path = read_report(perf, guest.data)["critical_path"]
    for function in "memmap_init_range", "memblock_free_all", "swiotlb_init_remap":
        assert find_row(rows, function)["kind"] == "work"
        total = sum(row["ns"] for row in path if function in (row["function"], *row["callers"]))
        assert total == pytest.approx(get_sampled_time(guest, function), rel=0.05)

    # An initcall waits for the CPU that this worker has. With two CPUs, its job can instead be
    # queued on the other one, which QEMU does not run meanwhile.
    guest = boot()
    rows, text = read_first_screen(perf, guest)
    row = find_row(rows, "ftrace_check_work_func")
    assert_row(row, "queued", find_span(perf, guest, "ftrace_check_work_func")["cpu_ns"])
    assert row["queued_by"] == "ftrace_check_for_weak_functions"
    assert f"while initcall {row['waiter']['name']} waited" in text
    assert "dmesg says" in text


@pytest.mark.parametrize("run_id", range(2))
def test_no_thread_is_blamed_before_its_fork(boot, perf, run_id):
    guest = boot(cpus=2, parallel=True, run_id=run_id)
    tasks = perf("script", "-i", guest.data, "--ns", "--show-task-events")
    forks = {
        int(tid): int(seconds + ns)
        for seconds, ns, tid in re.findall(
            r"(\d+)\.(\d{9}): PERF_RECORD_FORK\(\d+:(\d+)\)", tasks.stdout
        )
    }
    assert len(forks) > 10
    read_first_screen(perf, guest)

    # Within a short range, a row has one thread.
    for tid in sorted(forks)[3:]:
        before = f"{forks[tid] - 2000}ns,{forks[tid] - 1000}ns"
        rows = read_report(perf, guest.data, "--time", before)["selection"]
        assert all(
            forks.get(row["tid"], 0) < forks[tid] or not row["tid"] for row in rows["critical_path"]
        )


def test_console(boot, perf):
    guest = boot(cmdline="slow_cpu.line=3", quiet=False)
    rows, _ = read_first_screen(perf, guest)
    assert_row(rows[0], "spin", get_injected_duration(guest, "console"))
    assert rows[0]["function"] == "console slow0"


@pytest.mark.debug_kernel
def test_deferred_page_init(boot, perf):
    guest = boot(config="debug", mem="16G")
    rows, _ = read_first_screen(perf, guest)
    row = find_row(rows, "deferred_init_memmap")
    assert_row(row, "work", int(re.search(r"pages initialised in (\d+)ms", guest.dmesg)[1]) * MS)
    assert row["tid"] != 1 and row["waiter"]["name"] == "late-memory-init"


@pytest.fixture(scope="session")
def xz_image(tmp_path_factory):
    directory = tmp_path_factory.mktemp("xz")
    generator = random.Random(1)
    words = [generator.randbytes(4) for _ in range(4000)]
    (directory / "blob").write_bytes(b"".join(generator.choices(words, k=2_000_000)))
    os.utime(directory / "blob", (0, 0))
    archive = run_command(
        "cpio",
        "-o",
        "-H",
        "newc",
        "--reproducible",
        cwd=directory,
        input=b"blob\n",
        text=False,
        errors=None,
    ).stdout
    image = directory / "image.xz"
    packed = lzma.compress(archive, check=lzma.CHECK_CRC32, preset=0)
    image.write_bytes(packed + bytes(-len(packed) % 4))
    return image


def test_xz_initramfs(target, boot, perf, xz_image):
    # In icount mode, a busy arm64 CPU keeps the other from running at all.
    guest = boot(initrds=[xz_image], cpus=2 if target.arch == "x86_64" else 1)
    rows, text = read_first_screen(perf, guest)
    assert rows[0] is find_row(rows, "do_populate_rootfs")
    assert rows[0]["kind"] in ("work", "queued")
    assert rows[0]["ns"] == pytest.approx(
        find_span(perf, guest, "do_populate_rootfs")["cpu_ns"], rel=0.05
    )
    assert rows[0]["queued_by"] == "populate_rootfs"
    assert "xz" in text or "lzma" in text


@pytest.mark.debug_kernel
def test_raid6_benchmark(boot, perf):
    guest = boot(config="debug", raid6=True)
    rows, _ = read_first_screen(perf, guest)
    assert_row(
        find_row(rows, "raid6_select_algo"),
        "work",
        find_span(perf, guest, "raid6_select_algo")["cpu_ns"],
    )


def test_time_out_in_an_async_probe(boot, perf):
    guest = boot(cmdline="slow_probe.timeout=1000")
    rows, _ = read_first_screen(perf, guest)
    assert rows[0]["function"] == "slow_ask_firmware"
    assert rows[0]["in"] == {"kind": "probe", "name": "slow-disk", "detail": "slow-disk.0"}
    assert_row(rows[0], "sleep", get_injected_duration(guest, "timeout"))


@pytest.mark.parametrize("cpus, rwsem", [(1, 0), (2, 0), (2, 1)])
def test_lock_held_by_a_worker(boot, perf, cpus, rwsem):
    """With the owner on another CPU, the waiter spins for some of the time."""
    # On a slow CPU, the worker of tracing can outlast the lock, and is then the critical path.
    cmdline = f"slow_worker.lock=200 slow_worker.rwsem={rwsem} initcall_blacklist=trace_eval_init"
    guest = boot(cmdline=cmdline, cpus=cpus)
    rows, text = read_first_screen(perf, guest)
    row = rows[0]
    assert row["function"] == "slow_fill_table"
    assert row["queued_by"] == "slow_owner_init"
    assert row["waiter"]["name"] == "slow_waiter_init"
    # The owner may have held up its own initcall before that.
    assert row["kind"] == "work"
    assert sum(
        other["ns"] for other in rows if other["function"] == "slow_fill_table"
    ) == pytest.approx(get_injected_duration(guest, "lock"), rel=0.05)
    assert find_span(perf, guest, "slow_waiter_init")["behind"] == "slow_fill_table"
    assert "queued by slow_owner_init" in text


def test_deferred_probes(boot, perf):
    guest = boot(cmdline="slow_probe.defer=40")
    rows, text = read_first_screen(perf, guest)
    assert rows[0]["function"] == "slow_link_probe"
    assert_row(rows[0], "sleep", get_injected_duration(guest, "chain"))

    links = {
        s["detail"]: s for s in read_report(perf, guest.data)["spans"] if s["name"] == "slow-link"
    }
    assert all(s["count"] == s["deferrals"] + 1 for s in links.values())
    assert links["slow-link.3"]["deferrals"] == 0
    assert links["slow-link.0"]["deferrals"] >= 3
    total = sum(s["deferrals"] for s in links.values())
    assert f"{total} deferred probes of 3 devices" in text


@pytest.fixture
def mixed(boot):
    return boot(
        "perf=boot,waits=5ms",
        cmdline="slow_cpu.delay=90 slow_cpu.masked=80 "
        "slow_cpu.sleeps=150 slow_worker.hog=70 slow_worker.background=2000 "
        "slow_probe.early=30",
    )


def test_delay_loop(perf, mixed):
    row = find_row(read_first_screen(perf, mixed)[0], "slow_delay_init")
    assert row["function"] == "slow_reset_chip"
    assert_row(row, "spin", get_injected_duration(mixed, "delay"))


def test_interrupts_off(perf, mixed):
    row = find_row(read_first_screen(perf, mixed)[0], "slow_masked_init")
    assert_row(row, "work", get_injected_duration(mixed, "masked"))
    if "cycles" != mixed.samples[0].event:
        assert row["unsampled_ns"] > 0.9 * row["ns"]


def test_short_sleeps_are_not_work(perf, mixed):
    rows = {
        row["kind"]: row
        for row in read_first_screen(perf, mixed)[0]
        if row["function"] == "slow_sleeps_init"
    }
    assert_row(rows["sleep"], "sleep", get_injected_duration(mixed, "sleeps"))
    assert rows["work"]["ns"] == pytest.approx(
        get_injected_duration(mixed, "before_sleeps"), abs=3 * MS
    )


def test_queued_behind_a_worker(perf, mixed):
    row = find_row(read_first_screen(perf, mixed)[0], "slow_hog_cpu")
    assert_row(row, "queued", get_injected_duration(mixed, "hog"))
    assert row["waiter"]["name"] == "slow_yield_init"


def test_what_nobody_waited_for_is_not_on_the_path(perf, mixed):
    result = read_report(perf, mixed.data)
    for name in "slow_ask_firmware", "slow_housekeeping":
        assert sum(row["ns"] for row in result["critical_path"] if row["function"] == name) < MS
    probe = find_span(perf, mixed, "slow-disk")
    assert not probe["waited_for"]
    assert probe["function"] == "slow_ask_firmware"
    assert "probe slow-disk" in read_first_screen(perf, mixed)[1].split("not wait")[1]
