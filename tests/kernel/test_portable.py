# SPDX-License-Identifier: GPL-2.0
"""An architecture with no code of ours, kernels without static branches, and other perfs."""

import pytest

from harness import Target
from harness.profiles import (
    assert_close,
    get_cpu_time,
    read_facts,
    get_spans,
    get_injected_duration,
)


@pytest.mark.full
@pytest.mark.arch("x86_64")
@pytest.mark.series("6.12")
@pytest.mark.parametrize(
    "arch, config, cpus",
    [("i386", "small", 1), ("arm", "no-jump-label", 2), ("riscv64", "no-jump-label", 2)],
)
def test_other_kernel(target, perf, arch, config, cpus):
    other = Target(target.series, arch, target.shared)
    guest = other.boot(config=config, cpus=cpus, cmdline="burn.late=100 waits.all=1")
    assert (read_facts(guest).get("clock") == "late") == (arch == "i386")
    assert_close(get_cpu_time(guest, "burn_late"), get_injected_duration(guest, "burn_late"))
    (span,) = get_spans(guest, "initcall", "burn_then_sleep")
    assert_close(span.fields["blocked"], get_injected_duration(guest, "sleep"))
    assert "burn_late" in perf("boot", "report", "-i", guest.data).stdout


@pytest.mark.series("7.3")
def test_either_perf_reads_the_other_kernel(target):
    other = Target("6.12", target.arch, target.shared)
    for writer, reader in (target, other), (other, target):
        guest = writer.boot(kaslr=True, cmdline="burn.late=300")
        report = reader.get_perf()("boot", "report", "-i", guest.data)
        assert "burn_late" in report.stdout
        assert report.stderr == ""
        assert reader.get_perf().read_samples(guest.data) == guest.samples

        stock = reader.get_perf("stock")
        named = stock("report", "--stdio", "-i", guest.data, "--kallsyms", guest.data)
        assert "[k] burn_late" in named.stdout
        assert named.stderr == ""
        # Without that option, it has only the names of steps, which come from records.
        for sample, expected in zip(stock.read_samples(guest.data), guest.samples, strict=True):
            assert set(sample.chain) <= {"[unknown]", *expected.chain} - {"burn_late"}
