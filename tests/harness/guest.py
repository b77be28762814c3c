# SPDX-License-Identifier: GPL-2.0
"""The output files of one boot."""

import re
from functools import cached_property

DATA = "/sys/kernel/debug/perf_boot.data"

WARNING_PATTERN = re.compile(
    r"WARNING:|BUG:|\bOops\b|Kernel panic|Call [Tt]race:|UBSAN:|"
    r"NMI received for unknown reason|Unexpected interrupt|"
    r"INFO: .*(stall|blocked for|non-static key)|"
    r"initcall .* returned with (preemption|disabled)"
)


class Guest:
    def __init__(self, target, config, directory):
        self.target, self.config, self.dir = target, config, directory
        self.data = directory / "perf.data"
        self.console = self._read_optional_text("console")
        self.output = self._read_optional_text("output")
        self.raw_dmesg = self._read_optional_text("dmesg")
        self.dmesg = re.sub(r"(?m)^<\d+>", "", self.raw_dmesg)
        status = self._read_optional_text("status")
        self.status = int(status) if status else None

    def _read_optional_text(self, name):
        return self.read_text(name) if (self.dir / name).exists() else ""

    def read_text(self, name):
        """A file that the script left in its directory."""
        return (self.dir / name).read_text(errors="replace")

    @property
    def vmlinux(self):
        return self.target.get_vmlinux(self.config)

    @cached_property
    def samples(self):
        """Those of all events in perf.data, as the patched perf sees them."""
        return self.target.get_perf().read_samples(self.data)

    @property
    def warnings(self):
        """Lines that no healthy boot has."""
        lines = dict.fromkeys((self.dmesg + self.console).splitlines())
        return [line for line in lines if WARNING_PATTERN.search(line)]

    def find_new_warnings(self, baseline):
        """Messages of warning level or worse that the other boot lacks."""

        def index_warnings(guest):
            lines = re.findall(r"(?m)^<(\d+)>(?:\[.*?\] )?(.*)", guest.raw_dmesg)
            return {
                re.sub(r"\b(0x)?[0-9a-f]*\d[0-9a-f]*", "N", line): line
                for priority, line in lines
                if int(priority) & 7 <= 4
            }

        known = index_warnings(baseline)
        return [line for shape, line in index_warnings(self).items() if shape not in known]
