# SPDX-License-Identifier: GPL-2.0
"""Each perf gives right names or none, and no warning, under KASLR."""

import bisect
import re

import pytest

from harness import DATA, parse_script, run_command
from harness.perf import SCRIPT_OPTIONS
from harness.profiles import STREAM, is_step_address

SCRIPT = "cat /proc/kallsyms >kallsyms"
KINDS = ["debian", "stock", "patched"]


@pytest.fixture
def guest(boot):
    return boot(kaslr=True, cpus=2, cmdline="burn.late=20 waits.all=1", script=SCRIPT)


def check_names(guest, samples, named=True):
    """Judge each frame by the guest's own table, where aliases abound."""
    table = {}
    for line in guest.read_text("kallsyms").splitlines():
        address, _, name = line.split()[:3]
        table.setdefault(int(address, 16), set()).add(name)
        # A label, for which a vmlinux gives the function around it.
        if name == "secondary_startup_64_no_verify":
            table[int(address, 16)].add("secondary_startup_64")
    starts = sorted(table)
    frames = {
        frame for sample in samples for frame in zip(sample.addresses, sample.chain, strict=True)
    }
    assert len(frames) > 200
    for address, name in frames:
        if is_step_address(address):
            assert name != "[unknown]"
            continue
        expected = table[starts[bisect.bisect(starts, address) - 1]]
        assert name in expected or (name == "[unknown]" and not named), f"{address:x} is {expected}"
    assert not named or {"burn_late", "start_kernel", "msleep"} <= {name for _, name in frames}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("option", ["-k", "--kallsyms"])
def test_on_the_host(guest, target, kind, option):
    perf = target.get_perf(kind)
    names = option, guest.vmlinux if option == "-k" else guest.data

    report = perf("report", "--stdio", "-i", guest.data, *names)
    assert report.stderr == ""
    assert re.search(r"\[k\] burn_late\n", report.stdout)
    assert "[unknown]" not in report.stdout

    script = perf("script", "-i", guest.data, *SCRIPT_OPTIONS, *names)
    assert script.stderr == ""
    # Other builds of perf take the mapping symbols in a RISC-V vmlinux for functions.
    if (target.arch, option) != ("riscv64", "-k") or kind == "patched":
        check_names(guest, parse_script(script.stdout))
    plain = perf("script", "-i", guest.data, *names).stdout
    assert "kind=initcall name=burn_late " in plain


@pytest.mark.parametrize("kind", KINDS)
def test_with_no_option_on_another_machine(guest, target, kind):
    check_names(guest, target.get_perf(kind).read_samples(guest.data), named=kind == "patched")


def list_perf_files(target, kind):
    """What a guest needs to run that perf."""
    perf = target.get_perf(kind)
    libraries = re.findall(
        r"(?:(\S+) => )?(/\S+) \(0x", run_command("ldd", perf, check=False).stdout
    )
    # The guest has no ld.so.cache, so the libraries go to a default directory.
    return {
        "/bin/perf": perf,
        **{f"/lib/{name}" if name else path: path for name, path in libraries},
    }


@pytest.mark.arch("x86_64")
@pytest.mark.parametrize("kind", KINDS)
def test_in_the_guest(boot, target, kind):
    guest = boot(
        kaslr=True,
        cmdline="burn.late=20 waits.all=1",
        files=list_perf_files(target, kind),
        script=f"""
        {SCRIPT}
        perf report --stdio -i {DATA} >report
        perf script -i {DATA} {" ".join(SCRIPT_OPTIONS)} >script""",
    )
    assert guest.output == ""
    assert re.search(r"\[k\] burn_late\n", guest.read_text("report"))
    check_names(guest, parse_script(guest.read_text("script")))


@pytest.mark.arch("x86_64")
@pytest.mark.parametrize("kind", ["debian", "stock"])
def test_beside_another_kernel_at_the_same_addresses(boot, target, kind):
    """Its table has a function at each address that the profile refers to."""
    guest = boot(
        "perf=boot,trace=initcall:initcall_start",
        files=list_perf_files(target, kind),
        script=f"""
        perf script -i {DATA} -F ip | awk 'NF {{ print $1 }}' >/addresses
        grep ' [Tt] ' /proc/kallsyms | cut -d' ' -f1 >>/addresses
        sort -u /addresses | sed 's/$/ T foreign/' >/table
        reference=$(grep perf_boot_reference_ /proc/kallsyms)
        mount --bind /table /proc/kallsyms
        perf script -i {DATA} >file
        perf script -i - <{STREAM} >stream
        perf report --stdio -i {DATA} >report
        echo "$reference" >>/table
        perf script -i {DATA} >deceived""",
    )
    assert "func=foreign" in guest.read_text("deceived")
    for name in "file", "stream", "report":
        assert "ffffffff8" in guest.read_text(name)
        assert "foreign" not in guest.read_text(name)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("option", ["-k", "--kallsyms"])
def test_names_do_not_depend_on_the_first_sample(guest, target, kind, option):
    names = option, guest.vmlinux if option == "-k" else guest.data
    report = target.get_perf(kind)(
        "report", "--stdio", "-i", guest.data, *names, "--time", "0.001,", "--sort", "dso"
    ).stdout
    assert "[kernel." in report and "[unknown]" not in report


@pytest.mark.arch("x86_64")
@pytest.mark.parametrize("kind", KINDS)
def test_annotate(boot, target, kind):
    guest = boot(kaslr=True, cpus=2, cmdline="burn.second_cpu=50")
    listing = target.get_perf(kind)(
        "annotate", "--stdio", "-i", guest.data, "-k", guest.vmlinux, "burn_second_cpu"
    ).stdout
    shares = re.findall(r"(?m)^ +(\d+\.\d\d) +: +[0-9a-f]+: +\w", listing)
    assert sum(map(float, shares)) == pytest.approx(100, abs=0.1)
