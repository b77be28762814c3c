# SPDX-License-Identifier: GPL-2.0
"""The files that a Debian guest needs to save its profile and to return a script's results."""

import shutil

from .shell import REPO, hold_lock, run_command, run_once, run_script

# The init of the other guests runs the script and sends its files.
RESULTS_UNIT = "[Unit]\nAfter=multi-user.target\n[Service]\nExecStart=/init"


def write_overlay(target, root, script, files=(), units=()):
    """files maps guest paths to host paths, and units maps service names to their text."""
    for path, source in {
        "init": REPO / "scripts/qemu/guest/init",
        "usr/bin/busybox": run_script("source/fetch", "busybox", target.arch),
        "usr/local/bin/perf-boot": target.get_perf(),
        **dict(files),
    }.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, root / path)
    (root / "init").chmod(0o755)
    (root / "script").write_text(script)
    (root / "out").mkdir()
    run_script("install-unit", "/usr/local", root / "usr/local")

    wants = root / "etc/systemd/system/multi-user.target.wants"
    wants.mkdir(parents=True)
    for name, text in {"results": RESULTS_UNIT, **dict(units)}.items():
        (wants.parent / f"{name}.service").write_text(f"{text}\n")
        (wants / f"{name}.service").symlink_to(f"../{name}.service")
    (wants / "perf-boot-save.service").symlink_to(
        "/usr/local/lib/systemd/system/perf-boot-save.service"
    )


def write_text_files(root, texts):
    """texts maps paths to their text. Scripts become executable."""
    for path, text in dict(texts).items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(f"{text}\n")
        (root / path).chmod(0o755 if text.startswith("#!") else 0o644)


def append_to_initrd(directory, texts):
    write_text_files(directory / "initramfs", texts)
    command = "truncate -s %4 ../initrd && find . | cpio --quiet -o -H newc >>../initrd"
    run_command("sh", "-c", command, cwd=directory / "initramfs")


def build_appliance(
    target, name, script, suite="bookworm", files=(), units=(), texts=(), initrd_texts=()
):
    """The directory of an appliance that runs the script after its boot."""
    directory = target.shared / f"{name}-{suite}"

    def build():
        write_overlay(target, directory / "overlay", script, files, units)
        write_text_files(directory / "overlay", texts)
        with hold_lock(target.shared / "build.lock"):
            run_script("build-appliance", suite, directory, directory / "overlay")
        if initrd_texts:
            append_to_initrd(directory, initrd_texts)

    run_once(directory, build)
    return directory


def boot_appliance(target, directory, flag, cmdline, idles_in_real_time=False, **options):
    """Otherwise an idle guest skips to its next timer, which inflates the latency of the disk."""
    return target.boot(
        flag,
        config="distribution",
        mem="2G",
        timeout=1800,
        cmdline=f"root=/dev/vda rw {cmdline}",
        own_initrd=directory / "initrd",
        qemu=[
            *("-drive", f"file={directory}/disk,format=raw,if=none,id=root,snapshot=on"),
            *("-device", "virtio-blk-pci,drive=root"),
            *("-netdev", "user,id=net,restrict=on"),
            *("-device", "virtio-net-pci,netdev=net,romfile="),
            *("-icount", "sleep=on") * idles_in_real_time,
        ],
        **options,
    )
