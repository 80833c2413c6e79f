"""Writes the protocol's page from `reference.md` and the registry: `python -m shared.protocol.reference FILE`."""

import inspect
import json
import sys
from pathlib import Path
from string import Template

from msgspec import NODEFAULT
from msgspec import inspect as types

from shared.protocol import codec, limits
from shared.protocol.reasons import Reason
from shared.protocol.registry import BY_TAG, Intent, Message, State

_ENGLISH = Path(codec.__file__).parents[1] / "content/locales/en/reasons.json"


def render() -> str:
    named = {name: value for name, value in vars(limits).items() if name.isupper()}
    figures = {name: f"{value:,g}" if isinstance(value, int | float) else value for name, value in named.items()}
    english = json.loads(_ENGLISH.read_text("utf-8"))
    reasons = [f"| `{reason}` | {english[f'reason.{reason}']} |" for reason in Reason]
    return Template(Path(__file__).with_suffix(".md").read_text("utf-8")).substitute(
        figures,
        INTENTS=_describe_all(Intent),
        STATE=_describe_all(State),
        REASONS="\n".join(["| Code | In English |", "|---|---|", *reasons]),
    )


def _describe_all(base: type[Message]) -> str:
    return "\n\n".join(_describe(kind) for _, kind in sorted(BY_TAG.items()) if issubclass(kind, base))


def _describe(kind: type[Message]) -> str:
    struct = types.type_info(kind)
    assert isinstance(struct, types.StructType)
    lines = [f"### `{kind.NAME}` ({kind.TAG})", "", inspect.cleandoc(kind.__doc__ or ""), ""]
    lines += ["| Field | Type | Notes |", "|---|---|---|"]
    for field in struct.fields:
        extra = field.type.extra_json_schema if isinstance(field.type, types.Metadata) else None
        notes = [extra["description"]] if extra else []
        if field.default is not NODEFAULT:
            notes.append(f"Default `{json.dumps(field.default or '' if field.default == b'' else field.default)}`.")
        lines.append(f"| `{field.name}` | {_type_name(field.type)} | {' '.join(notes)} |")
    return "\n".join(lines)


def _type_name(kind: types.Type) -> str:
    match kind:
        case types.Metadata():
            return _type_name(kind.type)
        case types.UnionType():
            return " or ".join(map(_type_name, kind.types))
        case types.TupleType():
            return f"[{', '.join(_bare_name(item) for item in kind.item_types)}]"
        case types.VarTupleType():
            return f"list of {_type_name(kind.item_type)}" + (f", at most {kind.max_length}" if kind.max_length else "")
        case types.DictType():
            return f"map of {_type_name(kind.key_type)} to {_type_name(kind.value_type)}"
        case types.LiteralType():
            return " or ".join(f"`{value}`" for value in kind.values)
        case types.IntType() | types.FloatType() if kind.ge is not None:
            most = kind.le if kind.lt is None else kind.lt - 1
            return f"{_bare_name(kind)}, {kind.ge:,} to {most:,}"
        case types.StrType() if kind.min_length and kind.min_length > 1:
            return f"text, {kind.min_length} to {kind.max_length} characters"
    return _bare_name(kind)


def _bare_name(kind: types.Type) -> str:
    if isinstance(kind, types.Metadata):
        return _bare_name(kind.type)
    names: dict[type[types.Type], str] = {
        types.IntType: "integer",
        types.FloatType: "number",
        types.StrType: "text",
        types.BytesType: "bytes",
        types.BoolType: "boolean",
        types.NoneType: "null",
        types.EnumType: "reason",
    }
    is_nested = isinstance(kind, types.TupleType | types.VarTupleType | types.LiteralType | types.UnionType)
    return _type_name(kind) if is_nested else names[type(kind)]


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(render(), "utf-8")
