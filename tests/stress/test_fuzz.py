# SPDX-License-Identifier: GPL-2.0
"""libFuzzer with sanitizers on our parsers; the harnesses are in fuzz/."""

import base64
import json
import os
import random
import re
import struct

import pytest

from harness import timelines
from harness.fuzz_seeds import (
    BEGIN,
    COMMANDS,
    CPU,
    FORK,
    RUNNABLE,
    SPAN_KIND,
    WAIT,
    RandomProfile,
    encode_command,
    get_event_id,
    extract_excerpt,
    encode_header,
    get_raw_data,
)
from harness import REPO, run_command
from harness.perf_data import PerfData
from harness.profiles import STREAM
from harness.stored import write_stored_profile

# The fuzzers run on the host, so one target is enough.
pytestmark = [pytest.mark.series("6.12"), pytest.mark.arch("x86_64")]

MAX_PROFILE_LENGTH = 128_000
FLAGS = [
    "boot,freq=1.5khz,size=16MB,depth=8,event=cycles,early=checkpoints,summary",
    "'boot', stop = \"30s\", waits=50µs, keep=region, branch=any_call, irqcalls=off",
    "boot,event=cpu-clock,early=auto,stop=manual,stop=running,waits=off,waits=0",
    "boot,branch=any,branch=any-ret,size=1GiB,stop=60min,freq=18446744073709551615",
    "boot,trace=sched:*,trace=:sched_?witch,trace=sched/,calls=pci_[a-s]*,calls=" + "x" * 63,
    "boot" + ",calls=a" * 16,
]


def parametrize_runs(quick, full):
    return pytest.mark.parametrize("runs", [quick, pytest.param(full, marks=pytest.mark.full)])


def run_fuzzer(target, name, directory, seeds, runs, max_len, **environment):
    """The functions that it reached. An input that fails is left in the directory."""
    (directory / "corpus").mkdir()
    for number, seed in enumerate(seeds):
        (directory / f"corpus/seed-{number}").write_bytes(seed)
    # Reloading depends on the clock, and what is compared on addresses. Leaks are looked for
    # once, at the exit.
    result = run_command(
        target.run_build("build-fuzzer", name),
        "corpus",
        "-seed=1",
        f"-runs={runs}",
        f"-max_len={max_len}",
        "-len_control=0",
        "-reload=0",
        "-use_cmp=0",
        "-timeout=300",
        "-malloc_limit_mb=256",
        "-close_fd_mask=2",
        "-detect_leaks=0",
        "-print_funcs=0",
        "-print_coverage=1",
        cwd=directory,
        env={**os.environ, **environment},
        check=False,
    )
    log = result.stderr
    (directory / "log").write_text(log)
    if result.returncode or f"Done {runs} runs" not in log:
        pytest.fail(re.sub(r"(?m)^(#\d| *(UN)?COVERED_).*\n", "", log)[:6000], pytrace=False)
    return set(re.findall(r"(?m)^COVERED_FUNC: .* (\w+) /", log))


@parametrize_runs(30_000, 1_000_000)
def test_flag(target, tmp_path, runs):
    reached = run_fuzzer(target, "flag", tmp_path, [flag.encode() for flag in FLAGS], runs, 400)
    assert reached >= {"parse_number", "parse_keep", "parse_calls", "perf_boot_globs_match"}


@parametrize_runs(20_000, 500_000)
def test_kept_region(target, tmp_path, runs):
    reached = run_fuzzer(target, "kept", tmp_path, [], runs, 8192)
    assert reached >= {
        "perf_boot_file_read",
        "perf_boot_write_end",
        "perf_boot_write_wait",
        "perf_boot_write_short_waits",
        "perf_boot_write_object",
        "perf_boot_write_symbol",
        "perf_boot_write_mmap",
        "perf_boot_compute_weight",
    }


def extract_stored_profile(directory):
    return write_stored_profile("format-1", directory, "stored.data")


def fuzz_analysis(target, directory, profile, runs, seeds=()):
    """The seeds must have the formats of the profile's events."""
    excerpt = extract_excerpt(profile)
    assert len(excerpt) < MAX_PROFILE_LENGTH
    seeds = [*(encode_command(number) + excerpt for number in range(len(COMMANDS))), *seeds]
    reached = run_fuzzer(
        target, "analysis", directory, seeds, runs, MAX_PROFILE_LENGTH, FUZZ_PROFILE=str(profile)
    )
    assert reached >= {
        "boot_write_report_text",
        "boot_write_report_json",
        "boot_write_diff_text",
        "boot_write_diff_json",
        "boot_write_html",
        "boot_write_trace",
        "boot_write_folded",
        "boot_simulation__run",
        "boot_replay__run",
    }
    return reached


@parametrize_runs(2000, 30_000)
def test_analysis(target, tmp_path, runs):
    seeds = [
        encode_command(number) + RandomProfile(number).encode_records()
        for number in range(runs // 4)
    ]
    fuzz_analysis(target, tmp_path, extract_stored_profile(tmp_path), runs, seeds)


@parametrize_runs(600, 10_000)
def test_analysis_of_units(target, tmp_path, runs):
    reached = fuzz_analysis(target, tmp_path, write_stored_profile("swap", tmp_path), runs)
    assert reached >= {"boot_reader__add_object", "add_dependencies", "add_stage", "link_job"}


@parametrize_runs(600, 10_000)
def test_analysis_of_a_new_profile(target, boot, tmp_path, runs):
    reached = fuzz_analysis(target, tmp_path, timelines.record_user_space(boot, tmp_path), runs)
    assert reached >= {"boot_reader__add_object", "boot_join__is_dependency"}


@parametrize_runs(3000, 50_000)
def test_input(target, boot, tmp_path, runs):
    (tmp_path / "text").write_bytes(random.Random(0).randbytes(300))
    dump = run_command(REPO / "tools/board/perf-boot-dump", tmp_path / "text").stdout.encode()
    guest = boot("perf=boot,stop=20ms", script=f"cat {STREAM} >stream")
    seeds = [
        dump,
        dump[:150] + b"[    1.000000] a message\r\n" + dump[150:],
        b"# base64 perf.data\n" + base64.encodebytes(b"PERFILE2" + bytes(200)) + b"# ",
        (guest.dir / "stream").read_bytes(),
    ]
    reached = run_fuzzer(target, "input", tmp_path, seeds, runs, len(seeds[-1]))
    assert reached >= {"boot_dump__extract", "get_base64_length", "boot_stream__convert"}


def test_more_cycles_than_time_can_hold(target, tmp_path):
    profile = RandomProfile(0)
    profile.time = 5_000_000
    facts = b"format=1 freq=1000 ended=running running=6000000 end=6000000 cycles_hz=1"
    (tmp_path / "input").write_bytes(
        encode_command(0)
        + encode_header(facts.split(), [])
        + profile.encode_sample(CPU, period=2**63)
    )
    output = run_command(
        target.run_build("build-fuzzer", "analysis"),
        "input",
        cwd=tmp_path,
        env={**os.environ, "FUZZ_PROFILE": str(extract_stored_profile(tmp_path))},
    ).stderr
    assert "Executed input" in output and "runtime error" not in output


def test_long_lists_take_little_memory(perf, tmp_path):
    """With trace=* and a full buffer, every tracepoint can have a loss."""
    file = PerfData(extract_stored_profile(tmp_path))
    words = [b"lost=system:event_%d,1" % i for i in range(20_000)]
    words += [b"source=source_%d,1,1,1,1" % i for i in range(20_000)]
    words.append(b"cmdline=" + b" ".join(b"option_%d" % i for i in range(20_000)))
    old = file.features[file.CMDLINE]
    file.features[file.CMDLINE] = b"".join(
        [
            struct.pack("<I", int.from_bytes(old[:4], "little") + len(words)),
            old[4:],
            *(struct.pack("<I", len(word) + 1) + word + b"\0" for word in words),
        ]
    )
    data = file.write(tmp_path / "long.data")

    limited = "prlimit", "--data=200000000", perf.path, "boot"
    text = run_command(*limited, "report", data).stdout
    assert "system:event_19999." in text and "source_19999)" in text
    assert "option_19999" in run_command(*limited, "diff", tmp_path / "stored.data", data).stdout


def change_raw_data(directory, events, change):
    """The stored profile, after change() has seen the raw data of these events."""
    file = PerfData(extract_stored_profile(directory))
    records = [bytearray(record) for _, _, record in file.iterate_records()]
    for record in records:
        if record[0] == PerfData.SAMPLE and get_event_id(record) in events:
            change(get_raw_data(memoryview(record)))
    return file.write(directory / "changed.data", records)


def test_waits_that_take_no_time(perf, tmp_path):
    def clear_durations(raw):
        raw[8:24] = bytes(16)

    data = change_raw_data(tmp_path, (WAIT, RUNNABLE), clear_durations)
    result = json.loads(perf("boot", "report", "--json", data, timeout=300).stdout)
    assert sum(row["ns"] for row in result["critical_path"]) == result["total_ns"] > 0


def test_spans_within_a_mark(perf, tmp_path):
    def change_work_to_mark(raw):
        raw[SPAN_KIND] += raw[SPAN_KIND] == 7

    data = change_raw_data(tmp_path, (BEGIN,), change_work_to_mark)
    assert "async_probe" in perf("boot", "report", "--until", "end", data).stdout
    perf("boot", "diff", "--until", "end", data, data)


def test_thread_that_forks_itself(perf, tmp_path):
    file = PerfData(extract_stored_profile(tmp_path))
    data = file.write(
        tmp_path / "changed.data",
        [
            record[:8] + struct.pack("<4i", 1, 2, 1, 1) + record[24:] if kind == FORK else record
            for _, kind, record in file.iterate_records()
        ],
    )
    result = perf("boot", "report", data, check=False)
    assert result.returncode == 2 and "damaged" in result.stderr
