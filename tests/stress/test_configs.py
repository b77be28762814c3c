# SPDX-License-Identifier: GPL-2.0
"""Seeded combinations of the options that our code depends on build and link."""

import random

import pytest

pytestmark = [pytest.mark.full, pytest.mark.arch("x86_64"), pytest.mark.series("6.12")]

BASE_OPTIONS = "64BIT SYSFS PERF_EVENTS PERF_BOOT"
# One of each row, or none.
CHOICES = [
    ["SMP", "SMP NUMA"],
    ["PRINTK BUG"],
    ["MODULES", "MODULES MODULE_UNLOAD"],
    ["JUMP_LABEL"],
    ["HIGH_RES_TIMERS NO_HZ_IDLE"],
    ["PREEMPT"],
    [
        "FTRACE ENABLE_DEFAULT_TRACERS",
        "FTRACE FUNCTION_TRACER",
        "FTRACE FUNCTION_TRACER -DYNAMIC_FTRACE",
    ],
    ["ACPI", "ACPI PCI SUSPEND"],
    ["UNWINDER_ORC", "UNWINDER_FRAME_POINTER"],
    ["SECURITY MULTIUSER"],
    ["KUNIT PERF_BOOT_KUNIT_TEST"],
]


@pytest.mark.parametrize("seed", range(4))
def test_config_builds(target, seed):
    generator = random.Random(seed)
    words = [BASE_OPTIONS] + [
        generator.choice(row) for row in CHOICES if seed and generator.random() < 0.5
    ]
    options = " ".join(words).split()
    # The path selects the build directory, so it must be the same in every run.
    config = target.shared / f"random-{seed}.config"
    config.write_text(
        "# start from: tinyconfig\n"
        + "".join(
            f"# CONFIG_{name[1:]} is not set\n" if name[0] == "-" else f"CONFIG_{name}=y\n"
            for name in options
        )
    )
    print(options)
    assert (
        " perf_boot_entry\n" in (target.get_build_directory(str(config)) / "System.map").read_text()
    )
