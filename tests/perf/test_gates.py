# SPDX-License-Identifier: GPL-2.0
"""--budget and --fail-over pass only a boot that finished, and judge by enough boots."""

import itertools
import json
import random

import pytest

from harness.perf_data import PerfData, read_report
from harness.profiles import MARK, MS, STATE, assert_close, read_facts

STARTED = f"echo started >{MARK}\n"
READY = f"{STARTED}sleep 1; echo ready >{MARK}\n"


def boot_with_marks(boot, stop, marks):
    ending = f"echo stop >{STATE}" if stop == "manual" else "sleep 6"
    return boot(f"perf=boot,stop={stop}", script=marks + ending).data


def run_gate(perf, *arguments):
    return perf("boot", *arguments, check=False)


@pytest.mark.parametrize("stop", ["5s", "manual"])
@pytest.mark.parametrize("marks", [STARTED, ""], ids=["started", "nothing"])
def test_boot_that_never_became_ready_fails(perf, boot, stop, marks):
    old, new = boot_with_marks(boot, stop, READY), boot_with_marks(boot, stop, marks)
    for options in [], ["--fail-over", "5%"], ["--fail-over", "5%", "--until", "ready"]:
        result = run_gate(perf, "diff", *options, old, new)
        assert result.returncode == 1
        assert result.stdout.startswith("Boot: no verdict, because a new boot did not finish")
        assert "ready" in result.stdout
    for options in [], ["--until", "ready"]:
        assert run_gate(perf, "report", "--budget", "2s", *options, new).returncode == 1

    assert run_gate(perf, "diff", "--fail-over", "5%", old, old).returncode == 0
    assert run_gate(perf, "report", "--budget", "2s", "--until", "ready", old).returncode == 0


def test_both_sides_end_at_the_end_point_of_the_old_side(perf, boot):
    started, ready = (boot_with_marks(boot, "5s", marks) for marks in (STARTED, READY))
    for old, until in (started, "mark started"), (boot().data, "SYSTEM_RUNNING"):
        changes = json.loads(perf("boot", "diff", "--json", "--fail-over", "5%", old, ready).stdout)
        assert changes["until"] == until and abs(changes["total"]["change_ns"]) < 5 * MS

    result = run_gate(perf, "diff", started, ready, "--", ready)
    assert result.returncode == 2 and "'mark started' and 'mark ready'" in result.stderr


@pytest.mark.parametrize("options", [[], ["--until", "end"], ["--until", "user-space"]])
def test_timer_is_no_end_point(perf, boot, options):
    hung = boot_with_marks(boot, "5s", "")
    report = read_report(perf, hung, *options)
    assert not report["finished"]
    assert_close(report["total_ns"], 5000 * MS)
    assert run_gate(perf, "report", "--budget", "10s", *options, hung).returncode == 1
    assert run_gate(perf, "diff", "--fail-over", "5%", *options, hung, hung).returncode == 1


def test_full_buffer_is_no_end_point(perf, boot):
    script = f"{STARTED}while grep -q recording {STATE}; do :; done"
    guest = boot("perf=boot,stop=manual,size=512k", script=script)
    assert read_facts(guest)["ended"] == "full"
    assert not read_report(perf, guest.data)["finished"]
    assert run_gate(perf, "report", "--budget", "100s", guest.data).returncode == 1


def test_time_to_the_exec_of_init(perf, boot):
    default, profiled = (
        boot(flag, cmdline="late.ms=200") for flag in ("perf=boot", "perf=boot,stop=init")
    )
    report = read_report(perf, default.data)
    assert report["until"] == "SYSTEM_RUNNING"
    assert_close(report["init_ns"] - report["total_ns"], 200 * MS, ms=10)
    text = perf("boot", "report", default.data).stdout
    assert "to SYSTEM_RUNNING" in text and f"init, at {report['init_ns'] / MS:.1f} ms" in text
    assert run_gate(perf, "report", "--budget", "9s", "--until", "init", default.data).returncode

    report = read_report(perf, profiled.data, "--budget", "9s")
    assert report["finished"] and report["total_ns"] == report["init_ns"] == report["end_ns"]
    assert report["phases"][-1]["name"] == "exec-init"
    top = report["critical_path"][0]
    assert top["function"] == "delay_first_exec"
    assert_close(top["ns"], 200 * MS)


class Simulation:
    """Copies of one small profile, each with another boot time."""

    def __init__(self, perf, boot, directory):
        self.perf, self.directory = perf, directory
        self.profile = PerfData(boot("perf=boot,stop=1ms").data)
        self.profile.add_fact("running", 0)

    def compare(self, old_ms, new_ms, *options):
        paths = []
        for index, ms in enumerate([*old_ms, *new_ms]):
            self.profile.change_facts(running=int(ms * MS), end=int(ms * MS), ended="running")
            paths.append(self.profile.write(self.directory / str(index)))
        paths.insert(len(old_ms), "--")
        return run_gate(self.perf, "diff", "--fail-over", "5%", *options, *paths)

    def read_changes(self, old_ms, new_ms):
        return json.loads(self.compare(old_ms, new_ms, "--json").stdout)


@pytest.fixture
def simulation(perf, boot, tmp_path):
    return Simulation(perf, boot, tmp_path)


def test_change_that_too_few_boots_cannot_confirm_is_inconclusive(simulation):
    result = simulation.compare([1335, 1935], [2235, 4235])
    assert result.returncode == 1
    assert "(+97.9%), inconclusive" in result.stdout and "3 boots a side" in result.stdout

    changes = simulation.read_changes([1335, 1935, 1500], [2235, 4235, 2300])
    assert changes["failed"] and not changes["inconclusive"]
    assert changes["total"]["verdict"] == "slower"


def test_one_outlier_decides_nothing(simulation):
    old = [1000, 1001, 1002, 1003, 1004]
    assert simulation.compare(old, [1000, 1001, 1002, 1003, 9000]).returncode == 0
    assert simulation.compare([*old[1:], 9000], [ms + 200 for ms in old]).returncode == 1


def test_p_value_is_that_of_all_permutations(simulation):
    generator = random.Random(1)
    for _ in range(10):
        old_count = generator.randint(2, 6)
        times = generator.sample(range(1000, 2000, 10), old_count + generator.randint(2, 6))
        changes = simulation.read_changes(times[:old_count], times[old_count:])
        sign = 1 if changes["total"]["median_change_ns"] > 0 else -1
        ranks = [sign * sorted(times).index(time) for time in times]
        sums = [sum(old) for old in itertools.combinations(ranks, old_count)]
        expected = sum(value <= sum(ranks[:old_count]) for value in sums) / len(sums)
        actual = changes["p_value_ppm"] / 1e6
        assert actual == pytest.approx(expected, abs=1e-6) or (actual == 1 and expected > 0.5)


def test_more_boots_give_more_power(simulation):
    generator = random.Random(2)
    old, new = ([generator.gauss(ms, 30) for _ in range(40)] for ms in (1000, 1030))
    assert simulation.read_changes(old[:3], new[:3])["total"]["verdict"] == "same"
    assert simulation.read_changes(old, new)["total"]["verdict"] == "slower"


@pytest.mark.first_target
@pytest.mark.parametrize("slowdown, min_failures, max_failures", [(1, 0, 10), (1.15, 190, 200)])
def test_error_rates_with_noise(simulation, slowdown, min_failures, max_failures):
    generator = random.Random(3)

    def generate_times(ms):
        return [generator.gauss(ms, 0.03 * ms) for _ in range(5)]

    statuses = [
        simulation.compare(generate_times(1000), generate_times(1000 * slowdown)).returncode
        for _ in range(200)
    ]
    print(f"{statuses.count(1)} of 200 failed")
    assert set(statuses) <= {0, 1} and min_failures <= statuses.count(1) <= max_failures
