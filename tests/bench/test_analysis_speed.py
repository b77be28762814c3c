# SPDX-License-Identifier: GPL-2.0
"""Time and memory of each perf boot command beside perf report, on large files.

A large file is a real boot whose initcalls, with their waits and spans, come
again and again, and whose samples there are split as at a higher rate. The parts
of a sample have its call chain, or else alternate between it and the previous one.
"""

import os
import struct
import subprocess

import pytest

from harness import run_shell
from harness.profiles import read_facts
from harness.perf_data import PerfData

SPLIT = 50
PERIOD = 48  # in a sample: after the time and the CPU


def select_repeatable(pairs, start, end, alternate):
    """The records of a range that can come again, with their times."""
    inside = [(s, r) for s, r in pairs if start < s.time < end and s.event != "boot:object"]
    ids = [s.fields["id"] for s, _ in inside if s.event.startswith("boot:")]
    once = {i for i in ids if ids.count(i) == 1}
    previous = {}

    for sample, record in inside:
        if sample.event == pairs[0][0].event:
            part = sample.period // SPLIT
            sources = record, previous.get((sample.tid, sample.cpu), record)
            if alternate:
                previous[sample.tid, sample.cpu] = record
            parts = [r[:PERIOD] + struct.pack("<Q", part) + r[PERIOD + 8 :] for r in sources]
            for i in range(SPLIT):
                yield max(sample.time - i * part, start), parts[i % 2]
        elif not sample.event.startswith("boot:") or not (
            sample.fields["id"] in once or "phase" in sample.text
        ):
            yield sample.time, record


def set_record_time(record, ns):
    return record[: PerfData.TIME] + struct.pack("<Q", ns) + record[PerfData.TIME + 8 :]


def enlarge_profile(guest, path, samples, alternate):
    """Append rounds of the initcalls, and move the boot's end behind them."""
    file = PerfData(guest.data)
    records = [r for _, kind, r in file.iterate_records() if kind == file.SAMPLE]
    pairs = list(zip(guest.samples, records))
    begins = {s.fields["name"]: s.time for s in guest.samples if s.event == "boot:begin"}
    start, stop = begins["initcall-core"], begins["free-init"]
    window = sorted(select_repeatable(pairs, start, stop, alternate), key=lambda pair: pair[0])
    samples_per_round = SPLIT * sum(
        start < s.time < stop for s in guest.samples if s.event == guest.samples[0].event
    )
    rounds = -(-samples // samples_per_round)
    end = read_facts(guest)["end"]

    def generate_chunks():
        yield file.bytes[file.start : file.end]
        for i in range(rounds):
            shift = end + i * (stop - start) - start
            yield b"".join(set_record_time(r, ns + shift) for ns, r in window)

    last = end + rounds * (stop - start)
    file.change_facts(end=last, running=last)
    file.features[file.SAMPLE_TIME] = struct.pack("<QQ", 0, last)
    file.write(path, generate_chunks())
    return rounds * samples_per_round


def measure_command(*command):
    """The least CPU time in seconds of three runs, and the peak in MiB."""
    run_shell("install_packages time")
    runs = []
    while len(runs) < 3 and sum(seconds for seconds, _ in runs) < 20:
        # A child's peak starts at its parent's, so a small one goes between.
        result = subprocess.run(
            ["time", "-f", "%U %S %M", *map(os.fspath, command)],
            check=True,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )
        user, system, kib = map(float, result.stderr.split()[-3:])
        runs.append((user + system, kib / 1024))
    return min(runs)


@pytest.mark.arch("x86_64")
def test_analysis(boot, perf, tmp_path):
    guest = boot(cpus=2, cmdline="slow_probe.defer=2")
    data = tmp_path / "large.data"
    commands = {
        "report --stdio": ["-i", data],
        "boot report": ["-i", data],
        "boot report --json": ["-i", data],
        "boot diff": [data, data],
        **{
            f"boot timeline --format={kind}": ["-i", data, "-o", tmp_path / "timeline"]
            for kind in ("html", "trace", "folded")
        },
    }
    for exponent, alternate in (4, False), (5, False), (6, False), (6, True), (7, False):
        samples = enlarge_profile(guest, data, 10**exponent, alternate)
        print(f"\n  {samples} samples, {data.stat().st_size / 2**20:.0f} MiB, {alternate=}")
        for command, arguments in commands.items():
            seconds, mib = measure_command(perf, *command.split(), *arguments)
            print(f"    perf {command:32}{seconds:6.2f} s {mib:5.0f} MiB", flush=True)
    data.unlink()
    (tmp_path / "timeline").unlink()
