# SPDX-License-Identifier: GPL-2.0
"""make series, dist, install and demo, as a user runs them."""

import os
import re
import shutil

import pytest

from harness import REPO, run_command
from harness.guest import Guest
from harness.perf import Perf
from harness.invariants import check_invariants
from harness.project import commit_all, run_git, copy_linux_excerpt, run_make, take_snapshot
from harness.shell import hold_lock, run_shell
from harness.profiles import read_all_facts

pytestmark = [pytest.mark.arch("x86_64"), pytest.mark.series("6.1", "6.12", "7.3")]


@pytest.fixture
def checkout(tmp_path):
    """A committed copy of the project as it is now."""
    path = tmp_path / "a checkout"
    shutil.copytree(
        REPO, path, ignore=shutil.ignore_patterns(".git", "perf.data*", "timeline.html", "*.tar.gz")
    )
    shutil.rmtree(path / "series", ignore_errors=True)
    commit_all(path)
    return path


def make_series(target, checkout):
    target.get_source()
    run_make(checkout, "series", f"SERIES={target.series}")
    return sorted((checkout / "series" / target.series).glob("*.patch"))


def test_series_gives_the_applied_tree(target, checkout, tmp_path):
    patches = make_series(target, checkout)
    mailed = copy_linux_excerpt(target, tmp_path / "mailed")
    commit_all(mailed)
    run_git(mailed, "am", *patches)
    applied = copy_linux_excerpt(target, tmp_path / "applied")
    run_make(checkout, "apply", f"LINUX={applied}")
    shutil.rmtree(applied / ".perf-boot")
    run_command("diff", "-r", "-x", ".git", "-x", "MAINTAINERS", mailed, applied)
    assert "BOOT PROFILER\nM:\tTest Identity <" in (mailed / "MAINTAINERS").read_text()

    patched = copy_linux_excerpt(target, tmp_path / "patched")
    for patch in patches:
        run_command("patch", "-p1", "--fuzz=0", "-i", patch, cwd=patched)
    run_command("diff", "-r", "-x", ".git", mailed, patched)

    for patch in patches:
        assert "\nFrom: Test Identity <" in patch.read_text()
    for body in run_git(mailed, "log", f"-{len(patches)}", "-z", "--format=%b").split("\0")[:-1]:
        assert body.strip()
    cover = (patches[0].parent / "0000-cover-letter.eml").read_text()
    assert f"0/{len(patches)}] perf: Profile the boot" in cover


def test_series_refuses_an_unassigned_file(target, checkout):
    target.get_source()
    steps = checkout / "scripts/series.steps"
    steps.write_text(steps.read_text().replace("Documentation/*", "none"))
    result = run_make(checkout, "series", f"SERIES={target.series}", check=False)
    assert result.returncode and "format.rst" in result.stderr
    assert not (checkout / "series").exists()


@pytest.mark.full
@pytest.mark.series("6.12")
def test_each_step_of_the_series_builds(target, checkout, tmp_path):
    """Links the kernel or perf after each step, and boots the steps that are the core."""
    linux, perf_directory = tmp_path / "linux", tmp_path / "perf"
    run_command("cp", "-al", target.get_source(), linux)
    perf = Perf(perf_directory / "perf", tmp_path)
    config = tmp_path / "minimal.config"
    config.write_text(
        run_shell('. $scripts/build/kbuild.sh; arch=x86_64 series=6.12; read_fragments minimal')
    )
    config.write_text("CONFIG_EXPERT=y\n" + config.read_text().replace(" # if possible", ""))
    boot_count = 0
    for patch in make_series(target, checkout):
        # git replaces the files, so the hard links' other ends are safe.
        run_git(linux, "apply", patch)
        paths = re.findall(r"(?m)^\+\+\+ b/(.*)", patch.read_text())
        if any(path.startswith("tools/") for path in paths):
            run_shell(
                f". $scripts/build/perf.sh; tree='{linux}'; "
                f"build_static_perf '{perf_directory}' DEBUG=1"
            )
        elif not all(path.startswith(("Documentation/", "MAINTAINERS")) for path in paths):
            run_make(linux, f"KCONFIG_ALLCONFIG={config}", "allnoconfig")
            run_make(linux, "-j2", "bzImage")
            assert_new_files_are_compiled(linux, paths)
        if "perf record: Add --boot" in patch.read_text():
            check_core(linux, perf, tmp_path)
            boot_count += 1
    assert boot_count == 1
    assert "timeline" in perf("boot", "-h", check=False).stderr
    shutil.rmtree(linux)


def assert_new_files_are_compiled(linux, paths):
    """All but those that need an option which the minimal config lacks."""
    for path in paths:
        if re.fullmatch(r"kernel/events/boot/(?!tests/|.*/(calls|tracepoints)\.).*\.c", path):
            is_wired = "boot/" in (linux / "kernel/events/Makefile").read_text()
            assert (linux / path).with_suffix(".o").exists() == is_wired, path


def check_core(linux, perf, directory):
    assert "perf_wait_" not in (linux / "kernel/sched/core.c").read_text()
    (directory / "script").write_text("perf record --boot")
    run_command(
        REPO / "scripts/boot",
        "--cpus",
        2,
        "--append",
        "quiet perf=boot,size=1M",
        "--file",
        perf,
        "--script",
        directory / "script",
        linux / "arch/x86/boot/bzImage",
        directory / "core",
    )
    guest = Guest(None, "small", directory / "core")
    assert not guest.warnings
    assert ("missing", "waits") in read_all_facts(guest)
    assert any("do_one_initcall" in sample.chain for sample in perf.read_samples(guest.data))


def unpack_dist(checkout, directory):
    tarball = checkout / run_make(checkout, "dist").stdout.strip()
    run_command("tar", "-C", directory, "-xf", tarball)
    return directory / tarball.name.removesuffix(".tar.gz")


def test_dist_holds_the_project(checkout, tmp_path):
    def read_contents(directory):
        return {
            name: file and (file[0] & 0o100, file[1])
            for name, file in take_snapshot(directory).items()
        }

    run_git(checkout, "clean", "-dfq")
    expected = read_contents(checkout)
    assert read_contents(unpack_dist(checkout, tmp_path)) == expected


def test_demo_from_the_tarball(target, checkout, tmp_path):
    project = unpack_dist(checkout, tmp_path)
    target.build_image()
    perf = target.get_perf()
    with hold_lock(target.shared / "build.lock"):
        result = run_make(
            project,
            "demo",
            f"SERIES={target.series}",
            "MEM=2gb",
            "CPUS=1",
            "FLAG=perf=boot,freq=2khz",
        )
    assert "Building" not in result.stderr
    assert "Critical path" in result.stdout
    assert result.stdout.endswith(f"{project}/timeline.html\n")
    assert "<html" in (project / "timeline.html").read_text()
    check_invariants(perf, project / "perf.data")
    header = perf("report", "--header-only", "-i", project / "perf.data")
    assert "freq=2000" in header.stdout


@pytest.mark.full
def test_installed_perf_needs_no_checkout(target, boot, checkout, tmp_path):
    with hold_lock(target.shared / "build.lock"):
        run_make(
            checkout,
            "install",
            f"SERIES={target.series}",
            "PREFIX=/opt/p",
            f"DESTDIR={tmp_path}/the stage",
        )
    shutil.rmtree(checkout)
    prefix = tmp_path / "the stage/opt/p"
    report = run_command(prefix / "bin/perf", "boot", "report", "-i", boot().data)
    assert "Critical path" in report.stdout
    manual = prefix / "share/man/man1"
    assert "timeline" in (manual / "perf-boot.1").read_text()
    assert r"\-\-boot" in (manual / "perf-record.1").read_text()


@pytest.mark.parametrize("goal", ["demo", "test", "install"])
def test_old_gcc_is_refused_in_one_line(tmp_path, goal):
    (tmp_path / "gcc").write_text("#!/bin/sh\necho 12.2.0\n")
    (tmp_path / "gcc").chmod(0o755)
    result = run_make(
        REPO,
        goal,
        f"PREFIX={tmp_path}",
        check=False,
        env={"PATH": f"{tmp_path}:{os.environ['PATH']}"},
    )
    assert result.stderr.splitlines()[:-1] == [
        f"{goal}: GCC 16 is required as the gcc on PATH (found: 12.2.0)"
    ]
