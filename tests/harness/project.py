# SPDX-License-Identifier: GPL-2.0
"""For tests of the make targets themselves."""

import os

from hooks.description import read_features

from .shell import REPO, run_command

IDENTITY = {
    f"GIT_{role}_{key}": value
    for role in ("AUTHOR", "COMMITTER")
    for key, value in (("NAME", "Test Identity"), ("EMAIL", "test@example.invalid"))
}


def run_make(directory, *arguments, env=(), **options):
    """Run make as from a shell, without the variables of our own make."""
    ours = ("MAKEFLAGS", "MAKELEVEL", "LINUX", "CONFIG", "DESTDIR")
    env = {
        **{name: value for name, value in os.environ.items() if name not in ours},
        **IDENTITY,
        **dict(env),
    }
    return run_command("make", *arguments, cwd=directory, env=env, **options)


def run_git(directory, *arguments):
    env = {**os.environ, **IDENTITY, "GIT_CONFIG_GLOBAL": os.devnull}
    return run_command("git", "-C", directory, *arguments, env=env).stdout


def commit_all(directory):
    run_git(directory, "init", "-q")
    run_git(directory, "add", "-Af")
    run_git(directory, "commit", "-qm", "base")


def take_snapshot(directory, times=False):
    """Every path below it, with a file's mode and content."""
    return {
        str(path.relative_to(directory)): path.is_file()
        and (path.stat().st_mode, path.read_bytes(), times and path.stat().st_mtime_ns)
        for path in directory.rglob("*")
        if ".git" not in path.parts
    }


def read_all_features():
    paths = [
        *sorted(REPO.glob("kernel/hooks/*.hooks")),
        *sorted(REPO.glob("tools/perf/hooks/*.hooks")),
    ]
    return [feature for path in paths for feature in read_features(path)]


def copy_linux_excerpt(target, directory):
    """Copy as much of the real Linux as applying the project looks at."""
    names = {"Makefile", "MAINTAINERS"}
    for feature in read_all_features():
        for item in (
            *sum(feature.hooks, []),
            *feature.conditions,
            *feature.prerequisites,
            *feature.probes.values(),
        ):
            names.update(item.files)
    directory.mkdir()
    run_command(
        "cp",
        "--parents",
        *(name for name in names if (target.get_source() / name).exists()),
        directory,
        cwd=target.get_source(),
    )
    return directory
