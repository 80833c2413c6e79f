"""The registry, the limits and the names of the client's texts, as a TypeScript module."""

import json
from collections.abc import Iterable

from msgspec import inspect as types

from shared import cells, geometry
from shared.protocol import codec, limits  # noqa: F401  # the codec fills the registry
from shared.protocol.registry import BY_TAG, Intent, Message, NumberedIntent, State

_PLAIN: dict[type[types.Type], str] = {
    types.IntType: "number",
    types.FloatType: "number",
    types.StrType: "string",
    types.EnumType: "string",  # a later server may have more
    types.BytesType: "Uint8Array",
    types.BoolType: "boolean",
    types.NoneType: "null",
}


def render(text_keys: Iterable[str]) -> str:
    lines = ["// Made from the message registry by shared/protocol/typescript.py."]
    for module in (limits, geometry, cells):
        for name, value in vars(module).items():
            if name.isupper() and name[0] != "_" and type(value) in (int, float, str, tuple):
                lines.append(f"export const {name} = {json.dumps(value)};")
    lines += map(_interface, BY_TAG.values())
    for base in (Intent, NumberedIntent, State):
        members = " | ".join(kind.__name__ for kind in BY_TAG.values() if issubclass(kind, base))
        lines.append(f"export type {base.__name__} = {members};")
    layouts = {kind.NAME: {"tag": tag, "fields": kind.__struct_fields__} for tag, kind in BY_TAG.items()}
    lines.append(f"export const LAYOUTS = {json.dumps(layouts)};")
    lines.append(f"export type TextKey = {' | '.join(map(json.dumps, text_keys))};")
    return "\n".join(lines) + "\n"


def _interface(kind: type[Message]) -> str:
    struct = types.type_info(kind)
    assert isinstance(struct, types.StructType)
    fields = "".join(f" {field.name}: {_type_of(field.type)};" for field in struct.fields)
    return f'export interface {kind.__name__} {{ type: "{kind.NAME}";{fields} }}'


def _type_of(kind: types.Type) -> str:
    match kind:
        case types.Metadata():
            return _type_of(kind.type)
        case types.UnionType():
            return " | ".join(map(_type_of, kind.types))
        case types.LiteralType():
            return " | ".join(map(json.dumps, kind.values))
        case types.TupleType():
            return f"[{', '.join(map(_type_of, kind.item_types))}]"
        case types.VarTupleType():
            return f"Array<{_type_of(kind.item_type)}>"
        case types.DictType():
            return f"Record<{_type_of(kind.key_type)}, {_type_of(kind.value_type)}>"
    return _PLAIN[type(kind)]
