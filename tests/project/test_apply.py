# SPDX-License-Identifier: GPL-2.0
"""make apply and unapply, on a mock project and tree and on the real ones."""

import shutil

import pytest

from harness import REPO, run_command
from harness.project import commit_all, run_git, copy_linux_excerpt, run_make, take_snapshot

LINES = "void start(void)\n{\n" + "".join(f"\tstep{number}();\n" for number in range(1, 10)) + "}\n"
RELEASES = ["1ae2213"]


def write_file(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def describe_hook(file, line="hook", kind="required"):
    return f"{kind} {file}\n\tin {file} start\n\t\tafter step4();\n\t\t+{line}();\n"


class MockProject:
    def __init__(self, home):
        self.home = home
        self.repo, self.linux = home / "the project", home / "my linux"
        shutil.copytree(REPO / "scripts", self.repo / "scripts")
        shutil.copy(REPO / "Makefile", self.repo)
        for name, text in {
            "Kconfig": "config\n",
            "kernel/events/boot/log.c": "log\n",
            "kernel/include/linux/perf_boot.h": "header\n",
            "kernel/arch/x86/kernel/nmi.c": "nmi\n",
            "kernel/hooks/1-main.hooks": describe_hook("init/main.c"),
            "kernel/hooks/2-mm.hooks": describe_hook("mm/init.c"),
            "kernel/include/uapi/linux/perf_boot.h": "kinds\n",
            "tools/perf/builtin-boot.c": "builtin\n",
            "tools/perf/hooks/1-cmd.hooks": describe_hook("tools/perf/p.c", kind="auxiliary"),
            "Documentation/boot/index.rst": "guide\n",
            "tests/fault_injection/burn.c": "inject\n",
        }.items():
            write_file(self.repo / name, text)
        for name in "init/main.c", "mm/init.c", "tools/perf/p.c":
            write_file(self.linux / name, LINES)
        self.set_version(6, 12)

    def set_version(self, major, minor):
        write_file(
            self.linux / "Makefile", f"VERSION = {major}\nPATCHLEVEL = {minor}\nSUBLEVEL = 7\n"
        )

    def run_make(self, goal, linux=None, **options):
        return run_make(
            self.repo, goal, f"LINUX={linux or self.linux}", env={"HOME": str(self.home)}, **options
        )

    def assert_refused(self, goal, cause):
        before = take_snapshot(self.linux, times=True)
        result = self.run_make(goal, check=False)
        assert result.returncode and cause in result.stderr
        assert take_snapshot(self.linux, times=True) == before
        return result.stderr


@pytest.fixture
def mock(tmp_path):
    return MockProject(tmp_path)


@pytest.mark.parametrize("path", [None, "~/my linux", "../my linux/"])
def test_apply_and_undo(mock, path):
    before = take_snapshot(mock.linux)
    mock.run_make("apply", path)
    added = {
        name
        for name, file in take_snapshot(mock.linux).items()
        if file and name not in before and name[0] != "."
    }
    assert added == {
        "kernel/events/boot/Kconfig",
        "kernel/events/boot/log.c",
        "include/linux/perf_boot.h",
        "arch/x86/kernel/nmi.c",
        "include/uapi/linux/perf_boot.h",
        "tools/include/uapi/linux/perf_boot.h",
        "tools/perf/builtin-boot.c",
        "Documentation/boot/index.rst",
    }
    for name in "init/main.c", "mm/init.c", "tools/perf/p.c":
        assert "step4();\n\thook();\n\tstep5" in (mock.linux / name).read_text()
    mock.run_make("unapply", path)
    assert take_snapshot(mock.linux) == before


def test_second_run_changes_nothing(mock):
    for goal, message in ("apply", "up to date"), ("unapply", "does not have"):
        mock.run_make(goal)
        before = take_snapshot(mock.linux, times=True)
        assert message in mock.run_make(goal).stderr
        assert take_snapshot(mock.linux, times=True) == before


def test_update_touches_only_what_changed(mock):
    mock.run_make("apply")
    before = take_snapshot(mock.linux, times=True)
    write_file(mock.repo / "kernel/hooks/2-mm.hooks", describe_hook("mm/init.c", "new"))
    (mock.repo / "kernel/hooks/1-main.hooks").unlink()
    (mock.repo / "kernel/events/boot/log.c").rename(mock.repo / "kernel/events/boot/buffer.c")
    mock.run_make("apply")
    after = take_snapshot(mock.linux, times=True)
    assert {
        name for name in {*before, *after} if before.get(name) != after.get(name) and name[0] != "."
    } == {"mm/init.c", "init/main.c", "kernel/events/boot/log.c", "kernel/events/boot/buffer.c"}
    assert "step4();\n\tnew();\n\tstep5" in (mock.linux / "mm/init.c").read_text()
    assert (mock.linux / "init/main.c").read_text() == LINES


def test_every_missing_required_hook_is_named(mock):
    write_file(mock.linux / "init/main.c", LINES.replace("step4", "other"))
    (mock.linux / "mm/init.c").unlink()
    message = mock.assert_refused("apply", "init/main.c: start() has no 'step4();'")
    assert "mm/init.c does not exist" in message


def test_missing_optional_hook_costs_only_its_feature(mock):
    write_file(mock.linux / "tools/perf/p.c", LINES.replace("start", "other"))
    assert "tools/perf/p.c does not define start()" in mock.run_make("apply").stderr
    assert "hook" in (mock.linux / "mm/init.c").read_text()
    assert not (mock.linux / "tools/perf/builtin-boot.c").exists()


def test_stable_release_changes_the_lines_around_a_hook(mock):
    main = mock.linux / "init/main.c"
    write_file(main, LINES.replace("step3", "fix").replace("step5", "another"))
    mock.run_make("apply")
    assert "fix();\n\tstep4();\n\thook();\n\tanother" in main.read_text()


def test_file_in_the_way(mock):
    write_file(mock.linux / "include/linux/perf_boot.h", "the user's\n")
    mock.assert_refused("apply", "already has a include/linux/perf_boot.h")


def test_not_linux(mock):
    (mock.linux / "init/main.c").unlink()
    mock.assert_refused("apply", "not a Linux source tree")


@pytest.mark.parametrize("name", ["init/main.c", "kernel/events/boot/log.c"])
def test_edits_of_our_lines_are_not_lost(mock, name):
    mock.run_make("apply")
    file = mock.linux / name
    write_file(file, file.read_text().replace("o", "0"))
    for goal in "apply", "unapply":
        mock.assert_refused(goal, f"{name} was edited")


def test_other_edits_survive(mock):
    main = mock.linux / "init/main.c"
    write_file(main, "/* a stable fix */\n" + LINES)
    mock.run_make("apply")
    write_file(main, "the user's\n" + main.read_text())
    mock.run_make("unapply")
    assert main.read_text() == "the user's\n/* a stable fix */\n" + LINES


def test_apply_after_git_reset(mock):
    commit_all(mock.linux)
    mock.run_make("apply")
    applied = take_snapshot(mock.linux)
    run_git(mock.linux, "reset", "--hard")
    mock.run_make("apply")
    assert take_snapshot(mock.linux) == applied


@pytest.mark.parametrize("major, minor", [(4, 19), (5, 15), (6, 0)])
def test_old_linux_is_refused(mock, major, minor):
    mock.set_version(major, minor)
    mock.assert_refused("apply", f"is Linux {major}.{minor}, and perf=boot needs 6.1 or later")


def test_hooks_from_a_patch_series_are_not_doubled(mock):
    write_file(mock.linux / "init/main.c", LINES.replace("step1", "perf_boot_entry"))
    mock.assert_refused("apply", "from a patch series or a commit")


@pytest.mark.arch("x86_64")
@pytest.mark.parametrize("kind", ["tarball", "git"])
def test_real_tree(target, tmp_path, kind):
    linux = copy_linux_excerpt(target, tmp_path / "linux")
    if kind == "git":
        commit_all(linux)
    before = take_snapshot(linux)
    message = run_make(REPO, "apply", f"LINUX={linux}").stderr
    assert "profiles will not show" not in message or target.series == "local"
    assert "perf_boot" in (linux / "init/main.c").read_text()
    assert not list(linux.rglob("*inject*"))
    run_make(REPO, "unapply", f"LINUX={linux}")
    assert take_snapshot(linux) == before


@pytest.mark.arch("x86_64")
@pytest.mark.series("6.1", "6.12", "7.3")
@pytest.mark.parametrize("release", RELEASES)
def test_tree_patched_by_a_release_is_updated(target, tmp_path, release):
    if run_command("git", "-C", REPO, "cat-file", "-e", release, check=False).returncode:
        pytest.skip(f"this copy of the project has no commit {release}")
    run_git(REPO, "archive", "--prefix=released/", "-o", tmp_path / "released.tar", release)
    run_command("tar", "--no-same-permissions", "-C", tmp_path, "-xf", tmp_path / "released.tar")
    updated, fresh = (copy_linux_excerpt(target, tmp_path / name) for name in ("updated", "fresh"))
    for linux in updated, fresh:
        run_command(
            "cp", "--parents", "kernel/sched/build_policy.c", linux, cwd=target.get_source()
        )

    run_make(tmp_path / "released", "apply", f"LINUX={updated}")
    for linux in updated, fresh:
        run_make(REPO, "apply", f"LINUX={linux}")
    assert take_snapshot(updated) == take_snapshot(fresh)
