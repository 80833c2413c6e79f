"""Compiles a HUD script's expression to postfix, which a client runs on a stack with no parser and no recursion."""

import math
from functools import cache

from lark import Lark, LarkError, Token, Transformer

from shared.packs.findings import quoted

MAX_CHARACTERS = 500
Program = list[float | str]
"""A number is pushed, and so is a `$variable`. The rest are C's operators, with `neg` and `?:`."""

_LEVELS = "||", "&&", "|", "^", "&", "== !=", "<= >= < >", "<< >>", "+ -", "* / %"
"""From the loosest."""
_GRAMMAR = r"""
    ?start: level0 | level0 "?" start ":" start -> choose
    {levels}
    !?level{last}: ("-" | "+" | "!" | "~") level{last} -> unary | atom
    ?atom: HEX -> hex | NUMBER -> number | NAME -> name | "(" start ")"
    HEX.2: /(0x|#)[0-9a-f]{{1,16}}/
    NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]+)?/
    NAME: /[a-z_][a-z0-9_]*/
    %ignore /[ \t]+/
"""


class _ToPostfix(Transformer[Token, Program]):
    def hex(self, parts: list[str]) -> Program:
        return [float(int(parts[0].removeprefix("#"), 16))]

    def number(self, parts: list[str]) -> Program:
        if math.isinf(value := float(parts[0])):
            raise ValueError(f"{quoted(parts[0])} is too large")
        return [value]

    def name(self, parts: list[str]) -> Program:
        return [f"${parts[0]}"]

    def unary(self, parts: tuple[str, Program]) -> Program:
        sign, operand = parts
        return operand if sign == "+" else [*operand, "neg" if sign == "-" else str(sign)]

    def binary(self, parts: tuple[Program, str, Program]) -> Program:
        return [*parts[0], *parts[2], str(parts[1])]

    def choose(self, parts: list[Program]) -> Program:
        return [*parts[0], *parts[1], *parts[2], "?:"]


@cache
def _parser() -> Lark:
    signs = [" | ".join(f'"{sign}"' for sign in level.split()) for level in _LEVELS]
    levels = (f"!?level{n}: level{n} ({each}) level{n + 1} -> binary | level{n + 1}" for n, each in enumerate(signs))
    return Lark(_GRAMMAR.format(levels="\n".join(levels), last=len(_LEVELS)), parser="lalr", transformer=_ToPostfix())


def compile_expression(text: str) -> Program:
    """Raises `ValueError`."""
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"an expression has at most {MAX_CHARACTERS} characters")
    try:
        program: Program = _parser().parse(text.lower())  # type: ignore[assignment]
    except LarkError:
        raise ValueError(f"{quoted(text)} is no expression") from None
    return program
