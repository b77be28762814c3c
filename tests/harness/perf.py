# SPDX-License-Identifier: GPL-2.0
"""Running perf on the host, and parsing "perf script"."""

import os
import re
from dataclasses import dataclass, field

from .shell import run_command

SCRIPT_OPTIONS = [
    "--ns",
    "--no-inline",
    "--max-stack",
    "1024",
    "-F",
    "+pid,+period,+ip,+sym,+dso,-symoff",
]

HEAD = re.compile(
    r"\s*(.*?)\s+(-?\d+)/(-?\d+)\s+(?:\[(\d+)\]\s+)?" r"(\d+)\.(\d{9}):\s+(\d+)\s+(\S+):(?: (.*))?"
)
FRAME = re.compile(r"\s*([0-9a-f]+) (.*) \((.*)\)")
TRAILING_FRAME = re.compile(r"(?:^|\s)([0-9a-f]+) (\S+) \((\S*)\)$")


@dataclass
class Sample:
    comm: str
    pid: int
    tid: int
    cpu: int
    time: int  # ns
    period: int
    event: str
    text: str  # what a tracepoint prints
    chain: list = field(default_factory=list)  # names, innermost first
    addresses: list = field(default_factory=list)
    dsos: list = field(default_factory=list)

    @property
    def symbol(self):
        return self.chain[0] if self.chain else None

    @property
    def fields(self):
        """The key=value pairs of text, decimal numbers as int."""
        pairs = re.findall(r"(\w+)=(.*?)(?= \w+=|$)", self.text)
        return {key: int(value) if re.fullmatch(r"-?\d+", value) else value for key, value in pairs}

    def add_frame(self, match):
        self.addresses.append(int(match[1], 16))
        self.chain.append(match[2])
        self.dsos.append(match[3])


def parse_script(text):
    """Parse what "perf script" prints with SCRIPT_OPTIONS."""
    samples = []
    for line in filter(str.strip, text.splitlines()):
        if line.startswith("\t") and (frame := FRAME.fullmatch(line)):
            samples[-1].add_frame(frame)
            continue
        head = HEAD.fullmatch(line)
        assert head, f"not a line of perf script: {line!r}"
        comm, pid, tid, cpu, seconds, ns, period, event, rest = head.groups("")
        sample = Sample(
            comm,
            int(pid),
            int(tid),
            int(cpu or -1),
            int(seconds + ns),
            int(period),
            event,
            rest.strip(),
        )
        if frame := TRAILING_FRAME.search(sample.text):
            sample.add_frame(frame)
            sample.text = sample.text[: frame.start()].strip()
        samples.append(sample)
    return samples


class Perf:
    """A perf binary. It serves as a path too."""

    def __init__(self, path, home):
        self.path, self.home = path, home

    def __fspath__(self):
        return str(self.path)

    __str__ = __fspath__

    def __call__(self, *arguments, **options):
        # The user's configuration and build-id cache must not decide a test.
        env = {
            **os.environ,
            "HOME": str(self.home),
            "DEBUGINFOD_URLS": "",
            "PERF_CONFIG": os.devnull,
            **options.pop("env", {}),
        }
        return run_command(self.path, *arguments, env=env, **options)

    def read_samples(self, data, *arguments):
        result = self("script", "-i", data, *SCRIPT_OPTIONS, *arguments)
        return parse_script(result.stdout)
