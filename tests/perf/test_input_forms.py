# SPDX-License-Identifier: GPL-2.0
"""A profile gives the same report in every encoding and through every kind of file."""

import json
import shutil
import subprocess

import pytest

from harness import DATA, REPO, run_command
from harness.perf_data import read_report
from harness.profiles import STATE, STREAM
from harness.stored import write_stored_profile


@pytest.fixture
def profile(tmp_path):
    return write_stored_profile("format-1", tmp_path, "profile")


def run_in_shell(perf, directory, script):
    """Run script in directory, where $0 is perf."""
    return run_command("bash", "-c", script, perf, cwd=directory, timeout=60).stdout


def read_error(perf, path, **options):
    result = perf("boot", "report", path, check=False, timeout=60, **options)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    return result.stderr


@pytest.mark.parametrize(
    "encoder",
    [
        "gzip",
        "xz",
        "zstd",
        "base64",
        "base64 -w0",
        "gzip | base64 | iconv -t utf-16",
        "xz | base64 -w64 | sed 's/^/  /'",
        "zstd | base64 | gzip",
        r"gzip | base64 | sed 's/$/\r/'",
        # The log of a serial console, with prompts and a kernel message.
        r"""(printf '# gzip <f | base64\r\n\033[?2004l\r'
             gzip | base64 | sed -e '9i[   12.5] eth0: link up' -e 's/$/\r\r/'
             printf 'exit\r\n# ')""",
    ],
)
def test_encoded_profile(perf, profile, tmp_path, encoder):
    expected = perf("boot", "report", profile).stdout
    run_in_shell(perf, tmp_path, f"cat profile | {encoder} >encoded")
    assert perf("boot", "report", tmp_path / "encoded").stdout == expected
    assert run_in_shell(perf, tmp_path, 'cat encoded | "$0" boot report -') == expected


@pytest.mark.parametrize(
    "script",
    [
        '"$0" boot report <(cat profile)',
        'cat profile | "$0" boot report /dev/stdin',
        'mkfifo fifo; cat profile >fifo & "$0" boot report fifo',
        '(echo header; cat profile) >both; (read -r; "$0" boot report /dev/fd/0) <both',
    ],
)
def test_profile_from_a_pipe_or_descriptor(perf, profile, tmp_path, script):
    assert run_in_shell(perf, tmp_path, script) == perf("boot", "report", profile).stdout


def test_diff_of_a_pipe_and_an_encoded_file(perf, profile, tmp_path):
    script = 'xz -k profile; "$0" boot diff <(cat profile) profile.xz'
    assert run_in_shell(perf, tmp_path, script) == perf("boot", "diff", profile, profile).stdout


@pytest.mark.parametrize(
    "command, expected",
    [
        ("gzip <profile | head -c 9000 >input", "truncated or damaged gzip data"),
        ("xz <profile | base64 | sed 20d >input", "truncated or damaged xz data"),
        ("base64 <profile | head -n 2000 >input", "truncated"),
        ("(echo x; cat profile) >input", "'tail -c +3'"),
        ('"$0" inject -i profile -o input', "'perf inject'"),
        ('"$0" inject -b -i profile -o plain; gzip <plain >input', "on the original"),
        ("seq 1000 | gzip >input", "not a boot profile; boot with"),
        ("ln -s /dev/zero input", "device"),
    ],
)
def test_error_names_the_cause(perf, profile, tmp_path, command, expected):
    run_in_shell(perf, tmp_path, f"export HOME=$PWD; {command}")
    assert expected in read_error(perf, tmp_path / "input")


def test_missing_decoder_is_named(perf, tmp_path):
    path = shutil.copy(REPO / "tests/stored/format-1.data.xz", tmp_path)
    error = read_error(perf, path, env={"PATH": str(tmp_path)})
    assert "xz cannot be run" in error and "'xz -dc'" in error


def test_timeline_does_not_overwrite_its_encoded_input(perf, profile, tmp_path):
    run_command("gzip", profile)
    path = tmp_path / "profile.gz"
    content = path.read_bytes()
    assert "is a profile" in perf("boot", "timeline", path, "-o", path, check=False).stderr
    assert path.read_bytes() == content


@pytest.fixture
def streamed(boot):
    return boot(
        "perf=boot,stop=manual,trace=initcall:*",
        cmdline="burn.late=20",
        kaslr=True,
        script=f"""
        cat {STREAM} >live &
        sleep 0.2
        echo stop >{STATE}
        wait
        cat {STREAM} >stopped
        cp {DATA} perf.data""",
    )


def remove_symbols(stream):
    """Return stream without the FINISHED_ROUND records that have a payload."""
    tracing_data, finished_round = 66, 68
    parts, offset = [stream[:16]], 16
    while offset < len(stream):
        kind = int.from_bytes(stream[offset : offset + 4], "little")
        size = int.from_bytes(stream[offset + 6 : offset + 8], "little")
        if kind == tracing_data:
            size += int.from_bytes(stream[offset + 8 : offset + 12], "little")
        if kind != finished_round or size == 8:
            parts.append(stream[offset : offset + size])
        offset += size
    return b"".join(parts)


@pytest.mark.parametrize("name", ["live", "stopped"])
def test_stream_gives_the_report_of_the_file(perf, streamed, name):
    actual, expected = (read_report(perf, path) for path in (streamed.dir / name, streamed.data))
    for key in "total_ns", "phases", "critical_path", "spans":
        assert actual[key] == expected[key], key


@pytest.mark.parametrize("name", ["live", "stopped"])
def test_stream_without_symbols(perf, streamed, tmp_path, name):
    def get_times(report):
        """Functions are left out, because a vmlinux can select another alias."""
        rows = [(row["ns"], row["kind"], row["in"]) for row in report["critical_path"]]
        return report["total_ns"], report["trust"], report["phases"], rows

    stream = tmp_path / "stream"
    stream.write_bytes(remove_symbols((streamed.dir / name).read_bytes()))
    assert "It has no names" in perf("boot", "report", stream).stdout

    report = read_report(perf, stream, "-k", streamed.vmlinux)
    assert get_times(report) == get_times(read_report(perf, streamed.data))
    assert "burn_late" in [row["function"] for row in report["critical_path"]]

    with subprocess.Popen(["gzip", "-c", stream], stdout=subprocess.PIPE) as gzip:
        result = perf("boot", "report", "--json", "-k", streamed.vmlinux, "-", stdin=gzip.stdout)
    assert json.loads(result.stdout) == report


def test_truncated_stream(perf, streamed, tmp_path):
    content = (streamed.dir / "stopped").read_bytes()
    for size in 16, 100, 2000, len(content) // 2, len(content) - 64:
        (tmp_path / "stream").write_bytes(content[:size])
        assert "the stream ends before its metadata" in read_error(perf, tmp_path / "stream")
