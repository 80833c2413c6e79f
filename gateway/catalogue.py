"""What a client is told about the galaxy and its content, encoded once."""

from collections.abc import Mapping

import msgspec

from shared.content import Content
from shared.protocol import codec, state
from worldgen.galaxy import Galaxy

_FRONT_PAGE = b"This is a Starshard server. Clients connect to the WebSocket at /play.\n"


def encode_catalogue(content: Content, block_ids: Mapping[str, int], galaxy: Galaxy) -> bytes:
    blocks = [
        state.BlockType(
            id=block_ids[block.key],
            drops=tuple((drop.item, drop.count) for drop in block.drops),
            **{name: getattr(block, name) for name in state.BlockType.__struct_fields__ if name not in ("id", "drops")},
        )
        for block in content.blocks.values()
    ]
    items = [
        state.ItemType(
            item.key,
            item.category,
            item.stack,
            None if item.block is None else block_ids[item.block],
            *((item.tool.kind, item.tool.tier, item.tool.power) if item.tool else (None, 0, 0.0)),
        )
        for item in content.items.values()
    ]
    systems = [state.StarSystem(system.id, system.name, system.x, system.y) for system in galaxy.systems]
    bodies = [
        state.Body(
            b.id, b.name, b.kind, b.system, b.parent, b.planet_type, b.torus.width, b.torus.depth, b.gravity, b.orbit
        )
        for b in galaxy.bodies.values()
    ]
    return codec.encode_all([*blocks, *items, *systems, *bodies])


def public_files(content: Content) -> dict[str, tuple[str, bytes]]:
    """What the game port serves over plain HTTP: content type and body, by path."""
    locales = {
        f"/locales/{language}.json": ("application/json", msgspec.json.encode(texts))
        for language, texts in content.locales.items()
    }
    return {"/": ("text/plain; charset=utf-8", _FRONT_PAGE), **locales}
