"""What clients fetch of some packs: blobs, each at `/packs/HASH` by its SHA-256 in hex, of which one is their index.

The index is JSON. Records are objects under the readers' own names, points are lists, and ids and paths are in lower
case. A `values` has only what differs from its `defaults`, and neither has recipes or the lines that make seats,
batteries and parts.

    packs       [{id, name, author, version, hash}], in load order
    defaults    {helicopters, planes, tanks, vehicles, weapons, throwables}, each {key: value}
    vehicles    {id: {kind, item, values, seats: [{key, figures}], batteries: [{weapon, mounts}],
                      parts: [{name, key, parent, figures}], boxes: [{at, width, height, factor}], is_limited,
                      model: hash or null, paints: [hash or null], icon: hash or null}}
    weapons     {id: {values, with price: [[item, amount]] for `suppliednum` rounds}}
    throwables  {id: {item, values, icon: hash or null}}
    huds        {id: [{name, numbers: [program], text, arguments}]}
    files       {path: hash}, for textures/{gui,bullets,throwable,items,item}/NAME.png and sounds/NAME.ogg, and for
                models/{bullets,throwable}/NAME, which has no extension
    items       [the fields of `item_type`, with names: {language: text}, always with `en`, and picture: hash or null]
    recipes     [the fields of `recipe_type`]

A model is MessagePack: [{part, positions, normals, uvs}], one for each part, which is "" for what comes before the
first `$`. The other three are bytes of little-endian float32 for unindexed triangles, with 3, 3 and 2 to a corner.
Positions are in blocks, fronts run counter-clockwise, and v is 0 at the picture's top.
"""

import hashlib
import io
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import msgspec
from PIL import Image

from shared.content import Content
from shared.item_types import item_type, recipe_type
from shared.packs.armoury import Armoury, armoury_of
from shared.packs.findings import Findings
from shared.packs.goods import RIG, THROWABLE, Goods, goods_of, item_key
from shared.packs.keys import Key, Values, gather
from shared.packs.library import Library
from shared.packs.meshes import Model
from shared.packs.pack import ASSETS, Pack, in_load_order
from shared.packs.prices import price_of
from shared.packs.shading import compile_model
from shared.packs.vehicle_keys import VEHICLE_KEYS
from shared.packs.weapons import THROWABLE_KEYS, WEAPON_KEYS

JSON, MODEL, PNG, OGG = "application/json", "application/vnd.msgpack", "image/png", "audio/ogg"
MAX_PICTURE_PIXELS = 8_192
"""Along a side."""
_SHARED_PICTURES = tuple(f"textures/{folder}/" for folder in ("gui", "bullets", "throwable", "items", "item"))
_SHARED_MODELS = "bullets/", "throwable/"
_LISTED_ELSEWHERE = {"addseat", "addgunnerseat", "addfixrotseat", "addweapon", "addturretweapon"}
_LISTED_ELSEWHERE |= {"addrecipe", "addshapelessrecipe"}
_TABLES: dict[str, dict[str, Key]] = VEHICLE_KEYS | {"weapons": WEAPON_KEYS, "throwables": THROWABLE_KEYS}
_DEFAULTS = {
    kind: gather((), {name: key for name, key in table.items() if not key.part and name not in _LISTED_ELSEWHERE})
    for kind, table in _TABLES.items()
}


class Blob(NamedTuple):
    media_type: str
    data: bytes


class Bundle(NamedTuple):
    armoury: Armoury
    """With the hash of the index."""
    blobs: dict[str, Blob]
    """By hash."""


class _Blobs(dict[str, Blob]):
    def add(self, media_type: str, data: bytes) -> str:
        self[digest := hashlib.sha256(data).hexdigest()] = Blob(media_type, data)
        return digest

    def add_model(self, model: Model, is_smooth: bool = True) -> str | None:
        return self.add(MODEL, compile_model(model, is_smooth)) if model else None


def bundle_of(library: Library, packs: Iterable[Pack], content: Content) -> Bundle:
    """The same packs and content give the same hashes. A picture that is left out joins the library's findings."""
    blobs, ordered, armoury = _Blobs(), in_load_order(packs), armoury_of(library)
    media, goods = media_in(ordered, library), goods_of(armoury, content)

    def add_first(*paths: str) -> str | None:
        return next((blobs.add(*media[path]) for path in paths if path in media), None)

    def icon_of(key: str) -> str | None:
        return add_first(f"textures/item/{key}.png", f"textures/items/{key}.png")

    vehicles = {
        key: {
            "kind": vehicle.kind,
            "item": item_key(RIG, key),
            "values": _unusual(vehicle.values, vehicle.kind),
            **{name: _records(getattr(vehicle, name)) for name in ("seats", "batteries", "parts")},
            "boxes": _records(armoury.boxes[key]),
            "is_limited": vehicle.is_limited,
            "model": blobs.add_model(library.model_of(vehicle), vehicle.values["smoothshading"]),
            "paints": [add_first(f"textures/{vehicle.kind}/{n}.png") for n in (key, *vehicle.values["addtexture"])],
            "icon": icon_of(key),
        }
        for key, vehicle in library.vehicles.items()
    }
    files = {path: add_first(path) for path in media if path.startswith((*_SHARED_PICTURES, "sounds/"))}
    files |= {
        f"models/{n}": blobs.add_model(each) for n, each in library.models.items() if n.startswith(_SHARED_MODELS)
    }
    index = {
        "packs": [{name: getattr(p, name) for name in ("id", "name", "author", "version", "hash")} for p in ordered],
        "defaults": _DEFAULTS,
        "vehicles": vehicles,
        "weapons": {
            key: {"values": _unusual(values, "weapons") | {"price": _price_of_rounds(values, content)}}
            for key, values in library.weapons.items()
        },
        "throwables": {
            key: {"item": item_key(THROWABLE, key), "values": _unusual(values, "throwables"), "icon": icon_of(key)}
            for key, values in library.throwables.items()
        },
        "huds": {key: _records(script) for key, script in library.huds.items()},
        "files": files,
        "items": [
            msgspec.structs.asdict(item_type(item, {}))
            | {"names": _names_of(key, goods, armoury), "picture": icon_of(goods.ids[key])}
            for key, item in goods.items.items()
        ],
        "recipes": [recipe_type(recipe) for recipe in goods.recipes.values()],
    }
    digest = blobs.add(JSON, msgspec.json.encode(index, order="deterministic"))
    return Bundle(replace(armoury, index=digest), blobs)


def _records(records: Iterable[Any]) -> list[dict[str, Any]]:
    return [record._asdict() for record in records]


def _unusual(values: Values, kind: str) -> Values:
    return {name: values[name] for name, usual in _DEFAULTS[kind].items() if values.get(name, usual) != usual}


def _price_of_rounds(weapon: Values, content: Content) -> list[tuple[str, int]]:
    wanted = ((each["item"], each["variant"], each["amount"]) for each in weapon["item"])
    return [(part.item, part.count) for part in price_of(wanted, content)]


def _names_of(item: str, goods: Goods, armoury: Armoury) -> dict[str, str]:
    key = goods.ids[item]
    values = armoury.vehicles[key].values if item.startswith(RIG) else armoury.throwables[key]
    given = {name["locale"].lower().partition("_")[0]: name["text"] for name in values["adddisplayname"]}
    return {"en": values["displayname"]} | given


def media_in(ordered: Iterable[Pack], library: Library) -> Mapping[str, Blob]:
    """By path under the assets. A picture that is left out joins the library's findings."""
    media = {}
    for pack in ordered:
        for path, data in sorted(pack.files.items()):
            name = path.removeprefix(ASSETS)
            if name.startswith("sounds/") and name.endswith(".ogg"):
                media[name] = Blob(OGG, data)
            elif name.startswith("textures/") and name.endswith(".png"):
                try:
                    media[name] = Blob(_picture_type(data), data)
                except ValueError as error:
                    library.findings.append((pack.id, findings := Findings(path)))
                    findings.report(None, f"{error}, so it is left out")
    return media


def _picture_type(data: bytes) -> str:
    """From its header alone. Java goes by that too, so some files that end in `.png` are something else."""
    too_large = ValueError(f"it has more than {MAX_PICTURE_PIXELS:,} pixels to a side")
    try:
        with warnings.catch_warnings(action="ignore"):
            picture = Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "GIF", "BMP"))
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError):
        raise ValueError("it is no picture") from None
    if max(picture.size) > MAX_PICTURE_PIXELS:
        raise too_large
    return picture.get_format_mimetype() or PNG
