# SPDX-License-Identifier: GPL-2.0
"""What the outputs show of names and of the kernel command line, and where they are written."""

import json
import re
import unicodedata

import pytest

from harness import run_command
from harness.perf_data import PerfData
from harness.profiles import MARK
from harness.stored import write_stored_profile

UTF8, ASCII = {"LC_ALL": "C.UTF-8"}, {"LC_ALL": "C"}
FUNCTION = b"burn_then_sleep"


@pytest.fixture
def profile(tmp_path):
    return write_stored_profile("format-1", tmp_path, "profile")


def get_width(text):
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def rename_function(profile, name):
    """Return a copy of profile in which the function of the first row has the bytes name."""
    assert len(name) <= len(FUNCTION)
    content = profile.read_bytes().replace(FUNCTION + b"\n", name.ljust(len(FUNCTION) + 1, b"\n"))
    path = profile.with_name("renamed")
    path.write_bytes(content.replace(FUNCTION, name.ljust(len(FUNCTION), b"\0")))
    return path


def test_marks_in_japanese(boot, perf):
    names = "起動完了", "準備完了"
    guest = boot("perf=boot,stop=manual", script="".join(f"echo {n} >{MARK}\n" for n in names))
    for name in names:
        arguments = "boot", "report", "--until", name, guest.data
        for locale in "C.UTF-8", "xx_XX.UTF-8":
            assert name in perf(*arguments, env={"LC_ALL": locale}).stdout
        text = perf(*arguments, env=ASCII).stdout
        assert text.isascii() and "".join(f"\\x{byte:02x}" for byte in name.encode()) in text


def test_wide_characters_keep_the_columns(perf, profile):
    """A name of five wide characters is laid out like one of ten narrow characters."""
    wide, narrow = "初期化処理", "qqqqqqqqqq"
    wide_text, narrow_text = (
        perf("boot", "report", rename_function(profile, name.encode()), env=UTF8).stdout
        for name in (wide, narrow)
    )
    assert wide in wide_text and wide_text.replace(wide, narrow) == narrow_text


def test_long_name_wraps_between_characters(perf, profile, tmp_path):
    data = PerfData(profile)
    data.change_facts(cmdline="起" * 100)
    text = perf("boot", "diff", profile, data.write(tmp_path / "new"), env=UTF8).stdout
    assert text.count("起") == 100
    assert max(map(get_width, text.splitlines())) in (79, 80)


@pytest.mark.parametrize(
    "name, in_utf8, in_ascii",
    [
        ("é".encode(), "é", r"\xc3\xa9"),
        ("e\u0301".encode(), r"e\xcc\x81", None),
        ("a\u202eb".encode(), r"a\xe2\x80\xaeb", None),
        ("a\u200bb".encode(), r"a\xe2\x80\x8bb", None),
        ("a\u00a0b".encode(), r"a\xc2\xa0b", None),
        ("a\u2028b".encode(), r"a\xe2\x80\xa8b", None),
        ("a\u009b2J".encode(), r"a\xc2\x9b2J", None),
        (b"a\x1b[2J\x7f", r"a\x1b[2J\x7f", None),
        (b"a\xff\xe8\xb5", r"a\xff\xe8\xb5", None),
        (b"a\xc0\xaf\xed\xa0\x80", r"a\xc0\xaf\xed\xa0\x80", None),
        (rb"a\xff", r"a\\xff", None),
    ],
)
def test_name_is_escaped(perf, profile, name, in_utf8, in_ascii):
    path = rename_function(profile, name)
    for env, expected in (UTF8, in_utf8), (ASCII, in_ascii or in_utf8):
        assert f" sleep    {expected} " in perf("boot", "report", path, env=env).stdout
        folded = perf("boot", "timeline", "--stacks=both", path, env=env).stdout
        assert f";do_one_initcall;{expected};" in folded


@pytest.mark.parametrize(
    "cmdline, expected",
    [
        (
            "rd.luks.key=SECRET perf=boot,freq=2k,trace=irq:* SECRET",
            "perf=boot,freq=2k,trace=irq:*",
        ),
        ('perf="boot,summary" perf=boot,waits=5µs', "perf=boot,summary,waits=5µs"),
        ('perf=boot note="a perf=boot,keep=SECRET" -- perf=boot,keep=SECRET', "perf=boot"),
        ('perf=boot,"stop=5s token=SECRET,keep=SECRET', "perf=boot,stop=5s"),
        ("perf=boot,token=SECRET,depth=9,size=1M;token=SECRET", "perf=boot,depth=9"),
    ],
)
def test_page_has_only_the_options_of_the_profiler(perf, profile, tmp_path, cmdline, expected):
    data = PerfData(profile)
    data.change_facts(cmdline=cmdline)
    page = perf("boot", "timeline", "-o", "-", data.write(tmp_path / "changed")).stdout
    assert "SECRET" not in page
    assert json.loads(re.search(r'"options": (".*"),', page)[1]) == expected


def test_warnings_do_not_leak_the_command_line(boot, perf):
    guest = boot('perf=boot,depth=x,freq="1k token=SECRET"', cmdline="password=SECRET")
    assert "token=SECRET" in re.sub(r"\s+", " ", perf("boot", "report", guest.data).stdout)
    page, trace, folded = (
        perf("boot", "timeline", f"--format={name}", "-o", "-", guest.data).stdout
        for name in ("html", "trace", "folded")
    )
    assert "SECRET" not in page + trace + folded
    assert "ignoring 'depth=x'" in page and "The kernel rejected an option" in page


@pytest.mark.parametrize(
    "script, prefix",
    [
        ("ln -s /dev/stdout link; timeline link >output", ""),
        ("ln -s /proc/self/fd/1 first; ln -s first link; timeline link | cat >output", ""),
        ("ln -s output link; timeline link >output", ""),
        ("echo x >output; timeline /dev/stdout >>output", "x\n"),
        ("echo x >output; timeline /dev/fd/3 3>>output", "x\n"),
    ],
)
def test_timeline_to_a_link_to_a_descriptor(perf, profile, tmp_path, script, prefix):
    function = 'timeline() { "$0" boot timeline --format=trace profile -o "$1"; }'
    run_command("bash", "-ec", f"{function}; {script}", perf, cwd=tmp_path)
    expected = perf("boot", "timeline", "--format=trace", profile, "-o", "-").stdout
    is_identical = (tmp_path / "output").read_text() == prefix + expected
    assert is_identical
