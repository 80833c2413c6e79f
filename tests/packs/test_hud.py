"""HUD scripts and their expressions."""

import pytest

from shared.packs.expressions import MAX_CHARACTERS, compile_expression
from shared.packs.findings import Findings
from shared.packs.hud import Command, compile_hud


def compiled(text):
    findings = Findings()
    return compile_hud(text.encode(), findings), [problem.line for problem in findings.problems]


@pytest.mark.parametrize(
    ("text", "postfix"),
    [
        ("1+2*3", "1 2 3 * +"),
        ("1-2-3", "1 2 - 3 -"),
        ("-HP % +4", "$hp neg 4 %"),
        ("!~1 << 2 + 3 <= 4", "1 ~ ! 2 3 + << 4 <="),
        ("1 || 2 && 3 | 4 ^ 5 & 6 == 7 > 8", "1 2 3 4 5 6 7 8 > == & ^ | && ||"),
        ("1 ? 2 : 3 ? 4 : (5 != 6)", "1 2 3 4 5 6 != ?: ?:"),
        ("0xFF + #1e + .5e1 - -2.", "255 30 + 5 + 2 neg -"),
    ],
)
def test_an_expression_has_the_precedence_of_c(text, postfix):
    assert " ".join(step if isinstance(step, str) else f"{step:g}" for step in compile_expression(text)) == postfix


@pytest.mark.parametrize(
    "text", ["", "1 +", "(1", "1 2", "sin(1)", "1 ? 2", "a.b", "1e999", "1+" * MAX_CHARACTERS + "1"]
)
def test_what_is_no_expression_is_refused(text):
    with pytest.raises(ValueError, match=r"expression|too large"):
        compile_expression(text)


def test_the_deepest_expression_compiles():
    depth = MAX_CHARACTERS // 2 - 1
    assert compile_expression("(" * depth + "1" + ")" * depth) == [1]
    assert len(compile_expression("-" * (MAX_CHARACTERS - 1) + "1")) == MAX_CHARACTERS


def test_a_script_becomes_commands():
    text = (
        'Call = Common\nif = hp<9\n DrawString = 1, 2, "HP %3d%%", HP\n Exit\nENDIF\nDrawTexture = Dial,1,1,1,1,1,1,1,1'
    )
    assert compiled(text) == (
        [
            Command("call", text="common"),
            Command("if", (["$hp", 9, "<"],)),
            Command("drawstring", ([1], [2]), "HP %3d%%", ("hp",)),
            Command("exit"),
            Command("endif"),
            Command("drawtexture", ([1],) * 8, "dial"),
        ],
        [],
    )


@pytest.mark.parametrize(
    "line",
    ["DrawLine = 1,2,3", "Color = 1,2", "Color = hue", 'DrawString = 0,0,"%d",LUCK', 'DrawString = 0,0,"%999999d",HP'],
)
def test_a_bad_line_is_left_out(line):
    assert compiled(f"Exit\n{line}") == ([Command("exit")], [2])


def test_the_body_of_a_bad_condition_never_runs():
    assert compiled("If = hp <\nEndIf") == ([Command("if", ([0],)), Command("endif")], [1])


@pytest.mark.parametrize(("text", "line"), [("Exit\nIf = 1", 2), ("EndIf", 1), ("If = 1\nIf = 2\nEndIf\nEndIf", 2)])
def test_an_unbalanced_script_is_left_out(text, line):
    assert compiled(text) == (None, [line])
