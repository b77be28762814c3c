# SPDX-License-Identifier: GPL-2.0
"""Slow boots that need Debian's config: disks, IP, cgroups, the firmware loader and self-tests."""

import pytest

from harness import run_command
from harness.distribution import (
    CONFIG,
    EXT4,
    MARKS,
    NO_TESTS,
    attach_disk,
    boot_with_modules,
    make_ext4,
    write_random_files,
)
from harness.objects import read_first_screen, read_row
from harness.perf_data import read_report
from harness.profiles import MS, NOW, assert_close, read_facts
from harness.shell import run_shell

pytestmark = MARKS

CGROUPS = """
    mkdir /groups; mount -t cgroup2 none /groups
    echo +cpu +memory >/groups/cgroup.subtree_control; mkdir -p /groups/slow/inner
"""


def test_name_server_timeouts(target, perf):
    guest = boot_with_modules(target, [], "ifconfig lo up; sockets query 2")
    row, text = read_row(perf, guest, "socket")
    assert row["object"]["name"] == "UDP port 53" and "2 timed out" in text
    assert_close(row["ns"], 10_000 * MS)


def test_missing_firmware(target, perf):
    script = """
        echo 1 >/proc/sys/kernel/firmware_config/force_sysfs_fallback
        printf vendor/absent.bin >/sys/module/firmware/parameters/request || :"""
    row, text = read_row(perf, boot_with_modules(target, [], script), "firmware")
    assert row["object"]["name"] == "vendor/absent.bin" and "1 failed" in text
    assert_close(row["ns"], 60_000 * MS, percent=10)


def test_cpu_quota(target, perf):
    script = """
        echo 10000 100000 >/groups/slow/cpu.max
        sh -c 'echo $$ >/groups/slow/inner/cgroup.procs; exec sockets close 1000000'"""
    guest = boot_with_modules(target, [], CGROUPS + script)
    row, _ = read_row(perf, guest, "cgroup")
    assert (row["object"]["name"], row["kind"]) == ("/slow", "queued")
    assert_close(row["ns"], 0.9 * int(guest.output), percent=10)


def test_memory_high(target, perf):
    script = f"""
        echo 4M >/groups/slow/memory.high; cat {NOW}
        sh -c 'echo $$ >/groups/slow/inner/cgroup.procs; dd if=/dev/zero of=/big bs=64k count=80' \\
            2>/dev/null
        cat {NOW}"""
    guest = boot_with_modules(target, [], CGROUPS + script)
    row, _ = read_row(perf, guest, "memory-high")
    start, end = map(int, guest.output.split())
    assert (row["object"]["name"], row["kind"]) == ("/slow", "sleep")
    assert_close(row["ns"], end - start, percent=10)


def test_one_slow_disk_of_two(target, perf, tmp_path):
    sizes = {f"small-{index}": 8192 for index in range(400)}
    fast, slow = (make_ext4(tmp_path, name, sizes) for name in ("fast", "slow"))
    script = """
        for disk in vda vdb; do
            mkdir /$disk; mount -o ro /dev/$disk /$disk; cat /$disk/small-* >/dev/null
        done
        awk '{ print $1, $3 * 512, $10 }' /sys/block/vdb/stat"""
    qemu = attach_disk(fast) + attach_disk(slow, ",throttling.iops-total=20")
    guest = boot_with_modules(target, EXT4, script, qemu=qemu, parallel=True)
    row, _ = read_row(perf, guest, "disk")
    count, size, busy_ms = map(int, guest.output.split())
    assert row["object"]["name"] == "vdb" and row["object"]["parts"][0]["name"][:7] == "/small-"
    assert row["object"]["count"] == pytest.approx(count, rel=0.1)
    assert row["object"]["bytes"] == pytest.approx(size, rel=0.1)
    assert_close(row["ns"], busy_ms * MS, percent=10)


@pytest.mark.parametrize("remaining_kib, object_class", [(14_000, "refault"), (90_000, "disk")])
def test_page_cache_thrashing(target, perf, tmp_path, remaining_kib, object_class):
    script = f"""
        mkdir /disk; mount -o ro /dev/vda /disk
        reads crowd {remaining_kib} sh -c 'for i in $(seq 2); do cat /disk/data; done >/dev/null'
        awk '{{ print $3 * 512 }}' /sys/block/vda/stat"""
    disk = make_ext4(tmp_path, "disk", {"data": 40 << 20})
    qemu = attach_disk(disk, ",throttling.bps-total=2500000")
    guest = boot_with_modules(target, EXT4, script, qemu=qemu, mem="256M", parallel=True)
    row, text = read_row(perf, guest, object_class)
    assert row["object"]["name"] == "vda" and "for /data" in text
    assert ("memory pressure" in text) == (object_class == "refault")
    if object_class == "refault":
        reread_size = int(guest.output.split()[1]) - (40 << 20)
        assert_close(row["ns"], reread_size * 400, percent=10)


def test_a_million_requests_do_not_fill_the_buffer(target, perf, tmp_path):
    qemu = ["-blockdev", "null-co,node-name=null", "-device", "virtio-blk-pci,drive=null"]
    script = "reads direct /dev/vda 1000000"
    guest = boot_with_modules(target, ["virtio_blk"], script, qemu=qemu, timeout=1800)
    assert read_facts(guest)["ended"] == "manual"
    report = read_report(perf, guest.data)
    top = report["critical_path"][0]
    assert report["trust"]["lost"] == [] and top["function"] == "disk vda"
    assert top["object"]["count"] > 100_000


def test_polling_for_a_late_disk(target, perf, tmp_path):
    (tmp_path / "stick").write_bytes(bytes(1 << 20))
    qemu = ["-drive", f"file={tmp_path}/stick,format=raw,if=none,id=stick"]
    qemu += ["-device", "qemu-xhci", "-device", "usb-storage,drive=stick"]
    script = f"cat {NOW}; until [ -b /dev/sda ]; do usleep 100000; done; cat {NOW}"
    modules = ["xhci_pci", "sd_mod", "usb_storage"]
    guest = boot_with_modules(target, modules, script, "usb-storage.delay_use=5", qemu=qemu)
    row, text = read_row(perf, guest, "script")
    start, end = map(int, guest.output.split())
    assert "inferred: it polled for sda" in text and "ms in usb_stor_scan_dwork" in text
    assert_close(row["ns"], end - start, percent=10)


def test_slow_decompression_is_one_sum(target, perf, tmp_path):
    run_shell("install_packages squashfs-tools")
    programs = ["cat", "wc", "md5sum", "crc32"]
    root = write_random_files(tmp_path / "root", dict.fromkeys(programs, 2_000_000))
    script = "mkdir /disk; mount -o ro /dev/vda /disk\n"
    script += "\n".join(f"{name} /disk/{name} >/dev/null" for name in programs)
    reports = {}
    for method in "xz", "lz4":
        run_command("mksquashfs", root, tmp_path / method, "-quiet", "-comp", method)
        modules = ["virtio_blk", "squashfs"]
        guest = boot_with_modules(target, modules, script, qemu=attach_disk(tmp_path / method))
        reports[method] = read_report(perf, guest.data)
    cause = reports["xz"]["common_causes"][0]
    assert cause["advice"] == "compress the squashfs with zstd or lz4"
    assert_close(cause["ns"], reports["xz"]["total_ns"] - reports["lz4"]["total_ns"], percent=10)


def measure_cost(perf, boot, slow, fast, flag="perf=boot"):
    """The guest that has the parameters slow, its report, and the ns that they add."""
    guests = [boot(flag, config=CONFIG, cmdline=cmdline) for cmdline in (slow, fast)]
    reports = [read_report(perf, guest.data) for guest in guests]
    return guests[0], reports[0], reports[0]["total_ns"] - reports[1]["total_ns"]


def test_memory_test(perf, boot):
    _, report, cost = measure_cost(perf, boot, f"{NO_TESTS} memtest=2", NO_TESTS)
    top = report["critical_path"][0]
    assert (top["function"], top["advice"]) == ("early_memtest", "drop memtest=")
    assert_close(top["ns"], cost, percent=10)


def test_check_for_writable_code(perf, boot):
    guest, report, cost = measure_cost(perf, boot, NO_TESTS, f"{NO_TESTS} rodata=off")
    (row,) = [row for row in report["critical_path"] if row["advice"] == "build without DEBUG_WX"]
    assert "checkwx" in row["function"] and row["function"] in read_first_screen(perf, guest)
    assert_close(row["ns"], cost, percent=10)


def test_crypto_self_tests(perf, boot):
    _, report, cost = measure_cost(perf, boot, "", NO_TESTS, "perf=boot,stop=init")
    rows = [*report["common_causes"], *report["critical_path"]]
    largest = max(row["ns"] for row in rows if row["advice"] == "boot with cryptomgr.notests")
    assert_close(largest, cost, percent=10)


def test_no_waits_from_after_the_default_stop(perf, boot):
    """The self-tests preempt process 1 between SYSTEM_RUNNING and the stop."""
    rows = read_report(perf, boot(config=CONFIG, cpus=2, mem="4G").data)["critical_path"]
    assert max(row["short_waits_ns"] for row in rows) < 5 * MS
