# SPDX-License-Identifier: GPL-2.0
"""The faults that the tests of units plant in the appliance, and reading the report's units."""

from .debian import boot_appliance, build_appliance
from .distribution import NO_TESTS
from .perf_data import read_report
from .profiles import MARK, MS, assert_close

SWAP_UUID = "11111111-2222-3333-4444-555555555555"
SWAP_DEVICE = "dev-disk-by\\x2duuid-" + SWAP_UUID.replace("-", "\\x2d") + ".device"

# It must not disturb the boot, and must also run in one that does not end.
RESULTS_UNIT = """[Unit]
DefaultDependencies=no
After=perf-boot-save.service
[Service]
ExecStart=/init"""

RESULTS_SCRIPT = """
    PATH=/usr/bin:/usr/local/bin
    until systemctl is-active perf-boot-save | grep -qx 'inactive\\|failed'; do sleep 1; done
    journalctl --sync
    journalctl -o cat -u perf-boot-save >journal
    systemctl is-system-running >system || true
    systemctl --version >version
    cat /sys/kernel/perf_boot/state >state
    systemctl show --all -p Id -p InactiveExitTimestampMonotonic \\
        -p ActiveEnterTimestampMonotonic '*' >show
    systemd-analyze critical-chain --no-pager >critical-chain || true
    for directory in /var/log /var/lib /run; do
        if cp $directory/perf-boot/last/perf.data .; then
            realpath $directory/perf-boot/last >directory
            break
        fi
    done
    [ -e perf.data ] || perf-boot record
"""


def format_unit(case, service, unit=""):
    """A unit that runs only if the kernel's command line has the word case."""
    return f"[Unit]\nConditionKernelCommandLine={case}\n{unit}\n[Service]\n{service}"


def format_script(case, command):
    condition = f'case " $words " in *" {case} "*) ;; *) exit 0 ;; esac'
    return f"#!/bin/sh\nread -r words </proc/cmdline\n{condition}\n{command}"


EARLY = "DefaultDependencies=no\nAfter=systemd-remount-fs.service\nBefore=local-fs.target"
UNITS = {
    "results": RESULTS_UNIT,
    "clock": format_unit("clock", "Type=oneshot\nExecStart=/opt/clock"),
    "late": format_unit(
        "slow",
        "Type=notify\nNotifyAccess=all\nExecStart=/opt/late",
        "After=coldplug.service",
    ),
    "coldplug": format_unit(
        "slow",
        "Type=oneshot\nExecStart=/bin/udevadm trigger --settle --subsystem-match=net",
        "After=application.service",
    ),
    "bystander": format_unit(
        "slow", "Type=oneshot\nExecStart=/bin/sleep 50", "DefaultDependencies=no"
    ),
    "reexec": format_unit(
        "reexec",
        "Type=oneshot\nExecStart=/bin/sh -c 'sleep 1; systemctl daemon-reexec; sleep 2'",
        "After=multi-user.target",
    ),
    "client": format_unit(
        "client",
        "Type=oneshot\nExecStart=/usr/bin/python3 /opt/client.py",
        "Wants=server.socket\nAfter=server.socket application.service",
    ),
    "endless": format_unit("endless", "Type=oneshot\nExecStart=/bin/sleep infinity"),
    "read-only": format_unit(
        "read-only", "Type=oneshot\nExecStart=/bin/mount --bind -o ro /var /var", EARLY
    ),
    "volatile": format_unit(
        "volatile", "Type=oneshot\nExecStart=/bin/mount -t tmpfs log /var/log", EARLY
    ),
    "full": format_unit(
        "full-disk",
        "Type=oneshot\nExecStart=/opt/fill\nExecStart=/bin/mount -t tmpfs out /out",
        "After=application.service ssh.service",
    ),
}
TEXTS = {
    "opt/clock": "#!/bin/sh\n"
    "{ read -r line; read -r line; read -r line; } </proc/timer_list\n"
    f'echo "$line" >{MARK}',
    "opt/late": "#!/bin/sh\nsleep 5\nsystemd-notify --ready\nexec sleep infinity",
    "opt/fill": "#!/bin/sh\nmkdir -p /var/log/perf-boot\n"
    "fallocate -l $(($(stat -f -c '%f * %S' /) - 20000000)) /filler\ncat /dev/zero >/rest\nexit 0",
    "etc/systemd/system/server.socket": "[Socket]\nListenStream=/run/server",
    "etc/systemd/system/server.service": "[Service]\nExecStartPre=/opt/prepare\n"
    "ExecStart=/bin/sh -c 'exec python3 /opt/server.py'",
    "opt/prepare": format_script("slow-server", "sleep 6"),
    "opt/server.py": "import socket\nlistener = socket.socket(fileno=3)\n"
    "while True:\n    listener.accept()[0].send(b'x')",
    "opt/client.py": "import socket\nserver = socket.socket(socket.AF_UNIX)\n"
    "server.connect('/run/server')\nserver.recv(1)",
    "opt/probe": "#!/bin/sh\nsleep 4",
    "etc/udev/rules.d/70-slow.rules": 'IMPORT{cmdline}="slow"\n'
    'ENV{slow}=="1", ACTION=="change", SUBSYSTEM=="net", KERNEL!="lo", PROGRAM="/opt/probe"',
    "etc/systemd/system-generators/slow-generator": format_script("slow", "sleep 3"),
    "etc/fstab.swap": f"UUID={SWAP_UUID} none swap sw 0 0",
}
INITRD_TEXTS = {
    "scripts/local-premount/resume": format_script(
        "slow",
        "i=0\nwhile [ $((i += 1)) -le 30 ] && ! blkid -L absent; do sleep 1; done",
    ),
    "scripts/local-bottom/ORDER": "/scripts/local-bottom/fstab",
    "scripts/local-bottom/fstab": format_script(
        "swap", "cat /root/etc/fstab.swap >/root/etc/fstab"),
}


def boot_case(target, suite, cmdline, **options):
    """Boot the appliance with the faults that the words of cmdline select."""
    appliance = build_appliance(
        target, "units", RESULTS_SCRIPT, suite, units=UNITS, texts=TEXTS, initrd_texts=INITRD_TEXTS
    )
    flag = "perf=boot,stop=manual"
    cmdline = f"{NO_TESTS} systemd.mask=apparmor.service {cmdline}"
    return boot_appliance(target, appliance, flag, cmdline, cpus=2, **options)


def get_unit(report, name):
    (unit,) = [unit for unit in report["units"] if unit["name"] == name]
    return unit


def assert_planted_causes(perf, data):
    """For the case "slow"."""
    report = read_report(perf, data)
    rows = {row["function"]: row for row in report["critical_path"][:8]}
    text = " ".join(perf("boot", "report", data).stdout.split("Chain of units")[0].split())
    for script, unit, seconds in (
        ("/scripts/local-premount/resume", "/scripts/local-premount/resume", 30),
        ("/etc/systemd/system-generators/slow-generator", "systemd: generators", 3),
        ("/opt/probe", "systemd-udevd.service", 4),
        ("/opt/late", "late.service", 5),
    ):
        row = rows[f"script {script}"]
        assert_close(row["ns"], seconds * 1000 * MS, percent=10)
        assert row["unit"] == unit and script in text and unit in text
    # A periodic job that once ran in the same worker must not keep the rest of the boot late.
    assert_close(rows["script /scripts/local-premount/resume"]["savings_ns"], 30000 * MS, 5)
    assert "/net/" in rows["script /opt/probe"]["udev_device"]
    assert "probe" in [device["helper"] for device in report["udev_devices"][:2]]

    assert report["off_path_units"][0] == "bystander.service"
    assert "bystander.service" not in [row["unit"] for row in rows.values()]
    # systemd itself waits for the exec of each service.
    assert get_unit(report, "bystander.service")["path_ns"] < 100 * MS
    assert report["systemd"]["last_job_ns"] > report["total_ns"] + 20000 * MS


def assert_swap_timeout(perf, data):
    """For the case "swap"."""
    report = read_report(perf, data)
    row = report["critical_path"][0]
    assert (row["object"]["name"], row["object"]["timeouts"]) == (SWAP_DEVICE, 1)
    assert row["object"]["parts"][0]["name"] == SWAP_DEVICE.replace(".device", ".swap")
    assert_close(row["ns"], 90000 * MS, percent=1)
    assert 80000 * MS < row["savings_ns"] < row["ns"]
    text = " ".join(perf("boot", "report", data).stdout.split())
    assert f"/dev/disk/by-uuid/{SWAP_UUID} did not appear" in text
