# SPDX-License-Identifier: GPL-2.0
"""Positions outside functions: in makefiles, Kconfig, documentation and lists of includes."""

from __future__ import annotations

import re

from .description import Position
from .edits import (Edit, Miss, NotFound, find_line_start, find_next_line, format_lines,
                    get_line_number)
from .syntax import Source
from .tree import Tree


def skip_comments_above(source: Source, offset: int) -> int:
    """Move offset, a line's start, above the comments that directly precede that line."""
    for comment in reversed(source.comments):
        start = find_line_start(source.text, comment.start)
        if (comment.end < offset and find_next_line(source.text, comment.end) == offset and
                not (source.text[start:comment.start] + source.text[comment.end:offset]).strip()):
            offset = start
    return offset


def place_include(tree: Tree, file: str, header: str) -> Edit:
    """Add header after the last unconditional include of its kind that precedes all code."""
    source = tree.parse_source(file)
    code_start = source.tokens[0].start if source.tokens else len(source.text)
    depth = 1 if file.endswith(".h") else 0
    kind = "<linux/" if header.startswith("<") else '"'
    offset = 0
    for directive in source.directives:
        if directive.start > code_start or "CREATE_TRACE_POINTS" in directive.text:
            break
        if directive.conditional_depth == depth and re.match(rf"\s*#\s*include\s*{kind}",
                                                             directive.text):
            offset = find_next_line(source.text, directive.end)
    # A file that another one includes, such as kernel/sched/idle.c, may have none.
    if not offset and source.comments and source.comments[0].start < code_start:
        first = min([code_start] + [directive.start for directive in source.directives[:1]])
        offset = skip_comments_above(source, find_line_start(source.text, first))
    return Edit(file, offset, offset, f"#include {header}\n")


def place_in_file(tree: Tree, position: Position) -> Edit:
    file = position.files[0]
    text = tree.read_text(file)
    if text is None:
        raise NotFound(f"{file} does not exist")
    if position.action == "include":
        return place_include(tree, file, position.pattern)
    code = format_lines(position.code)
    if position.action == "append":
        return Edit(file, len(text), len(text), code if text.endswith("\n") else "\n" + code)

    matches = list(re.finditer(position.pattern, text, re.M))
    if not matches:
        raise NotFound(f"{file} has no line that matches /{position.pattern}/")
    if len(matches) > 1:
        numbers = ", ".join(str(get_line_number(text, match.start())) for match in matches)
        raise Miss(f"{file}: /{position.pattern}/ is ambiguous, at lines {numbers}")
    match = matches[0]
    if position.action == "replace":
        return Edit(file, match.start(), match.end(), code[:-1])
    if position.action == "after":
        offset = find_next_line(text, match.end())
    else:
        offset = find_line_start(text, match.start())
        if file.endswith((".c", ".h")):
            offset = skip_comments_above(tree.parse_source(file), offset)
    return Edit(file, offset, offset, code)
