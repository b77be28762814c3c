# SPDX-License-Identifier: GPL-2.0
"""Debian with systemd and udev, whose boot the systemd unit saves."""

import re
import shutil
import struct

import pytest

from harness import run_command
from harness.debian import write_overlay
from harness.shell import run_once, run_script
from harness.profiles import (
    MS,
    STATE,
    assert_close,
    get_cpu_time,
    read_facts,
    build_program,
    get_spans,
)
from harness.perf_data import read_report

pytestmark = [pytest.mark.full, pytest.mark.arch("x86_64"), pytest.mark.series("6.12")]

SLOW_MS = 10000
MODULES = {"virtio_balloon", "lpc_ich", "mfd_core"}

UNITS = {
    # After udev, whose time depends on the host.
    "slow": f"""
        [Unit]
        After=dev-ttyS0.device
        [Service]
        Type=oneshot
        ExecStart=/bin/slow-job sleep {SLOW_MS}"""
}

RESULTS = f"""
    sleep 1
    systemctl is-active multi-user.target
    systemctl is-system-running --wait >system || systemctl --failed
    while systemctl -q is-active perf-boot-save; do sleep 1; done
    systemctl show perf-boot-save >unit
    systemctl show >manager
    systemd-analyze time >analyze
    journalctl -q -p warning -u perf-boot-save >complaints
    cat {STATE} >state
    ls /var/log >logs
    cp /var/log/perf-boot/last/perf.data . || true
"""


def install_modules(target, root):
    build = target.get_build_directory("debian")
    release = (build / "include/config/kernel.release").read_text().strip()
    modules = root / "usr/lib/modules" / release
    modules.mkdir(parents=True)
    for name in (build / "modules.order").read_text().split():
        shutil.copy((build / name).with_suffix(".ko"), modules)
    run_command("/sbin/depmod", "-b", root / "usr", release)


@pytest.fixture(scope="session")
def debian(target, boot):
    directory = target.shared / "debian"
    root, disk = directory / "root", directory / "disk"

    def make_disk():
        tar = run_script("source/fetch", "debian")
        write_overlay(
            target, root, RESULTS, {"usr/bin/slow-job": build_program(target, "job")}, UNITS
        )
        install_modules(target, root)
        run_command(
            "genext2fs", "-B", 4096, "-b", 100000, "-N", 20000, "-U", "-a", tar, "-d", root, disk
        )

    run_once(directory, make_disk)
    return lambda flag, **options: boot(
        flag,
        config="debian",
        cpus=2,
        parallel=True,
        timeout=600,
        cmdline="rdinit=/none root=/dev/vda rw systemd.unit=multi-user.target",
        qemu=[
            "-drive",
            f"file={disk},format=raw,if=none,id=root,snapshot=on",
            "-device",
            "virtio-blk-pci,drive=root",
            "-device",
            "virtio-balloon-pci",
        ],
        **options,
    )


@pytest.fixture
def guest(debian):
    return debian("perf=boot,stop=manual")


def read_properties(guest, name):
    return dict(re.findall(r"(?m)^(\w+)=(.*)", guest.read_text(name)))


def test_unit_saves_the_boot_and_releases_it(guest):
    assert guest.read_text("system") == "running\n"
    assert read_properties(guest, "unit")["Result"] == "success"
    assert guest.read_text("complaints") == ""
    assert guest.read_text("state") == "released\n"


def test_boot_does_not_wait_for_the_unit(guest):
    unit, manager = read_properties(guest, "unit"), read_properties(guest, "manager")
    assert (
        int(unit["ActiveEnterTimestampMonotonic"])
        < int(manager["FinishTimestampMonotonic"])
        < int(unit["ExecMainExitTimestampMonotonic"])
    )


def test_one_profile_with_nothing_lost(guest, perf):
    phases = get_spans(guest, "phase")
    assert phases[0].time == phases[0].period
    assert phases[-1].fields["name"] == "user-space"
    assert get_cpu_time(guest, "start_kernel") > 0
    assert read_facts(guest)["ended"] == "manual"
    assert read_report(perf, guest.data)["trust"]["lost"] == []


def test_udev_loads_modules(guest):
    loaded = {load.fields["name"] for load in get_spans(guest, "module") if "udev" in load.comm}
    assert MODULES <= loaded


def test_user_space_time_agrees_with_systemd(guest, perf):
    """Ours is longer: systemd counts the loading of itself as the kernel's."""
    minutes, seconds = re.search(
        r"(?:(\d+)min )?([\d.]+)s \(userspace\)", guest.read_text("analyze")
    ).groups("0")
    phase = read_report(perf, guest.data, "--until", "boot-complete")["phases"][-1]
    assert phase["name"] == "user-space"
    assert_close(phase["ns"], (60 * int(minutes) + float(seconds)) * 1000 * MS, percent=5)


def test_firmware_and_loader_times_agree_with_systemd(debian, perf):
    # systemd-boot does not read the counter of a CPU that says it is virtual.
    guest = debian("perf=boot,stop=manual", systemd_boot=True, cpu="max,-hypervisor")
    parts = {part["name"]: part["ns"] for part in read_report(perf, guest.data)["before"]}
    print(parts, guest.read_text("analyze"))
    for name in "firmware", "loader":
        number, unit = re.search(rf"([\d.]+)(m?s) \({name}\)", guest.read_text("analyze")).groups()
        expected = float(number) * (MS if unit == "ms" else 1000 * MS)
        assert_close(parts[name], expected, percent=0, ms=1)


def test_loader_times_from_the_fpdt(boot, perf, tmp_path):
    """QEMU's firmware has no such table, so this one points at a record in reserved memory."""
    address, launch_ns, exit_ns = 0x3000_0000, 3 * MS, 10 * MS
    record = struct.pack("<HBBI5Q", 2, 48, 2, 0, 0, launch_ns - MS, launch_ns, exit_ns - 1, exit_ns)
    (tmp_path / "fbpt").write_bytes(struct.pack("<4sI", b"FBPT", 8 + len(record)) + record)
    (tmp_path / "fpdt").write_bytes(struct.pack("<HBBIQ", 0, 16, 1, 0, address))
    guest = boot(
        config="debian",
        cmdline=f"memmap=4K${address:#x}",
        files=[perf],
        script="perf boot record",
        qemu=[
            *("-acpitable", f"sig=FPDT,data={tmp_path}/fpdt"),
            *("-device", f"loader,file={tmp_path}/fbpt,addr={address},force-raw=on"),
        ],
    )
    parts = {part["name"]: part["ns"] for part in read_report(perf, guest.data)["before"]}
    assert (parts["firmware"], parts["loader"]) == (launch_ns, exit_ns - launch_ns)


def test_slow_unit_is_on_the_critical_path(guest, perf):
    rows = read_report(perf, guest.data, "--until", "boot-complete")["critical_path"]
    assert (rows[0]["thread"], rows[0]["kind"]) == ("slow-job", "sleep")
    assert_close(rows[0]["ns"], SLOW_MS * MS, percent=5)


def test_unit_does_nothing_without_the_parameter(debian):
    guest = debian("")
    unit = read_properties(guest, "unit")
    assert unit["ConditionTimestampMonotonic"] != "0"
    assert unit["ConditionResult"] == "no"
    assert guest.read_text("system") == "running\n"
    assert guest.read_text("complaints") == ""
    assert "perf-boot" not in guest.read_text("logs").split()
