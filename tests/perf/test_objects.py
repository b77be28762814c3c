# SPDX-License-Identifier: GPL-2.0
"""A row names the method, file, socket, interrupt, console or script that a user can change."""

import json
import re
import struct
from collections import Counter

import pytest

from harness import run_command
from harness.objects import boot_until_mark, read_first_screen, read_row
from harness.perf_data import read_report
from harness.profiles import MS, assert_close, get_cpu_samples, get_injected_duration
from harness.shell import run_shell
from harness.workloads import run_workloads

x86 = pytest.mark.arch("x86_64")

SSDT = r"""
DefinitionBlock ("", "SSDT", 2, "CASES", "SLOW", 1) {
    Device (\_SB.DOCK) {
        Name (_HID, "CASE0001")
        Method (POLL) { For (Local0 = 0, Local0 < %d, Local0++) { %s } }
        Method (_INI) { POLL () }
    }
}"""
COUNT_LOOP = "i=0; while [ $i -lt 20000 ]; do i=$((i + 1)); done"
METHOD = r"\_SB.DOCK._INI"


def boot_with_method(boot, directory, count, statement):
    run_shell("install_packages acpica-tools")
    (directory / "table.asl").write_text(SSDT % (count, statement))
    run_command("iasl", directory / "table.asl")
    return boot(qemu=["-acpitable", f"file={directory}/table.aml"])


@x86
@pytest.mark.parametrize(
    "count, statement, kind",
    [(30, "Sleep (100)", "sleep"), (1200, "Stall (100)", "spin"), (20000, "Local1 = 1", "work")],
)
def test_acpi_method(perf, boot, tmp_path, count, statement, kind):
    guest = boot_with_method(boot, tmp_path, count, statement)
    row, text = read_row(perf, guest, "acpi-method")
    assert (row["object"]["name"], row["kind"]) == (METHOD, kind) and METHOD in text
    assert "failed" not in text

    (sample,) = [s for s in guest.samples if s.event == "boot:object" and METHOD in s.text]
    rows = read_report(perf, guest.data)["critical_path"]
    in_method = sum(other["ns"] for other in rows if other["function"] == row["function"])
    assert sample.period > 100 * MS and in_method > 0.5 * sample.period
    if kind == "sleep":
        assert_close(row["ns"], 3080 * MS, percent=10)


@x86
def test_object_is_in_the_diff_the_timeline_and_stock_perf(target, perf, boot, tmp_path):
    guest = boot_with_method(boot, tmp_path, 30, "Sleep (100)")
    changes = json.loads(perf("boot", "diff", "--json", boot().data, guest.data).stdout)
    top = changes["functions"][0]
    assert (top["name"], top["verdict"]) == (f"method {METHOD}", "slower")

    trace = perf("boot", "timeline", "--format=trace", "-o", "-", "-i", guest.data).stdout
    assert json.dumps(f"method {METHOD}") in trace

    script = target.get_perf("debian")("script", "-G", "-i", guest.data)
    assert f"class=acpi-method name={METHOD} " in script.stdout
    assert "arning" not in script.stderr


@x86
def test_cpu_that_never_answers(perf, boot, tmp_path):
    """A second MADT lists an APIC id that the machine lacks."""
    body = struct.pack("<II", 0xFEE00000, 1)
    body += b"".join(struct.pack("<BBBBI", 0, 8, cpu, cpu, 1) for cpu in (0, 1))
    body += struct.pack("<BBBBII", 1, 12, 0, 0, 0xFEC00000, 0)
    body += struct.pack("<BBBBIH", 2, 10, 0, 0, 2, 0)
    header = struct.pack("<4sIBB6s8sI4sI", b"APIC", 36 + len(body), 3, 0, b"CASES", b"", 1, b"", 1)
    (tmp_path / "madt").write_bytes(header + body)
    guest = boot(cmdline="acpi_apic_instance=2", qemu=["-acpitable", f"file={tmp_path}/madt"])
    assert_close(read_report(perf, guest.data)["critical_path"][0]["ns"], 10_000 * MS, percent=10)
    assert "cpu1 failed to start" in perf("boot", "report", guest.data).stdout


@pytest.mark.parametrize("how", ["flock", "posix", "ofd"])
def test_file_lock(target, perf, how):
    node = f"lock {how} sleep nanosleep holder 3000 sleep nanosleep waiter 2000"
    row, text = read_row(perf, run_workloads(target, {"ready": node}), "file-lock")
    assert row["object"]["name"] == "/lock-holder"
    assert_close(row["ns"], 1000 * MS)
    assert "process holder" in text and f"requested by {row['object']['requester']}" in text


@pytest.mark.parametrize("action", ["poll", "receive"])
def test_socket_timeouts(target, perf, action):
    row, text = read_row(perf, boot_until_mark(target, f"sockets {action} 3"), "socket")
    assert row["object"]["name"].startswith("UNIX") and "3 timed out" in text
    assert_close(row["ns"], 3000 * MS, percent=5)


def test_missing_module(target, perf):
    script = """
        mkdir -p /sbin; rm -f /sbin/modprobe
        printf '#!/bin/sh\\nfor i in $(seq 500); do :; done; exit 1' >/sbin/modprobe
        chmod +x /sbin/modprobe
        sockets family 150"""
    guest = boot_until_mark(target, script)
    row, text = read_row(perf, guest, "module-request")
    assert row["object"]["name"] == "net-pf-5" and row["object"]["failures"] == 150
    assert "requested by sockets" in text
    assert_close(row["ns"], int(guest.output), percent=10)


def test_system_call_that_dominates_a_program(target, perf):
    guest = boot_until_mark(target, "sockets close 2000000")
    row, text = read_row(perf, guest, "syscall")
    assert row["function"] == "sockets" and "the system call close()" in text
    # The instruction after the call must not collect the samples of the kernel's exit code.
    samples = [sample for sample in get_cpu_samples(guest) if sample.comm == "sockets"]
    counts = Counter(sample.addresses[0] for sample in samples if "sockets" in sample.dsos[0])
    assert max(counts.values(), default=0) < 0.12 * len(samples)
    assert_close(row["ns"], int(guest.output), percent=10)


def test_socket_path_and_peer(target, perf):
    row, text = read_row(perf, boot_until_mark(target, "sockets unanswered 2"), "socket")
    assert row["object"]["name"] == "UNIX /silent.sock"
    assert "2 timed out; for silent-server" in text
    assert_close(row["ns"], 2000 * MS, percent=5)


def test_waiter_names_its_pipe(target, perf):
    """The writer is no child of the script, which its exit would wake directly."""
    writer = "(exec >/queue; usleep 9000; exec sockets close 1000000)"
    script = f"mkfifo /queue; ({writer} &); cat /queue"
    guest = boot_until_mark(target, script)
    top = read_report(perf, guest.data)["critical_path"][0]
    assert top["waited_on"] == "pipe /queue"
    assert "cat waited for it on pipe /queue" in read_first_screen(perf, guest)


@x86
def test_interrupt_storm(target, perf):
    """The edu device asserts the line that it shares with a virtio device, until it is reset."""

    def hash_file(action):
        return boot_until_mark(
            target,
            f"head -c 6m /dev/zero >/input; raise_irq {action} 0000:00:06.0 sha256sum /input",
            programs=["raise_irq"],
            cmdline="noirqdebug",
            qemu=["-device", "virtio-serial-pci,addr=2,vectors=0", "-device", "edu,addr=6"],
        )

    calm, stormy = hash_file("no"), hash_file("yes")
    row, text = read_row(perf, stormy, "interrupt")
    (calm_ns, _), (stormy_ns, count) = (map(int, g.output.split()[-2:]) for g in (calm, stormy))
    assert_close(row["ns"], stormy_ns - calm_ns, percent=10)
    assert row["object"]["name"].startswith("22 virtio") and count > 100_000
    assert row["object"]["count"] == pytest.approx(count, rel=0.02)
    assert "a second; no handler claimed them; in vp_interrupt" in text

    def get_program_time(guest):
        rows = read_report(perf, guest.data)["critical_path"]
        return sum(row["ns"] for row in rows if row["function"] == "sha256sum")

    assert_close(get_program_time(stormy), get_program_time(calm), percent=10)
    assert stormy.data.stat().st_size < calm.data.stat().st_size + 100_000


# After a softirq of 2 ms, 6.1 leaves the timers to ksoftirqd, which never gets the CPU.
LONG_SOFTIRQ = pytest.mark.series("6.12", "7.3")


@pytest.mark.parametrize(
    "option, object_class, name",
    [
        ("high_resolution=300", "timer-callback", "slow_hrtimer_callback"),
        ("high_resolution=4000", "timer-callback", "slow_hrtimer_callback"),
        ("wheel=600", "timer-callback", "slow_timer_callback"),
        pytest.param("wheel=2500", "timer-callback", "slow_timer_callback", marks=LONG_SOFTIRQ),
        pytest.param("tasklet=10500", "softirq", "slow_tasklet", marks=LONG_SOFTIRQ),
    ],
)
def test_callback_is_not_charged_to_the_interrupted_task(perf, boot, option, object_class, name):
    # A worker that preempts at each call would put every call at the end of a run.
    guest = boot(cmdline=f"handlers.{option} initcall_blacklist=trace_eval_init")
    row, _ = read_row(perf, guest, object_class)
    assert (row["object"]["name"], row["kind"]) == (name, "work")
    assert_close(row["ns"], get_injected_duration(guest, "callbacks"), percent=10)


@pytest.mark.parametrize("byte_us", [87, 4])
def test_who_printed_how_much(perf, boot, byte_us):
    guest = boot(cmdline=f"uart.byte_us={byte_us} loglevel=7", quiet=False)
    rows = read_report(perf, guest.data)["critical_path"]
    (row,) = [row for row in rows if row["function"] == "console uart0"]
    assert row["kind"] == "spin" and row["advice"] == "boot with quiet"
    assert_close(row["ns"], get_injected_duration(guest, "console"))

    parts = {part["name"]: part for part in row["object"]["parts"]}
    for name, size in ("print_before_console", 6000), ("print_after_console", 3000):
        assert parts[name]["bytes"] == size
        assert_close(parts[name]["ns"], size * byte_us * 1000, ms=0.2)
    assert "5.9 KiB from print_before_console" in read_first_screen(perf, guest)


@x86
def test_dead_early_console_is_one_row(perf, boot):
    qemu = [
        "-chardev",
        "null,id=sink",
        "-device",
        "isa-debugcon,iobase=0x2fd,readback=0,chardev=sink",
    ]
    plain, dead = (
        boot(cmdline=f"loglevel=6 {extra}", quiet=False, qemu=qemu)
        for extra in ("", "earlyprintk=ttyS1")
    )
    row, _ = read_row(perf, dead, "console")
    totals = [read_report(perf, guest.data)["total_ns"] for guest in (plain, dead)]
    assert row["object"]["name"].startswith("earlyser")
    assert row["advice"] == "drop earlyprintk= and earlycon"
    assert_close(row["ns"], totals[1] - totals[0], percent=10)


@x86
def test_early_messages_do_not_fill_the_early_buffer(perf, boot):
    guest = boot(cmdline="earlyprintk=ttyS0 memblock=debug loglevel=8", quiet=False, mem="16G")
    assert guest.dmesg.split("Memory: ")[0].count("\n") > 200
    assert read_report(perf, guest.data)["trust"]["lost"] == []


HOOK = """
    mkdir -p /scripts/local-premount
    printf '#!/bin/sh\\nfor i in $(seq 30); do findfs UUID=0 || sleep 1; done 2>/dev/null' \\
        >/scripts/local-premount/resume
    chmod +x /scripts/local-premount/resume
"""


@pytest.mark.parametrize("interpreter", ["", "sh -e", "busybox ash"])
def test_script_that_polls_in_vain(target, perf, interpreter):
    guest = boot_until_mark(target, f"{HOOK}{interpreter} /scripts/local-premount/resume SECRET")
    row, text = read_row(perf, guest, "script")
    assert (row["kind"], row["object"]["name"]) == ("sleep", "/scripts/local-premount/resume")
    assert row["polling"]["sleeps"] == 30 and row["polling"]["inferred_object"] is None
    assert "30 sleeps of" in text and b"SECRET" not in guest.data.read_bytes()
    assert_close(row["ns"], 30_000 * MS)


def test_script_replaces_its_interpreter(target, perf):
    script = f"""
        echo '{COUNT_LOOP}' >/count.sh
        echo : >/SECRET; chmod +x /SECRET
        sh -c /SECRET-command 2>/dev/null || cat /SECRET
        /bin/ash /count.sh"""
    guest = boot_until_mark(target, script)
    row, _ = read_row(perf, guest, "script")
    assert (row["function"], row["kind"], row["process"]) == ("count.sh", "work", True)
    assert b"SECRET" not in guest.data.read_bytes()
    ends = [
        read_report(perf, guest.data, "--until", name)["total_ns"] for name in ("ash", "count.sh")
    ]
    assert ends[0] == ends[1]


@pytest.mark.parametrize(
    "cmdline, script, name",
    [
        ("", "until [ -c /dev/late-device ]; do usleep 100000; done", "script /script"),
        ("late_device.poll=100", "", "late_device_init"),
    ],
)
def test_polling_for_a_late_device(target, perf, cmdline, script, name):
    guest = boot_until_mark(target, script, cmdline=f"late_device.delay=3000 {cmdline}")
    top = read_report(perf, guest.data)["critical_path"][0]
    polling = top["polling"]
    assert (top["kind"], top["function"]) == ("sleep", name) and 27 <= polling["sleeps"] <= 31
    assert polling["inferred_object"] == {"class": "device", "name": "late-device"}
    assert polling["inferred_cause"] == "scan_for_late_device"
    assert "inferred: it polled for late-device" in read_first_screen(perf, guest)
    assert_close(top["ns"], 3000 * MS, percent=10)


def test_deferred_probes(perf, boot):
    guest = boot(cmdline="late_device.orphan=200 slow_probe.defer=5")
    text = read_first_screen(perf, guest)
    assert "deferred: regulator vcc-absent is missing; never bound" in text
    assert re.search(r"orphan.0, \dx: regulator vcc-absent is missing; never bound", text)
    assert re.search(r"slow-link.0, \dx: bound later", text)


@x86
def test_bus_scan(perf, boot):
    qemu = []
    for slot in range(4, 16):
        qemu += ["-device", f"pci-bridge,addr={slot:x},chassis_nr={slot},id=bridge{slot},shpc=off"]
        for index in range(16):
            qemu += ["-device", f"pci-testdev,bus=bridge{slot},addr={index:x}"]
    guest = boot(qemu=qemu, script="ls /sys/bus/pci/devices | wc -l")
    row, text = read_row(perf, guest, "bus")
    assert row["object"]["name"] == "PCI 0000:00"
    assert row["object"]["count"] == int(guest.output) > 200
    assert f"found {row['object']['count']} devices" in text
