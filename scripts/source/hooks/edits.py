# SPDX-License-Identifier: GPL-2.0
"""Changes to a file's text, and the reasons why a hook has none."""

from __future__ import annotations

from typing import Iterable, NamedTuple


class Miss(Exception):
    """The hook has no safe position."""


class NotFound(Miss):
    """This alternative does not occur in the tree, so the next one may be tried."""


class Edit(NamedTuple):
    file: str
    start: int
    end: int
    text: str


def format_lines(code: Iterable[str], indent: str = "") -> str:
    return "".join(f"{indent}{line}\n" if line else "\n" for line in code)


def find_line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1


def find_next_line(text: str, offset: int) -> int:
    return text.find("\n", offset) + 1 or len(text)


def get_line_number(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Insertions at one offset keep their order."""
    parts, offset = [], 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        parts += [text[offset:edit.start], edit.text]
        offset = max(offset, edit.end)
    return "".join(parts) + text[offset:]
