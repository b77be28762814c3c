# SPDX-License-Identifier: GPL-2.0
"""perf_boot.stream gives the file's samples, live and in time order."""

import pytest

from harness import DATA, parse_script
from harness.perf import SCRIPT_OPTIONS
from harness.profiles import STATE, STREAM, build_program


@pytest.fixture
def busy(boot, target):
    return boot(
        "perf=boot,stop=manual",
        cpus=4,
        parallel=True,
        files=[build_program(target, "job")],
        script=f"""
        cat {STREAM} >live & live=$!
        exec 3<{STREAM}
        for i in 1 2 3; do job spin 600 >/dev/null & done
        job pingpong 1500 >/dev/null
        cat {STREAM} >late & late=$!
        sleep 0.3
        echo stop >{STATE}
        wait $live $late
        cat {STREAM} >after
        cp {DATA} perf.data
        echo release >{STATE}
        cat <&3 >slow""",
    )


def normalize_samples(samples):
    return sorted((s.time, s.cpu, s.tid, s.event, s.period, s.addresses, s.text) for s in samples)


@pytest.mark.parametrize(
    "name, kind",
    [
        ("live", "stock"),
        ("live", "debian"),
        ("late", "stock"),
        ("after", "stock"),
        ("slow", "patched"),
    ],
)
def test_stream_holds_the_samples_of_the_file(busy, target, name, kind):
    perf = target.get_perf(kind)
    with open(busy.dir / name, "rb") as stream:
        result = perf("script", "-i", "-", "--kallsyms", busy.data, *SCRIPT_OPTIONS, stdin=stream)
    assert "out of order" not in result.stderr
    samples = parse_script(result.stdout)
    assert {sample.cpu for sample in samples} == {0, 1, 2, 3}
    assert normalize_samples(samples) == normalize_samples(perf.read_samples(busy.data))


def test_stream_never_goes_back_in_time(busy):
    """Read as bytes, since perf would sort them."""
    data, position, times = (busy.dir / "live").read_bytes(), 16, []

    def read_integer(offset, size):
        return int.from_bytes(data[position + offset : position + offset + size], "little")

    while position < len(data):
        if read_integer(0, 4) == 9:
            times.append(read_integer(32, 8))
        position += read_integer(6, 2) + (read_integer(8, 4) if read_integer(0, 4) == 66 else 0)
    assert len(times) == len(busy.samples)
    assert times == sorted(times)


def test_poll_sees_a_mark_within_100_ms(boot, target):
    guest = boot("perf=boot,stop=manual", files=[build_program(target, "follow")], script="follow")
    assert 0 < int(guest.output) < 100


@pytest.mark.arch("x86_64")
def test_stock_perf_reads_it_from_a_pipe(boot, target):
    guest = boot(
        cmdline="burn.late=20",
        kaslr=True,
        files={"/bin/perf": target.get_perf("stock")},
        script=f"cat {STREAM} | perf script -i - >script",
    )
    assert guest.output == ""
    assert guest.read_text("script").count(" burn_late+0x") >= 20
