# SPDX-License-Identifier: GPL-2.0
"""What must hold for every profile. Target.boot() checks each one that a guest leaves."""

import json
import re
import struct
from collections import Counter, defaultdict

from .perf_data import PerfData, read_report, simulate_boot

CPU_STATES = {"running", "spinning", "unsampled", "idle loop"}
EVENT = re.compile(r'\{"ph":"(.)","pid":(\d+),"tid":(\d+),"ts":(\d+)\.(\d+)(.*?),?')
TEXT_ROW = re.compile(
    r"(?m)^ ?(\d+) +~?([\d.]+) +\d+(?: +[\d.?~]+)? +[\d.]+  (work|spin|sleep|queued|unknown)\b"
)
# A thread's last short waits get no record until they add up to this.
UNRECORDED_NS = 3 * 10**6


def is_profile(path):
    with open(path, "rb") as file:
        return file.read(16) == b"PERFILE2" + struct.pack("<Q", 104) and (
            b"\n# perf=boot symbols\n" in file.read(1 << 20)
        )


def format_ms(ns):
    return f"{ns / 1e6:.{1 if ns < 999.95e6 else 0}f}"


def format_row_ms(row):
    if row["resolution_ns"] < 500_000:
        return format_ms(row["ns"])
    step = 10 if row["resolution_ns"] >= 5_000_000 else 1
    return str(int(row["ns"] / 1e6 / step + 0.5) * step)


def read_tracks(perf, data):
    """The trace's events as (start, end, fields), by (group, track). Calls are left out."""
    trace = perf("boot", "timeline", "--format=trace", "-o", "-", "-i", data).stdout
    groups, names, stacks, tracks = {}, {}, defaultdict(list), defaultdict(list)
    for match in filter(None, map(EVENT.fullmatch, trace.splitlines())):
        phase, group, track, us, ns, rest = match.groups()
        if phase not in "MBE" or (phase != "M" and names[track] == "calls"):
            continue
        fields = json.loads("{" + rest.lstrip(","))
        if phase == "M" and fields["name"] == "process_name":
            groups[group] = fields["args"]["name"]
        elif phase == "M":
            names[track] = fields["args"]["name"]
        elif phase == "B":
            stacks[track].append((int(us + ns), fields))
        else:
            start, fields = stacks[track].pop()
            tracks[groups[group], names[track], group].append((start, int(us + ns), fields))
    assert not any(stacks.values()), "the trace has an event without an end"
    return tracks


def read_busy_time(perf, data, cpu):
    """The ns in which a thread other than the idle loop had the CPU."""
    (events,) = [
        events
        for (group, track, _), events in read_tracks(perf, data).items()
        if (group, track) == ("CPUs", f"cpu{cpu}")
    ]
    return sum(end - start for start, end, _ in events)


def get_tid(title):
    """A number, or for thread 0 its name."""
    match = re.search(r" \[(\d+)\]$", title)
    return int(match[1]) if match else title


def read_births(data):
    """From the file's own FORK records."""
    births = {}
    for _, kind, record in PerfData(data).iterate_records():
        if kind == PerfData.FORK:
            tid, _, time = struct.unpack_from("<IIQ", record, 16)
            births.setdefault(tid, time)
    return births


def check_sums(report):
    for key in "critical_path", "phases":
        assert sum(row["ns"] for row in report[key]) == report["total_ns"], f"sum of {key}"
    assert report["total_ns"] <= report["end_ns"]


def check_text(report, text):
    assert text.startswith(f"Boot: {format_ms(report['total_ns'])} ms")
    rows = TEXT_ROW.findall(text)
    assert rows, "the text has no rows"
    for number, ms, kind in rows:
        row = report["critical_path"][int(number) - 1]
        assert (ms, kind) == (format_row_ms(row), row["kind"]), f"row {number}"


def check_path(report, path):
    assert [0] + [end for _, end, _ in path] == [start for start, _, _ in path] + [
        report["total_ns"]
    ], "the trace's path has a gap"
    in_trace, in_report = Counter(), Counter()
    for start, end, fields in path:
        in_trace[fields["args"]["kind"], fields["name"]] += end - start
    for row in report["critical_path"]:
        in_report[row["kind"], row["function"]] += row["ns"]
    assert in_trace == in_report, "the trace's path differs from the rows"


def check_lives(report, tracks, path, births):
    # A state track ends early if later records are missing, as the open waits are after a reset.
    can_lack_records = (
        report["trust"]["lost"]
        or report.get("ending", {}).get("cause") == "reset"
        or any("waits=off" in warning for warning in report["trust"]["warnings"])
    )
    deaths = Counter()
    for (group, track, _), events in tracks.items():
        assert all(start <= end <= report["end_ns"] for start, end, _ in events), (group, track)
        if track == "state":
            deaths[get_tid(group)] = max(deaths[get_tid(group)], events[-1][1])

    for start, end, fields in path:
        # Unknown time and timers belong to no thread.
        if fields["args"]["kind"] == "unknown" or fields["args"]["thread"] == "swapper/0":
            continue
        tid = get_tid(fields["args"]["thread"])
        assert births.get(tid, 0) <= start, (start, end, fields)
        assert end <= deaths[tid] or can_lack_records, (start, end, fields)
        waiter = get_tid(fields["args"].get("holds up", ""))
        assert births.get(waiter, 0) <= start, f"a waiter before its fork: {start} {fields}"


def check_cpus(report, tracks, folded):
    cpus = [events for (group, _, _), events in tracks.items() if group == "CPUs"]
    for events in cpus:
        assert all(a[1] <= b[0] for a, b in zip(events, events[1:])), "a CPU has two threads"

    states = Counter()
    for (_, track, _), events in tracks.items():
        for start, end, fields in events if track == "state" else ():
            states[fields["name"]] += end - start
    folded_ns = sum(int(line.rsplit(" ", 1)[1]) for line in folded.splitlines())
    assert folded_ns == sum(states[name] for name in CPU_STATES), "folded stacks differ"

    # Unsampled time can be a wait that has no record.
    cpu_count = max(len(cpus), report["machine"]["cpus"])
    limit = cpu_count * (report["end_ns"] * 1.01 + UNRECORDED_NS)
    assert folded_ns - states["unsampled"] <= limit, "more CPU time than elapsed time"


def check_kernel_rows(report, kernel):
    def select_rows(source):
        return sorted(
            (row["start_ns"], row["kind"], row["function"], row["ns"])
            for row in source["critical_path"]
            if row["start_ns"] < report["kernel_ns"]
        )

    assert select_rows(report) == select_rows(kernel), "the kernel's rows depend on the finish"


def check_replay(perf, data, report):
    if any(row["savings_ns"] is not None for row in report["critical_path"]):
        replayed = simulate_boot(perf, data)["total_ns"]
        assert abs(replayed - report["total_ns"]) <= 1000, "an unchanged replay takes another time"


def check_invariants(perf, data, has_births=True):
    """Raise AssertionError if the profile or an output of it is inconsistent.

    has_births is false if data is encoded, so that only perf can read its records.
    """
    report = read_report(perf, data)
    tracks = read_tracks(perf, data)
    (path,) = [events for (_, track, _), events in tracks.items() if track == "critical path"]

    check_sums(report)
    check_text(report, perf("boot", "report", "-i", data).stdout)
    check_path(report, path)
    check_replay(perf, data, report)
    check_lives(report, tracks, path, read_births(data) if has_births else {})
    check_cpus(report, tracks, perf("boot", "timeline", "--format=folded", "-i", data).stdout)
    if report["total_ns"] > report.get("kernel_ns", report["total_ns"]):
        check_kernel_rows(report, read_report(perf, data, "--until", "kernel"))


def check_directory(perf, directory):
    for path in sorted(directory.rglob("*")):
        if path.is_file() and not path.is_symlink() and is_profile(path):
            try:
                check_invariants(perf, path)
            except AssertionError as error:
                raise AssertionError(f"{path} violates an invariant: {error}") from error
