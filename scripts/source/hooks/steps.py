# SPDX-License-Identifier: GPL-2.0
"""The position "steps": a hook before each statement of a function that can take time."""

from __future__ import annotations

import itertools
from typing import Iterator, Sequence

from .description import Position
from .edits import Edit, find_line_start, format_lines
from .lines import skip_comments_above
from .statements import Anchor, check_context, find_anchors
from .syntax import IDENTIFIER, STATEMENT_KEYWORDS, Statement, Token, skip_brackets
from .tree import Tree

# Only the arguments of these can take time.
OPERATORS = STATEMENT_KEYWORDS | {"IS_ENABLED", "__pa", "__pa_symbol", "__va", "boot_cpu_has",
                                  "efi_enabled", "likely", "sizeof", "unlikely"}
MAX_NAME_COUNT = 3


def list_callees(tokens: Sequence[Token]) -> list[str]:
    """Return the outermost calls. That of a function pointer has the whole path of members."""
    callees, name, index = [], "", 0
    while index < len(tokens):
        text, previous = tokens[index].text, tokens[index - 1].text
        if text == "(" and name and name not in OPERATORS:
            callees.append(name)
            name, index = "", skip_brackets(tokens, index)
            continue
        if IDENTIFIER.fullmatch(text):
            name = name + text if previous in (".", "->") else text
        else:
            name = name + text if text in (".", "->") else ""
        index += 1
    return list(dict.fromkeys(callees))


def is_loop(statement: Statement) -> bool:
    return bool(statement.children) and statement.tokens[0].text not in ("{", "if")


def list_steps(statements: Sequence[Statement]) -> Iterator[tuple[Statement, list[str]]]:
    """Yield each step with its callees. The blocks of an "if" have steps of their own."""
    for statement in statements:
        blocks = [statement] if statement.is_block else [
            child for child in statement.children if child.is_block and not is_loop(statement)]
        inner = {token.start for block in blocks for token in block.tokens}
        callees = list_callees([token for token in statement.tokens if token.start not in inner])
        if (callees or is_loop(statement)) and not statement.is_declaration:
            yield statement, callees
        for block in blocks:
            yield from list_steps(block.children)


def select_statements(anchor: Anchor, position: Position) -> list[Statement]:
    statements = anchor.function.body.children
    if position.pattern:
        statements = statements[:statements.index(anchor.statement)]
    if position.predecessor:
        statements = list(itertools.dropwhile(
            lambda other: anchor.source.match_statement(position.predecessor, other) is None,
            statements))[1:]
    return statements


def place_steps(tree: Tree, position: Position) -> tuple[list[Edit], Anchor]:
    (anchor,) = find_anchors(tree, position)
    check_context(anchor, position)
    text, edits, name = anchor.source.text, [], "entry"
    for statement, callees in list_steps(select_statements(anchor, position)):
        start = statement.tokens[0].start
        line_start = find_line_start(text, start)
        prefix = text[line_start:start]
        name = " or ".join(callees[:MAX_NAME_COUNT] + ["others"] * (len(callees) > MAX_NAME_COUNT)
                           ) or f"loop after {name}"
        code = [line.replace("$name", f'"{name}"') for line in position.code]
        if prefix.strip():
            edits.append(Edit(anchor.file, start, start, " ".join([*code, ""])))
        else:
            offset = skip_comments_above(anchor.source, line_start)
            edits.append(Edit(anchor.file, offset, offset, format_lines(code, prefix)))
    return edits, anchor
