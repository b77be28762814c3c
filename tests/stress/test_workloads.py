# SPDX-License-Identifier: GPL-2.0
"""Shortening a step saves time if and only if the report calls it critical, and as predicted."""

import pytest

from harness.perf_data import simulate_boot
from harness.profiles import MS
from harness.workloads import Workload, read_workload_rows, run_workloads, sum_by_name

SEEDS_PER_BOOT = 5
SHORTENING_MS = 8
SLOW_SEEDS = [pytest.mark.full, pytest.mark.first_target]


def choose_steps(workload, times):
    """A step that the report calls critical, and one that it does not."""
    steps = [name for name in workload.durations if name not in workload.lock_leads]
    return (
        workload.random.choice([name for name in steps if times[name] > SHORTENING_MS * MS]),
        workload.random.choice([name for name in steps if times[name] < MS]),
    )


@pytest.mark.parametrize(
    "first_seed",
    [0]
    + [
        pytest.param(seed, marks=SLOW_SEEDS)
        for seed in range(SEEDS_PER_BOOT, 200, SEEDS_PER_BOOT)
    ],
)
def test_only_critical_steps_save_time(target, perf, first_seed):
    workloads = [Workload(seed) for seed in range(first_seed, first_seed + SEEDS_PER_BOOT)]
    original = run_workloads(target, {f"w{w.seed}": w.format_node() for w in workloads})

    variants = {}
    for workload in workloads:
        times = sum_by_name(read_workload_rows(perf, original, f"w{workload.seed}"))
        for step in choose_steps(workload, times):
            variants[step] = workload.format_node(step, SHORTENING_MS)
    shortened = list(zip(variants, map(int, run_workloads(target, variants).output.split())))

    assert len(shortened) == 2 * len(workloads)
    for index, duration in enumerate(map(int, original.output.split())):
        (critical, with_critical), (other, with_other) = shortened[2 * index : 2 * index + 2]
        assert duration - with_critical > (SHORTENING_MS - 2) * MS, variants[critical]
        # A step that computes delays its sibling by a time slice, which differs between boots.
        assert duration - with_other < 3 * MS, (other, variants[other])


def compare_savings(target, perf, first_seed):
    """The predicted and the measured ns, for a critical and a random step of each workload."""
    workloads = [Workload(seed) for seed in range(first_seed, first_seed + SEEDS_PER_BOOT)]
    original = run_workloads(target, {f"w{w.seed}": w.format_node() for w in workloads})

    variants, expectations = {}, []
    for workload, duration in zip(workloads, map(int, original.output.split())):
        mark = f"w{workload.seed}"
        critical, _ = choose_steps(workload, sum_by_name(read_workload_rows(perf, original, mark)))
        other = workload.random.choice(sorted(set(workload.durations) - {critical}))
        for step in critical, other:
            # A timer of 0 ms would never expire.
            variants[step] = workload.format_node(step, workload.durations[step] - 1)
            result = simulate_boot(perf, original.data, "--until", mark, "--without", step)
            expectations.append((step, result["savings_ns"], duration))

    durations = map(int, run_workloads(target, variants).output.split())
    return [
        (step, predicted, before - after)
        for (step, predicted, before), after in zip(expectations, durations, strict=True)
    ]


@pytest.mark.parametrize("seed_count", [10, pytest.param(200, marks=SLOW_SEEDS)])
def test_nine_in_ten_predictions_hold(target, perf, seed_count):
    results = [
        result
        for first_seed in range(0, seed_count, SEEDS_PER_BOOT)
        for result in compare_savings(target, perf, first_seed)
    ]
    misses = [
        (step, predicted // MS, measured // MS)
        for step, predicted, measured in results
        if abs(predicted - measured) > max(measured / 10, 5 * MS)
    ]
    print(f"{len(misses)} of {len(results)} predictions miss: {misses}")
    assert len(misses) <= len(results) / 10
