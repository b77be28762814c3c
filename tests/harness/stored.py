# SPDX-License-Identifier: GPL-2.0
"""The profiles in tests/stored."""

import lzma

from . import REPO


def read_stored_profile(name):
    return lzma.decompress((REPO / f"tests/stored/{name}.data.xz").read_bytes())


def write_stored_profile(name, directory, file_name=None):
    path = directory / (file_name or f"{name}.data")
    path.write_bytes(read_stored_profile(name))
    return path
