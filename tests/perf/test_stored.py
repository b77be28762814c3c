# SPDX-License-Identifier: GPL-2.0
"""A profile of each released format opens whole. Never replace one; add the next."""

from collections import Counter

from harness.invariants import check_invariants
from harness.perf_data import read_report
from harness.stored import write_stored_profile


def test_format_1(perf, tmp_path):
    data = write_stored_profile("format-1", tmp_path)

    samples = perf("script", "-i", data, "-F", "event").stdout.split()
    assert Counter(word for word in samples if word.endswith(":")) == {
        "cpu-clock:": 989,
        "wait-time:": 35,
        "runnable:": 125,
        "wakeup:": 22,
        "boot:begin:": 327,
        "boot:end:": 327,
        "calls:": 101,
        "initcall:initcall_level:": 10,
        "initcall:initcall_start:": 281,
        "initcall:initcall_finish:": 281,
    }

    check_invariants(perf, data)
    result = read_report(perf, data)
    assert result["total_ns"] == 1005352464
    assert [(row["function"], row["kind"]) for row in result["critical_path"][:3]] == [
        ("burn_then_sleep", "sleep"),
        ("async_probe", "sleep"),
        ("calibrate_APIC_clock", "spin"),
    ]
