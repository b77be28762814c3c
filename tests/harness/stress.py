# SPDX-License-Identifier: GPL-2.0
"""Validation of profiles, and boots that fill their buffers."""

import re

from .profiles import build_program
from .perf_data import PerfData, read_report

# CPUs, and the MiB of each.
FULL_BUFFERS = [(2, 1), (2, 16), (128, 1)]

# perf's warnings on a valid profile: about lost records, and the kernel's own tracepoint formats.
BENIGN_WARNINGS = re.compile(
    r"Warning:\nProcessed \d+ samples and lost [\d.]+%!\n*|"
    r"libtraceevent: .*\n|  \[(?!boot:)\w+:\w+\] .*\n"
)


def assert_valid_profile(target, data):
    """A stock perf reads data without warnings, it is sorted, and its times add up."""
    stock = target.get_perf("stock")("script", "-i", data, "--kallsyms", data, "-F", "time")
    assert not BENIGN_WARNINGS.sub("", stock.stderr)

    times = PerfData(data).read_sample_times()
    assert times and times == sorted(times)

    result = read_report(target.get_perf(), data)
    assert sum(row["ns"] for row in result["critical_path"]) == result["total_ns"]
    return result


def fill_buffers(target, cpus, mib):
    """In icount mode: the ns to make the file, the longest stall in ns, and the bytes."""
    guest = target.boot(
        f"perf=boot,stop=manual,summary,waits=off,size={mib}M",
        cpus=cpus,
        mem="4G",
        files=[build_program(target, "fill")],
        fetch=False,
        timeout=1200,
        script=f"fill {5500 * mib}",
    )
    open_ns, stall, size = map(int, guest.output.split())
    assert size > cpus * mib << 20
    return open_ns, stall, size
