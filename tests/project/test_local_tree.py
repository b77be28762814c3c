# SPDX-License-Identifier: GPL-2.0
"""make demo LINUX=DIR, on a tree that lacks the positions of some hooks."""

import gzip
import json
import os
import re
import shutil

import pytest

from harness import REPO, run_command
from harness.invariants import check_invariants
from harness.project import run_make
from harness.shell import hold_lock, run_shell
from harness.perf_data import read_report

pytestmark = pytest.mark.arch("x86_64")


def list_files(directory):
    return run_command("find", directory, "-printf", "%p %s %T@ %m\n").stdout


@pytest.mark.full
@pytest.mark.series("6.12")
def test_demo_of_a_changed_tree_with_its_config(target, perf, tmp_path):
    linux = tmp_path / "my linux"
    run_command("cp", "-al", target.get_source(), linux)
    # sed replaces the files, so the hard links' other ends are safe.
    run_command(
        "sed", "-i", r"s/\bprocess_one_work\b/vendor_process_work/", linux / "kernel/workqueue.c"
    )
    run_command(
        "sed", "-i", r"s/\bjump_label_update\b/vendor_update/", linux / "kernel/jump_label.c"
    )
    config = re.sub(
        r"(?m)^CONFIG_(PERF_BOOT|VIRTIO).*\n",
        "",
        (target.get_build_directory() / ".config").read_text(),
    )
    (linux / ".config").write_text(config.replace('LOCALVERSION=""', 'LOCALVERSION="-mine"'))
    run_make(REPO, "apply", f"LINUX={linux}")
    before = list_files(linux)

    with hold_lock(target.shared / "build.lock"):
        result = run_command(
            REPO / "scripts/demo",
            "local",
            "x86_64",
            linux / ".config",
            "perf=boot",
            "1G",
            1,
            cwd=tmp_path,
            env={**os.environ, "LINUX": str(linux)},
        )
    assert list_files(linux) == before
    assert "does not define process_one_work()" in result.stderr
    assert "-mine" in result.stdout
    text = " ".join(result.stdout.split())
    assert "work items" in text and "early NMI samples" in text
    assert "timer-nmi" not in text

    check_invariants(perf, tmp_path / "perf.data")
    assert "work items" in json.dumps(read_report(perf, tmp_path / "perf.data"))
    shutil.rmtree(linux)


@pytest.mark.series("local")
def test_perf_of_the_local_tree_builds(target, boot, tmp_path):
    tree = target.get_build_directory().parent
    if not (tree / "tools/perf/builtin-boot.c").exists():
        pytest.skip("this tree's perf does not get the extension")
    output_directory = tree.parent / "perf-patched"
    with hold_lock(target.shared / "build.lock"):
        run_shell(
            f". $scripts/build/perf.sh; tree='{tree}'; "
            f"run_perf_build '{output_directory}' NO_JEVENTS=1 BOOT_CFLAGS="
        )
    result = run_command(output_directory / "perf", "boot", "report", "-i", boot().data)
    assert "Critical path" in result.stdout


@pytest.mark.parametrize(
    "content, expected",
    [
        (b"CONFIG_SMP=y\n", "CONFIG_SMP=y\n"),
        (b"# Linux/x86 6.8.0 Kernel Configuration\r\nCONFIG_SMP=y\r\n", "\nCONFIG_SMP=y\n"),
        (gzip.compress(b"CONFIG_SMP=y\n", mtime=0), "CONFIG_SMP=y\n"),
        (b"# Linux/arm64 6.8.0 Kernel Configuration\nCONFIG_SMP=y\n", "for arm64, but ARCH is"),
        (b"Linux version 6.8.0\n", "is not a kernel config"),
    ],
    ids=["plain", "crlf", "gzip", "other-arch", "other-file"],
)
def test_config_as_people_save_it(tmp_path, content, expected):
    (tmp_path / "saved").write_bytes(content)
    output = run_shell(
        ". $scripts/build/kbuild.sh; arch=x86_64 out=$PWD; select_arch $arch; "
        "(write_initial_config $PWD/saved && cat -v .config) 2>&1; echo end",
        cwd=tmp_path,
        check=False,
    )
    assert expected in output + "\n"
