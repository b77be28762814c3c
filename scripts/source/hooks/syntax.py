# SPDX-License-Identifier: GPL-2.0
"""Splits C source into functions and statements, without running the preprocessor."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Iterator, NamedTuple, Sequence

TOKEN = re.compile(r"""
    (?P<comment>/\*.*?\*/|//[^\n]*)
  | (?P<directive>^[ \t]*\#(?:/\*.*?\*/|\\\n|[^\n])*)
  | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*'
  | [\w$]+ | \.\.\. | -> | \+\+ | -- | && | \|\| | [-+*/|&^<>=!]= | \S
""", re.X | re.S | re.M)
IDENTIFIER = re.compile(r"[A-Za-z_]\w*")
NESTING = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
STATEMENT_KEYWORDS = {"asm", "break", "case", "continue", "default", "do", "else", "for", "goto",
                      "if", "return", "switch", "while"}
DECLARATION_MACRO = re.compile(r"_*(DEFINE|DECLARE)_\w+|\w*LIST_HEAD")


class ParseError(Exception):
    """The brackets of a function do not balance, for example across #if and #else."""


class Token(NamedTuple):
    text: str
    start: int
    end: int
    conditional_depth: int  # the number of enclosing #if blocks


@dataclass(eq=False)
class Statement:
    tokens: Sequence[Token]
    children: list[Statement] = field(default_factory=list)
    parent: Statement | None = None

    @property
    def is_block(self) -> bool:
        return self.tokens[0].text == "{"

    @property
    def is_declaration(self) -> bool:
        words = [token.text for token in self.tokens if token.text != "*"]
        if self.children or self.tokens[0].text == "*" or words[0] in STATEMENT_KEYWORDS:
            return False
        return bool(DECLARATION_MACRO.fullmatch(words[0]) or len(words) > 2 and
                    all(IDENTIFIER.fullmatch(word) for word in words[:2]))

    def walk_descendants(self) -> Iterator[Statement]:
        for child in self.children:
            yield child
            yield from child.walk_descendants()


@dataclass(eq=False)
class Function:
    name: str
    parameters: Sequence[Token]
    body_tokens: Sequence[Token]

    @cached_property
    def body(self) -> Statement:
        try:
            return parse_statement(self.body_tokens, 0)
        except IndexError:
            raise ParseError(f"cannot parse {self.name}()") from None

    def get_parameter_names(self) -> list[str]:
        texts = [token.text for token in self.parameters] + [","]
        return [name for name, following in zip(texts, texts[1:]) if following == ","]


def skip_brackets(tokens: Sequence[Token], index: int) -> int:
    """Return the index after tokens[index] or, if that opens a bracket, after its partner."""
    depth = NESTING.get(tokens[index].text, 0)
    while depth > 0:
        index += 1
        depth += NESTING.get(tokens[index].text, 0)
    return index + 1


def parse_statement(tokens: Sequence[Token], start: int) -> Statement:
    """Parse the statement at tokens[start]. A label is a statement of its own."""
    children: list[Statement] = []

    def parse_child(index: int) -> int:
        children.append(parse_statement(tokens, index))
        return index + len(children[-1].tokens)

    def skip_past(text: str, index: int) -> int:
        while tokens[index].text != text:
            if NESTING.get(tokens[index].text, 0) < 0:
                raise IndexError
            index = skip_brackets(tokens, index)
        return index + 1

    first, end = tokens[start].text, start + 1
    is_name = IDENTIFIER.fullmatch(first)
    header_end = skip_brackets(tokens, end) if is_name and tokens[end].text == "(" else 0
    if first == "{":
        while tokens[end].text != "}":
            end = parse_child(end)
        end += 1
    elif first == "case" or is_name and tokens[end].text == ":":
        end = skip_past(":", end)
    elif first == "do":
        end = skip_past(";", parse_child(end))
    elif first in ("if", "for", "while", "switch") or header_end and first != "return" and (
            # An iterator macro, or scoped_guard().
            tokens[header_end].text == "{" or IDENTIFIER.fullmatch(tokens[header_end].text)):
        end = parse_child(header_end or end)
        if first == "if" and tokens[end].text == "else":
            end = parse_child(end + 1)
    else:
        end = skip_past(";", start)

    statement = Statement(tokens[start:end], children)
    for child in children:
        child.parent = statement
    return statement


class Source:
    """A C file. tokens holds its code; comments and directives are listed separately."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens: list[Token] = []
        self.comments: list[Token] = []
        self.directives: list[Token] = []
        depth = 0
        for match in TOKEN.finditer(text):
            tokens = self.tokens
            if match.lastgroup == "comment":
                tokens = self.comments
            elif match.lastgroup == "directive":
                tokens = self.directives
                depth += bool(re.match(r"\s*#\s*if", match[0]))
                depth -= bool(re.match(r"\s*#\s*endif", match[0]))
            tokens.append(Token(match[0], match.start(), match.end(), depth))

    @cached_property
    def functions(self) -> list[Function]:
        """The definitions: a name, parameters, annotations such as __acquires(), and a block."""
        tokens, functions = self.tokens, []
        index = 0
        while index < len(tokens) - 2:
            name = tokens[index].text
            index += 1
            if tokens[index].text != "(" or not IDENTIFIER.fullmatch(name):
                continue
            try:
                start = parameters_end = skip_brackets(tokens, index)
                while tokens[start].text.startswith("__") and tokens[start + 1].text == "(":
                    start = skip_brackets(tokens, start + 1)
                if tokens[start].text != "{":
                    continue
                end = skip_brackets(tokens, start)
            except IndexError:
                continue
            if name.startswith("SYSCALL_DEFINE"):
                name = f"sys_{tokens[index + 1].text}"
            if name not in STATEMENT_KEYWORDS:
                functions.append(Function(name, tokens[index + 1:parameters_end - 1],
                                          tokens[start:end]))
            index = end
        return functions

    def match_statement(self, pattern: str, statement: Statement) -> dict[str, str] | None:
        """Return the text that each $name of pattern matched, or None for no match.

        "..." matches any balanced tokens, and $name one expression.
        """
        words = [match[0] for match in TOKEN.finditer(pattern)]
        tokens = statement.tokens

        def match_from(word_index: int, index: int) -> dict[str, str] | None:
            if word_index == len(words) or index == len(tokens):
                return {} if index == len(tokens) and words[word_index:] in ([], ["..."]) else None
            word = words[word_index]
            if word != "..." and word[0] != "$":
                return match_from(word_index + 1, index + 1) if word == tokens[index].text else None
            end = index
            while True:
                rest = match_from(word_index + 1, end) if word == "..." or end > index else None
                if rest is not None:
                    if word != "...":
                        rest[word] = self.text[tokens[index].start:tokens[end - 1].end]
                    return rest
                if end == len(tokens) or NESTING.get(tokens[end].text, 0) < 0 or (
                        word != "..." and tokens[end].text in ",;"):
                    return None
                end = skip_brackets(tokens, end)

        return match_from(0, 0)
