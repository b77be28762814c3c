# SPDX-License-Identifier: GPL-2.0
"""The ARM board, whose profile arrives as a dump on its serial console."""

import hashlib
import json
import re
import socket
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import mean

from .guest import WARNING_PATTERN
from .invariants import check_invariants
from .shell import REPO, run_command, run_once, run_script
from .target import Target

FLAG = "perf=boot,stop=manual"
NS_PER_INSTRUCTION = 4


class Board:
    def __init__(self, target, config="board"):
        self.perf, self.shared = target.get_perf(), target.shared
        arm = Target(target.series, "arm", target.shared)
        self.kernel, self.vmlinux = arm.build_image(config), arm.get_vmlinux(config)
        self.target, self.config = arm, config

    def build_card(self, overlay=None):
        directory = self.shared / f"card-{hashlib.sha1(str(overlay).encode()).hexdigest()[:8]}"
        overlays = [overlay] if overlay else []
        return run_once(directory, lambda: run_script("build-board", directory / "sd", *overlays))

    def boot(self, cmdline, overlay=None, qemu=(), check=True):
        """Return the path of the console's log."""
        arguments = self.kernel, self.build_card(overlay)
        key = repr((arguments, cmdline, qemu)).encode()
        log = self.shared / f"board-{hashlib.sha1(key).hexdigest()[:12]}/console"

        def run_job():
            run_script("boot-board", *arguments, log, cmdline, *qemu)
            if "@pb<" in log.read_text(errors="replace") and self.config == "board":
                check_invariants(self.perf, log, has_births=False)

        run_once(log.parent, run_job)
        text = log.read_text(errors="replace")
        assert not check or ("tainted: 0" in text and not WARNING_PATTERN.search(text)), log
        return log

    def measure_mean_uptime(self, cmdline):
        """The card's driver sleeps until a tick of 10 ms. Six terminals less shift it by 2 ms."""
        shifts = ["", *(f" pty.legacy_count={count}" for count in (250, 244, 238, 232))]
        return mean(read_uptime(self.boot(cmdline + shift)) for shift in shifts)

    def find_address(self, name):
        symbols = run_command("readelf", "-sW", self.vmlinux).stdout
        # The low bit marks Thumb code.
        return int(re.search(rf"(?m): (\w+) .* {name}$", symbols)[1], 16) & ~1

    def measure_time_until(self, function, cmdline):
        """The ns from reset to a function of the kernel, by QEMU's count of instructions.

        That is only the time of the guest if it never idles, as with "nohlt".
        """
        # The path of a socket must be short.
        temporary = tempfile.TemporaryDirectory()
        directory = Path(temporary.name)
        debugger, monitor = directory / "gdb", directory / "qmp"
        command = [REPO / "scripts/boot-board", self.kernel, self.build_card(), directory / "log"]
        options = ["-S", "-gdb", f"unix:{debugger},server=on,wait=off"]
        options += ["-qmp", f"unix:{monitor},server=on,wait=off"]
        with temporary, subprocess.Popen([*command, cmdline, *options], stderr=subprocess.DEVNULL):
            with connect_socket(monitor) as qmp, connect_socket(debugger) as gdb:
                for packet in f"Z1,{self.find_address(function):x},2", "c":
                    gdb.sendall(f"${packet}#{sum(packet.encode()) % 256:02x}".encode())
                    read_until(gdb, b"$OK#" if packet != "c" else b"$T05")
                    gdb.sendall(b"+")
                for name in "qmp_capabilities", "query-replay", "quit":
                    qmp.sendall(json.dumps({"execute": name}).encode())
                replies = read_until(qmp, b"SHUTDOWN")
        return int(re.search(rb'"icount": (\d+)', replies)[1]) * NS_PER_INSTRUCTION


def connect_socket(path):
    connection = socket.socket(socket.AF_UNIX)
    connection.settimeout(240)
    for _ in range(600):
        if not connection.connect_ex(str(path)):
            return connection
        time.sleep(0.1)
    raise AssertionError(f"QEMU has not opened {path}")


def read_until(connection, text):
    received = b""
    while text not in received:
        chunk = connection.recv(4096)
        assert chunk, f"QEMU has closed its socket after {received}"
        received += chunk
    return received


def read_uptime(log):
    """In ns, by the board's own clock, just after the application's mark."""
    return int(re.search(r"monotonic: (\d+)", log.read_text(errors="replace"))[1])
