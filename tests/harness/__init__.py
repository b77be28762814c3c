# SPDX-License-Identifier: GPL-2.0
"""What tests need to build, boot and read; tests/README.md shows how."""

from .guest import DATA, Guest
from .perf import Perf, Sample, parse_script
from .shell import REPO, run_command, run_script, run_shell
from .target import Target

__all__ = [
    "DATA",
    "Guest",
    "Perf",
    "REPO",
    "Sample",
    "Target",
    "parse_script",
    "run_command",
    "run_script",
    "run_shell",
]
