# SPDX-License-Identifier: GPL-2.0
"""Positions inside a function, and the checks that make a position safe."""

from __future__ import annotations

import itertools
import re
from dataclasses import dataclass

from .description import Position
from .edits import (Edit, Miss, NotFound, find_line_start, find_next_line, format_lines,
                    get_line_number)
from .lines import skip_comments_above
from .syntax import IDENTIFIER, STATEMENT_KEYWORDS, Function, ParseError, Source, Statement
from .tree import Tree

VARIABLE = re.compile(r"\$\w+")
OWN_NAME = re.compile(r"perf_boot_\w+|boot|boot_span|boot_spin|[A-Z_]+|struct|true|false")


@dataclass
class Anchor:
    """The statement that a position refers to; for declare and entry, the function's body."""
    file: str
    source: Source
    function: Function
    statement: Statement
    captures: dict[str, str]

    def make_miss(self, reason: str) -> Miss:
        line = get_line_number(self.source.text, self.statement.tokens[0].start)
        return Miss(f"{self.file}:{line}: {self.function.name}(): {reason}")


def match_in_function(file: str, source: Source, function: Function,
                      position: Position) -> list[Anchor]:
    if not position.pattern:
        return [Anchor(file, source, function, function.body, {})]
    anchors = []
    for statement in function.body.walk_descendants():
        captures = source.match_statement(position.pattern, statement)
        if captures is None:
            continue
        siblings = statement.parent.children if statement.parent else []
        if not position.predecessor or any(
                source.match_statement(position.predecessor, sibling) is not None
                for sibling in siblings[:siblings.index(statement)]):
            anchors.append(Anchor(file, source, function,
                                  function.body if position.mode == "beside" else statement,
                                  captures))
    return anchors


def find_anchors(tree: Tree, position: Position) -> list[Anchor]:
    """Search every candidate file and name, so that a second match is never overlooked."""
    files = [file for file in position.files if tree.read_text(file) is not None]
    if not files:
        raise NotFound(f"{' or '.join(position.files)} does not exist")
    definitions = [(file, function) for file in files
                   for function in tree.parse_source(file).functions
                   if function.name in position.functions]
    if not definitions:
        names = " or ".join(f"{name}()" for name in position.functions)
        raise NotFound(f"{' or '.join(files)} does not define {names}")

    anchors = []
    for file, function in definitions:
        try:
            anchors += match_in_function(file, tree.parse_source(file), function, position)
        except ParseError as error:
            raise Miss(f"{file}: {error}") from None
    file, function = definitions[0]
    if not anchors:
        raise NotFound(f"{file}: {function.name}() has no '{position.pattern}'" +
                       (f" after '{position.predecessor}'" if position.predecessor else ""))
    if len(anchors) > 1 and position.mode != "all":
        numbers = ", ".join(str(get_line_number(anchor.source.text,
                                                anchor.statement.tokens[0].start))
                            for anchor in anchors)
        raise Miss(f"{file}: {function.name}(): '{position.pattern or 'its definition'}' "
                   f"is ambiguous, at lines {numbers}")
    return anchors


def check_context(anchor: Anchor, position: Position) -> None:
    """Refuse a statement that runs under conditions that the hook does not expect."""
    statement, body = anchor.statement, anchor.function.body
    if statement is body or position.mode == "all":
        return
    if statement.tokens[0].conditional_depth != body.tokens[0].conditional_depth:
        raise anchor.make_miss(f"'{position.pattern}' is inside an #if")
    if statement.parent is not body and position.mode != "nested":
        raise anchor.make_miss(f"'{position.pattern}' is inside a condition or a loop")
    if position.action != "replace" and not (statement.parent and statement.parent.is_block):
        raise anchor.make_miss(f"'{position.pattern}' is a body without braces")


def check_span(begin: Anchor, end: Anchor) -> None:
    """A span lives on the stack, so every path from its begin must pass its end once."""
    block = end.statement.parent
    if not block or block is not begin.statement.parent:
        raise end.make_miss("the span's begin and end are in different blocks")
    first, last = (block.children.index(anchor.statement) for anchor in (begin, end))
    for statement in block.children[first:last + 1]:
        for inner in (statement, *statement.walk_descendants()):
            if (inner.tokens[0].text in ("return", "goto", "break", "continue") or
                    inner.tokens[-1].text == ":"):
                raise end.make_miss("a jump or a label lies between the span's begin and end")


def expand_code(anchor: Anchor, position: Position) -> list[str]:
    """Substitute the captures and $1, $2..., and check the variables that the code uses."""
    function = anchor.function
    values = {f"${number}": name
              for number, name in enumerate(function.get_parameter_names(), 1)}
    values.update(anchor.captures)
    tokens = Source("\n".join(position.code)).tokens
    defined = {token.text for token in (*function.parameters, *function.body_tokens)}
    texts = ["", *(token.text for token in tokens), ""]
    for previous, name, following in zip(texts, texts[1:], texts[2:]):
        is_variable = (IDENTIFIER.fullmatch(name) and previous not in (".", "->") and
                       following != "(" and name not in STATEMENT_KEYWORDS and
                       not OWN_NAME.fullmatch(name))
        if is_variable and name not in defined or name.startswith("$") and name not in values:
            raise anchor.make_miss(f"the hook needs the variable '{name}'")
    return [VARIABLE.sub(lambda match: values[match[0]], line) for line in position.code]


def find_line_after(anchor: Anchor, offset: int) -> int:
    """Return the start of the first line after offset that is not inside a comment."""
    source = anchor.source
    end = find_next_line(source.text, offset)
    for comment in source.comments:
        if offset <= comment.start < end < comment.end:
            end = find_next_line(source.text, comment.end)
    if any(offset <= token.start < end for token in anchor.function.body_tokens):
        raise anchor.make_miss("another statement shares the line")
    return end


def find_prologue_end(anchor: Anchor, action: str) -> int:
    """Return the offset after the function's leading declarations, outside any #if."""
    body = anchor.function.body
    depth = body.tokens[0].conditional_depth
    declarations = list(itertools.takewhile(lambda child: child.is_declaration, body.children))
    last = [body.tokens[0], *(child.tokens[-1] for child in declarations if action == "entry" or
                              child.tokens[-1].conditional_depth == depth)][-1]
    if last.conditional_depth != depth:
        last = next(directive for directive in anchor.source.directives
                    if directive.start > last.start and directive.conditional_depth == depth)
        if any(child.tokens[0].start < last.start for child in body.children[len(declarations):]):
            raise anchor.make_miss("its first statement is inside an #if")
    return find_line_after(anchor, last.end)


def make_edit(anchor: Anchor, position: Position) -> Edit:
    text, statement = anchor.source.text, anchor.statement
    code = expand_code(anchor, position)
    is_body = statement is anchor.function.body
    first = statement.children[0] if is_body and statement.children else statement
    start, end = first.tokens[0].start, first.tokens[-1].end
    line_start = find_line_start(text, start)
    prefix = text[line_start:start]
    indent = prefix[:len(prefix) - len(prefix.lstrip())]

    if position.action == "replace" and code:
        return Edit(anchor.file, start, end, format_lines(code, indent).strip())
    if position.action in ("before", "replace") and prefix.strip():
        raise anchor.make_miss("another statement shares the line")
    if position.action == "replace":
        blank_line_count = text[:line_start].endswith("\n\n")
        return Edit(anchor.file, line_start - blank_line_count, find_line_after(anchor, end), "")

    if position.action == "before":
        offset = skip_comments_above(anchor.source, line_start)
    elif position.action in ("after", "end"):
        offset = find_line_after(anchor, end)
    else:
        offset = find_prologue_end(anchor, position.action)
        is_separated = text.startswith("\n", offset)
        if position.action == "entry":
            offset += is_separated
        elif not is_separated and not any(child.is_declaration and child.tokens[0].start > offset
                                          for child in statement.children):
            code.append("")
    return Edit(anchor.file, offset, offset, format_lines(code, indent or "\t"))


def place_in_function(tree: Tree, position: Position,
                      previous: Anchor | None) -> tuple[list[Edit], Anchor]:
    """previous is the anchor of the feature's preceding hook, which must come first."""
    anchors = find_anchors(tree, position)
    for anchor in anchors:
        check_context(anchor, position)
    anchor = anchors[-1]
    if previous and previous.function is anchor.function:
        if anchor.statement.tokens[0].start < previous.statement.tokens[0].start:
            raise anchor.make_miss(f"'{position.pattern}' precedes the hook that it must follow")
    if position.action == "end":
        if not previous:
            raise anchor.make_miss("the span has no begin")
        check_span(previous, anchor)
    return [make_edit(anchor, position) for anchor in anchors], anchor
