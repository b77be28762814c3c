# SPDX-License-Identifier: GPL-2.0
"""A recording lasts through idle time, and nothing after its end gets into it."""

import re

import pytest

from harness.perf_data import read_report
from harness.profiles import MARK, MS, STATE, assert_close, get_spans


@pytest.mark.parametrize("cpus, options", [(1, ""), (2, "pmu.on=1")])
def test_idle_time_takes_no_space(perf, boot, cpus, options):
    guests = [
        boot(
            "perf=boot,stop=manual",
            cmdline=options,
            mem="64M",
            cpus=cpus,
            script=f"sleep {seconds}; echo ready >{MARK}; echo stop >{STATE}",
        )
        for seconds in (1, 3600)
    ]
    report = read_report(perf, guests[1].data)
    top = report["critical_path"][0]
    assert report["finished"] and not report["trust"]["lost"]
    assert (top["kind"], top["function"]) == ("sleep", "script /script")
    # The profile has the kernel's first calibration of the TSC, which is within 500 ppm.
    assert_close(top["ns"], 3600_000 * MS, percent=0.05)
    assert guests[1].data.stat().st_size < guests[0].data.stat().st_size + 300_000


def test_totals_of_a_phase_end_with_the_profile(perf, boot):
    """The stop is late here, because workers run only after the CPUs have started."""
    options = dict(mem="3G", cpus=2)
    phase = get_spans(boot(**options), "phase", "smp-prepare")[0]
    stop_ns = phase.time - phase.period // 2
    guest = boot(f"perf=boot,stop={max(stop_ns, MS)}ns", **options)
    last = get_spans(guest, "phase")[-1].fields
    assert last["name"] == "smp-prepare" and last["blocked"] + last["runnable"] < 3 * MS
    rows = read_report(perf, guest.data)["critical_path"]
    assert sum(row["ns"] for row in rows if row["kind"] == "sleep") < 3 * MS


def test_summary_has_the_span_in_which_the_timer_stopped(boot):
    span = get_spans(boot(cmdline="burn.late=300"), "initcall", "burn_late")[0]
    guest = boot(f"perf=boot,summary,stop={span.time - 50 * MS}ns", cmdline="burn.late=300")
    lines = re.findall(r"perf_boot: +([\d.]+) ms at +[\d.]+  (.*)", guest.dmesg)
    (ms,) = [ms for ms, name in lines if name.startswith("initcall burn_late, still running")]
    assert_close(float(ms) * MS, span.period - 50 * MS, ms=5)
    assert not any(name.startswith("phase initcall-late") and float(ms) > 100 for ms, name in lines)
