# SPDX-License-Identifier: GPL-2.0
"""After any mutation of a tree, a hook gets either its right position or a named miss."""

import random
import re

import pytest

from harness.project import copy_linux_excerpt, read_all_features
from hooks.description import read_features
from hooks.edits import Edit, NotFound, apply_edits
from hooks.features import place_feature, place_features, render_files
from hooks.statements import find_anchors
from hooks.syntax import Source
from hooks.tree import Tree

pytestmark = pytest.mark.arch("x86_64")

FEATURES = read_all_features()
ALL_NAMES = {feature.name for feature in FEATURES}
SAMPLE_SIZES = [12, pytest.param(1000, marks=pytest.mark.full)]


class MutatedTree(Tree):
    def __init__(self, tree, texts):
        """texts maps a file's name to its new text, or to None for a removed file."""
        super().__init__(tree.directories)
        self.texts = texts
        self.sources = {name: source for name, source in tree.sources.items() if name not in texts}

    def read_text(self, name):
        return self.texts[name] if name in self.texts else super().read_text(name)


@pytest.fixture(scope="session")
def tree(target, tmp_path_factory):
    return Tree([copy_linux_excerpt(target, tmp_path_factory.mktemp("hooks") / "linux")])


def sample_hooks(tree, count, seed):
    """Return (feature, position, anchor) for count of the hooks that are inside functions."""
    hooks = []
    for placement in place_features(tree, FEATURES):
        for alternatives in placement.feature.hooks if placement.is_placed else []:
            for position in filter(lambda position: position.functions, alternatives):
                # Such a hook is needed only where its statement occurs.
                if alternatives[-1].action == "skip":
                    break
                try:
                    hooks.append((placement.feature, position, find_anchors(tree, position)[0]))
                    break
                except NotFound:
                    pass
    assert len(hooks) > 80
    return random.Random(seed).sample(hooks, min(count, len(hooks)))


def get_misses(tree, feature, texts):
    return " ".join(place_feature(MutatedTree(tree, texts), feature, ALL_NAMES).misses)


def replace_statement(anchor, template):
    text, tokens = anchor.source.text, anchor.statement.tokens
    start, end = tokens[0].start, tokens[-1].end
    return {anchor.file: text[:start] + template.replace("@", text[start:end]) + text[end:]}


def has_unique_statement(position):
    return position.pattern and position.mode not in ("all", "beside")


@pytest.mark.parametrize("count", SAMPLE_SIZES)
def test_renamed_function_is_a_named_miss(tree, count):
    for feature, position, anchor in sample_hooks(tree, count, seed=1):
        name = anchor.function.name
        text = re.sub(rf"\b{name.removeprefix('sys_')}\b", f"vendor_{name}", anchor.source.text)
        # A tree can have both positions of these hooks, and either is right.
        if name not in ("mm_core_init_early", "init_module_from_file"):
            assert f"{name}()" in get_misses(tree, feature, {anchor.file: text})


@pytest.mark.parametrize("count", SAMPLE_SIZES)
def test_duplicated_statement_is_a_named_miss(tree, count):
    for feature, position, anchor in sample_hooks(tree, count, seed=2):
        if has_unique_statement(position):
            misses = get_misses(tree, feature, replace_statement(anchor, "@\n@"))
            assert re.search(rf"{anchor.function.name}\(\): .* is ambiguous", misses)


@pytest.mark.parametrize("count", SAMPLE_SIZES)
def test_removed_file_is_a_named_miss(tree, count):
    for feature, position, anchor in sample_hooks(tree, count, seed=3):
        misses = get_misses(tree, feature, {anchor.file: None})
        assert re.search(rf"{anchor.file}|does not define .*{anchor.function.name}", misses)


@pytest.mark.parametrize("count", SAMPLE_SIZES)
@pytest.mark.parametrize(
    "template", ["\n#ifdef CONFIG_VENDOR\n@\n#endif\n", "if (vendor)\n@"], ids=["ifdef", "if"]
)
def test_conditional_statement_is_a_named_miss(tree, count, template):
    for feature, position, anchor in sample_hooks(tree, count, seed=4):
        # A replacement stays right under a run-time condition.
        if has_unique_statement(position) and position.action not in ("replace", "declare"):
            misses = get_misses(tree, feature, replace_statement(anchor, template))
            assert f"{anchor.function.name}()" in misses


@pytest.mark.parametrize("style", ["spaces", "none", "wrapped"])
def test_reindented_code_gets_the_same_hooks(tree, style):
    def reformat(text):
        if style == "wrapped":
            commas = (token for token in Source(text).tokens if token.text == ",")
            return apply_edits(
                text, (Edit("", comma.end, comma.end, "\n /* x(); */") for comma in commas)
            )
        return re.sub(r"(?m)^\t+", lambda tabs: "   " * len(tabs[0]) * (style == "spaces"), text)

    def get_tokens(files):
        return {
            name: [token.text for token in Source(text).tokens]
            for name, text in files.items()
            if name in sources
        }

    expected = render_files(tree, place_features(tree, FEATURES))
    sources = [name for name in expected if name.endswith(".c") and "tools/" not in name]
    mutated = MutatedTree(tree, {name: reformat(tree.read_text(name)) for name in sources})
    assert mutated.read_text("init/main.c") != tree.read_text("init/main.c")
    assert get_tokens(render_files(mutated, place_features(mutated, FEATURES))) == get_tokens(
        expected
    )


@pytest.mark.parametrize(
    "file, old, new, expected",
    [
        ("arch/x86/kernel/traps.c", "__init trap_init(", "__init vendor_trap_init(", "trap_init()"),
        (
            "kernel/cpu.c",
            "\nvoid notify_cpu_starting(",
            "\nvoid vendor_patch(void) { text_poke_early(0, 0, 0); }\nvoid notify_cpu_starting(",
            "vendor_patch() uses text_poke_early()",
        ),
    ],
)
def test_early_nmi_is_off_without_all_of_its_guards(tree, file, old, new, expected):
    mutated = MutatedTree(tree, {file: tree.read_text(file).replace(old, new)})
    placements = place_features(mutated, FEATURES)
    (misses,) = (placement.misses for placement in placements if "NMI" in placement.feature.name)
    assert expected in " ".join(misses)
    files = render_files(mutated, placements)
    assert "nmi_start" not in files["arch/x86/kernel/setup.c"]
    assert "arch/x86/Kconfig" not in files
    assert (
        '{ "early NMI samples", IS_ENABLED(CONFIG_X86_64) }' in files["kernel/events/boot/tree.h"]
    )


SPAN = """optional span
    in a.c run
        declare
        +struct perf_boot_span boot_span;
        before first();
        +begin(&boot_span, item);
        end second();
        +finish(&boot_span);
""".replace(
    "    ", "\t"
)


@pytest.mark.parametrize(
    "body, expected",
    [
        ("first();\nif (item)\nreturn;\nsecond();", "a jump or a label lies between"),
        ("first();\nretry:\nsecond();", "a jump or a label lies between"),
        ("second();\nfirst();", "precedes the hook that it must follow"),
        ("first();\nif (item) {\nsecond();\n}", "inside a condition or a loop"),
        ("first();\nsecond(); third();", "shares the line"),
        ("/* first(); */\nputs(\"first();\");\nsecond();", "has no 'first();'"),
        ("first();\nsecond();\n}\nvoid run(int item)\n{", "is ambiguous"),
        ("first();\nif (item) {\n#else\nif (!item) {\nsecond();\n}", "does not define run()"),
    ],
)
def test_unsafe_position_is_a_named_miss(tmp_path, body, expected):
    (tmp_path / "a.hooks").write_text(SPAN)
    (feature,) = read_features(tmp_path / "a.hooks")

    def place(text):
        (tmp_path / "a.c").write_text(text)
        return " ".join(place_feature(Tree([tmp_path]), feature, set()).misses)

    assert place("void run(int item)\n{\nfirst();\nsecond();\n}\n") == ""
    assert "variable 'item'" in place("void run(int other)\n{\nfirst();\nsecond();\n}\n")
    assert expected in place(f"void run(int item)\n{{\n{body}\n}}\n")


STEPS = """
optional steps
\tin a.c run
\t\tsteps until last(); following first();
\t\t+step($name);
"""


@pytest.mark.parametrize(
    "body, expected",
    [
        ("vendor_init(get_id());", ['step("vendor_init");', "vendor_init(get_id());"]),
        ("count = 1;", ["count = 1;"]),
        ("ops->timer.init();", ['step("ops->timer.init");', "ops->timer.init();"]),
        ("while (*busy);", ['step("loop after entry");', "while (*busy);"]),
        ("if (unlikely(x)) a(); else b();", ['step("a or b");', "if (unlikely(x)) a(); else b();"]),
        ("if (x) {\na(); b();\n}", ["if (x) {", 'step("a");', 'a(); step("b"); b();', "}"]),
        ("#if A\na();\n#endif", ["#if A", 'step("a");', "a();", "#endif"]),
    ],
)
def test_each_statement_of_a_vendor_is_a_step(tmp_path, body, expected):
    (tmp_path / "a.hooks").write_text(STEPS)
    text = f"void run(void)\n{{\nfirst();\n{body}\nlast();\n}}\n"
    (tmp_path / "a.c").write_text(text)
    placement = place_feature(Tree([tmp_path]), *read_features(tmp_path / "a.hooks"), set())
    assert apply_edits(text, placement.edits).splitlines()[3:-2] == expected
