"""The protocol's registry as plain data, and the rule by which a later one may differ from it."""

import msgspec
from msgspec import inspect

from shared.cells import SHAPES
from shared.protocol import codec, limits, movers, rigs
from shared.protocol.reasons import Reason

_LEAST, _MOST = ("ge", "gt", "min_length"), ("le", "lt", "max_length")


def describe():
    return {
        "protocol": limits.VERSION,
        "records": {"group": movers.GROUP.format, "mover": movers.RECORD.format, "pose": rigs.POSE.format},
        "shapes": list(SHAPES),
        "reasons": [reason.value for reason in Reason],
        "messages": {kind.NAME: describe_message(kind) for kind in codec.BY_TAG.values()},
    }


def describe_message(kind):
    fields = [
        {"name": field.name, "type": _describe_type(field.type)}
        | ({} if field.required else {"default": msgspec.json.decode(msgspec.json.encode(field.default))})
        for field in inspect.type_info(kind).fields
    ]
    return {"tag": kind.TAG, "base": kind.__base__.__name__, "fields": fields}


def _describe_type(kind):
    match kind:
        case inspect.Metadata():
            return _describe_type(kind.type)
        case inspect.UnionType(types=parts) | inspect.TupleType(item_types=parts):
            more = {"of": [_describe_type(part) for part in parts]}
        case inspect.VarTupleType():
            more = {"of": [_describe_type(kind.item_type)]}
        case inspect.DictType():
            more = {"of": [_describe_type(kind.key_type), _describe_type(kind.value_type)]}
        case inspect.LiteralType():
            more = {"values": list(kind.values)}
        case _:
            more = {}
    bounds = {name: bound for name in (*_LEAST, *_MOST) if (bound := getattr(kind, name, None)) is not None}
    return {"is": type(kind).__name__.removesuffix("Type"), **bounds, **more}


def breaks(kept, today):
    """What would break a program that was written against `kept`."""
    found = [f"{key} has changed" for key in ("protocol", "records") if kept[key] != today[key]]
    found += ["a shape has moved or gone"] * (today["shapes"][: len(kept["shapes"])] != kept["shapes"])
    found += [f"the reason {reason} is gone" for reason in kept["reasons"] if reason not in today["reasons"]]
    for name, message in kept["messages"].items():
        found += (f"{name}: {each}" for each in _message_breaks(message, today["messages"].get(name)))
    return found


def _message_breaks(kept, today):
    if today is None:
        yield "it is gone"
        return
    yield from (f"its {key} has changed" for key in ("tag", "base") if kept[key] != today[key])
    for n, old in enumerate(kept["fields"]):
        new = today["fields"][n] if n < len(today["fields"]) else {}
        if new.get("name") != old["name"]:
            yield f"{old['name']} has moved or gone"
        elif not _takes_all_of(new["type"], old["type"]):
            yield f"{old['name']} has another type, or narrower bounds"
        elif "default" in old and new.get("default", ...) != old["default"]:
            yield f"{old['name']} has another default"
    yield from (
        f"{new['name']} needs a default" for new in today["fields"][len(kept["fields"]) :] if "default" not in new
    )


def _takes_all_of(new, old):
    return (
        new["is"] == old["is"]
        and set(old.get("values", ())) <= set(new.get("values", ()))
        and all(name in old and new[name] <= old[name] for name in _LEAST if name in new)
        and all(name in old and new[name] >= old[name] for name in _MOST if name in new)
        and len(new.get("of", ())) == len(old.get("of", ()))
        and all(map(_takes_all_of, new.get("of", ()), old.get("of", ())))
    )
