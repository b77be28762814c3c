# SPDX-License-Identifier: GPL-2.0
"""perf boot report: its options, what it says of trust, and bad input."""

import json
import random
import re
import subprocess

import pytest

from harness import REPO, timelines
from harness.profiles import (
    MS,
    assert_close,
    get_cpu_time,
    get_spans,
    read_facts,
    get_injected_duration,
)
from harness.perf_data import PerfData, read_report


@pytest.fixture
def guest(boot):
    return boot(cmdline="slow_cpu.regress=60", kaslr=True)


def iterate_nodes(graph):
    yield graph
    for callee in graph["callees"]:
        yield from iterate_nodes(callee)


def find_node(result, function, kind="work"):
    return next(
        n for n in iterate_nodes(result["selection"]["graphs"][kind]) if n["function"] == function
    )


def read_error(perf, *arguments):
    result = perf("boot", *arguments, check=False, timeout=60)
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.count("\n") == 1, result.stderr
    return result.stderr


def test_totals(perf, guest):
    result = read_report(perf, guest.data)
    assert result["total_ns"] == read_facts(guest)["running"]
    assert sum(p["ns"] for p in result["phases"]) == pytest.approx(result["total_ns"], abs=MS)
    (span,) = (span for span in result["spans"] if span["name"] == "slow_table_init")
    assert_close(span["cpu_ns"], get_cpu_time(guest, "slow_table_init"))
    (end,) = get_spans(guest, "initcall", "slow_table_init")
    assert (span["ns"], span["blocked_ns"], span["runnable_ns"]) == (
        end.period,
        end.fields["blocked"],
        end.fields["runnable"],
    )


@pytest.mark.arch("x86_64")
def test_a_higher_rate_is_advised_only_if_this_one_was_reached(perf, guest, tmp_path):
    advice = "for finer rows use freq="
    assert advice in perf("boot", "report", "-i", guest.data).stdout

    rate_limited = PerfData(guest.data)
    rate_limited.change_facts(freq=2000)
    rate_limited.write(tmp_path / "data")
    assert advice not in perf("boot", "report", "-i", tmp_path / "data").stdout


@pytest.mark.parametrize("name", ["slow_table_init", "SLOW_TAB*", "initcall slow_table_init"])
def test_span(perf, guest, name):
    result = read_report(perf, guest.data, "--span", name)
    assert result["selection"]["title"] == "initcall slow_table_init"
    assert find_node(result, "slow_verify_table")["self_ns"] == pytest.approx(
        get_injected_duration(guest, "regression"), abs=2 * MS
    )


def test_row(perf, guest):
    rows = read_report(perf, guest.data)["critical_path"]
    for number, row in enumerate(rows[:8], 1):
        selection = read_report(perf, guest.data, "--row", number)["selection"]
        assert selection["graphs"][row["kind"]]["ns"] == row["ns"]
        assert selection["ns"] == row["ns"]


def test_time_range(perf, guest):
    span = next(s for s in read_report(perf, guest.data)["spans"] if s["name"] == "slow_table_init")
    a = span["start_ns"] // MS + 30
    for text in (
        f"{a},{a + 20}",
        f"{a}ms-{a + 20}MS",
        f"{a}ms..{a + 20} ms",
        f"{a / 1000}-{(a + 20) / 1000}s",
    ):
        result = read_report(perf, guest.data, "--time", text)
        assert result["selection"]["ns"] == 20 * MS
        assert find_node(result, "slow_verify_table")["ns"] >= 19 * MS


def test_source_lines(perf, guest):
    lines = (REPO / "tests/fault_injection/slow_cpu.c").read_text().splitlines()
    work = next(i for i, line in enumerate(lines, 1) if "inject_work(ms)" in line)
    call = next(i for i, line in enumerate(lines, 1) if "\tslow_verify_table(" in line)
    text = perf(
        "boot", "report", "-i", guest.data, "-k", guest.vmlinux, "--span", "slow_table_init"
    ).stdout
    assert f"slow_verify_table  slow_cpu.c:{work}" in text
    assert f"slow_table_init  slow_cpu.c:{call}" in text
    assert "not the vmlinux" in read_error(perf, "report", "-i", guest.data, "-k", perf)


def test_budget(perf, guest):
    total = read_report(perf, guest.data)["total_ns"]
    for budget, status in (
        (f"{total}ns", 0),
        (f"{total - 1}ns", 1),
        ("1 MIN", 0),
        ("0.05s", 1),
        ("50", 1),
    ):
        result = perf("boot", "report", "-i", guest.data, "--budget", budget, check=False)
        assert result.returncode == status
        assert ("Over the budget" in result.stdout) == bool(status)


@pytest.mark.parametrize(
    "options, words",
    [
        ("--budget fast", "300ms"),
        ("--budget -1s", "300ms"),
        ("--row 0", "rows 1 to"),
        ("--row 99999", "rows 1 to"),
        ("--span nothing", "matches 'nothing'"),
        ("--time 5", "a range such"),
        ("--time 9,3", "empty"),
        ("--row 1 --time 1,2", "only one"),
    ],
)
def test_bad_options(perf, guest, options, words):
    assert words in read_error(perf, "report", "-i", guest.data, *options.split())


def test_input(perf, guest):
    expected = perf("boot", "report", "-i", guest.data).stdout
    assert perf("boot", "report", cwd=guest.dir).stdout == expected
    assert perf("boot", "report", guest.data).stdout == expected
    piped = perf(
        "boot", "report", "-i", "-", input=guest.data.read_bytes(), text=False, errors=None
    )
    assert piped.stdout.decode() == expected


def test_loss_and_rejected_options(boot, perf):
    guest = boot("perf=boot,size=32k,frq=2k")
    result = read_report(perf, guest.data)
    text = perf("boot", "report", "-i", guest.data).stdout
    assert "buffer ran full" in text and "frq" in text
    assert "nothing is lost" not in text
    unknown = next(row for row in result["critical_path"] if row["function"] == "(buffer full)")
    assert unknown["ns"] == (result["total_ns"] - read_facts(guest)["full"])


@pytest.mark.parametrize("option", ["waits=off", "depth=0"])
def test_with_less_recorded(boot, perf, option):
    guest = boot(f"perf=boot,{option}", cmdline="slow_cpu.regress=60 slow_probe.defer=20")
    rows = read_report(perf, guest.data)["critical_path"]
    work = {row["function"]: row["ns"] for row in rows if row["kind"] == "work"}
    assert 60 * MS < work["slow_table_init"] < 80 * MS
    assert all(
        row["ns"] < 5 * MS
        for row in rows
        if row["kind"] == "work" and row["in"]["name"] == "slow-link"
    )


def test_names_stay_text(perf, guest, tmp_path):
    name = b'\x1b[2J"\\<\xff%s\xc3\xa9abc'
    data = tmp_path / "perf.data"
    data.write_bytes(guest.data.read_bytes().replace(b"slow_table_init", name))
    text = perf("boot", "report", "-i", data, env={"LC_ALL": "C"}).stdout
    assert r'\x1b[2J"\\<\xff%s\xc3\xa9abc' in text and text.isascii()
    assert name.decode(errors="replace") in [
        span["name"] for span in read_report(perf, data)["spans"]
    ]


def test_json_is_documented(boot, perf, guest, tmp_path):
    def iterate_keys(value):
        if isinstance(value, dict):
            yield from value
            value = list(value.values())
        for member in value if isinstance(value, list) else []:
            yield from iterate_keys(member)

    page = (REPO / "Documentation/admin-guide/perf-boot/json.rst").read_text()
    diff = perf(
        "boot",
        "diff",
        "--json",
        "--fail-over",
        "1%",
        guest.data,
        boot(cmdline="slow_cpu.regress=1", kaslr=True).data,
        check=False,
    ).stdout
    panicked = PerfData(boot("perf=boot,stop=300ms", cmdline="waits.all=1").data)
    panicked.change_facts(ended="panic")
    both = [
        read_report(perf, guest.data, "--budget", "9s", "--time", "0,50"),
        read_report(perf, timelines.boot_with_tracing(boot).data),
        read_report(perf, panicked.write(tmp_path / "panicked")),
        json.loads(diff),
    ]
    assert both[1]["calls"] and both[2]["ending"] and both[3]["spans"]
    assert set(iterate_keys(both)) <= set(re.findall(r"``(\w+)``", page))


def test_foreign_files(perf, guest, tmp_path):
    def read_error_for(content):
        (tmp_path / "file").write_bytes(content)
        return read_error(perf, "report", "-i", tmp_path / "file")

    original = guest.data.read_bytes()
    assert "empty" in read_error_for(b"")
    assert "not a boot profile" in read_error_for(b"Linux version 6.12\n" * 20)
    assert "not a boot profile" in read_error_for(original.replace(b"perf=boot\0", b"perf rec.\0"))
    assert "newer perf" in read_error_for(original.replace(b"format=1\0", b"format=2\0"))
    assert "No such file" in read_error(perf, "report", "-i", tmp_path / "none")
    assert "directory" in read_error(perf, "report", "-i", tmp_path)

    generator = random.Random(1)
    for size in [9, 104, len(original) - 64] + [
        generator.randrange(9, len(original) - 64) for _ in range(20)
    ]:
        assert "truncated" in read_error_for(original[:size])


@pytest.mark.parametrize(
    "seeds",
    [
        range(300),
        pytest.param(range(300, 5000), marks=[pytest.mark.full, pytest.mark.series("6.12")]),
    ],
)
def test_damage(perf, guest, tmp_path, seeds):
    """Damage is refused in one line, or leaves the total as it was."""
    file, data = PerfData(guest.data), tmp_path / "damaged"
    total = read_report(perf, guest.data)["total_ns"]
    parts = [
        (0, 1500),
        (0, file.start),
        (file.start, file.start + 2000),
        (file.start, file.end),
        (file.end, len(file.bytes)),
    ]

    for seed in seeds:
        generator = random.Random(seed)
        content = bytearray(file.bytes)
        start, end = generator.choice(parts)
        for _ in range(generator.choice([1, 1, 4, 30])):
            offset, size = generator.randrange(start, end - 8), 1 + seed % 2 * 7
            content[offset : offset + size] = generator.choice(
                [bytes(size), b"\xff" * size, generator.randbytes(size)]
            )
        data.write_bytes(content)

        try:
            result = perf("boot", "report", "--json", "-i", data, check=False, timeout=60)
        except subprocess.TimeoutExpired:
            pytest.fail(f"seed {seed} hangs")
        if result.returncode:
            assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1), (
                seed,
                result,
            )
        else:
            rows = json.loads(result.stdout)["critical_path"]
            assert sum(row["ns"] for row in rows) == total, seed
