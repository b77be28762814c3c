# SPDX-License-Identifier: GPL-2.0
"""The layer check of make lint fails on each kind of violation."""

import pytest

from harness import REPO, run_command

SOURCES = {
    "low/clock.h": "",
    "low/clock.c": '#include "clock.h"\nint read_clock(void) { return 1; }\n',
    "high/report.h": '#include "low/clock.h"\n',
    "high/report.c": "int read_clock(void);\nint print_report(void) { return read_clock(); }\n",
    "high/format.c": "int print_report(void);\nint format_text(void) { return print_report(); }\n",
}


@pytest.mark.parametrize(
    "file, addition, expected",
    [
        ("low/clock.c", "", ""),
        ("low/clock.c", '#include "high/report.h"\n', "report.h, which is in a higher layer"),
        (
            "low/clock.c",
            "int format_text(void);\nint call(void) { return format_text(); }\n",
            "format.c, which is in a higher layer",
        ),
        (
            "high/report.c",
            "int format_text(void);\nint call(void) { return format_text(); }\n",
            "a cycle: ",
        ),
    ],
)
def test_violation_is_named(tmp_path, file, addition, expected):
    for name, text in SOURCES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text + addition * (name == file))
    for source in tmp_path.rglob("*.c"):
        run_command("gcc", "-c", "-I", tmp_path, source, "-o", source.with_suffix(".o"))
    result = run_command(
        REPO / "scripts/check-layers", "--objects", tmp_path, tmp_path, "low", "high", check=False
    )
    assert result.returncode == bool(expected)
    assert expected in result.stderr
