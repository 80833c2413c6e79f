"""The game's own pack, which lies beneath all others."""

from functools import cache
from itertools import chain
from pathlib import Path

from shared.packs.pack import ASSETS, BUILTIN_ID, Pack, content_hash
from shared.packs.sketches.icons import draw_icon
from shared.packs.sketches.paints import texture
from shared.packs.sketches.solids import read_sketch
from shared.packs.sketches.wavefront import encode_obj

_SOURCE = Path(__file__).with_name("original")


@cache
def builtin_pack() -> Pack:
    files = {f"{name}.txt": text.encode() for name, text in _sources("txt").items()}
    paints = texture()
    for name, text in _sources("sketch").items():
        parts, (folder, key) = read_sketch(text), name.split("/")
        files |= {f"models/{name}.obj": encode_obj(parts), f"textures/{name}.png": paints}
        if folder != "bullets":
            files[f"textures/items/{key}.png"] = draw_icon(chain(*parts.values()))
    files = {ASSETS + path: data for path, data in files.items()}
    return Pack(BUILTIN_ID, "Starshard", files, content_hash(files), description="The game's own vehicles")


def builtin_weapons() -> list[str]:
    return [name.removeprefix("weapons/") for name in _sources("txt") if name.startswith("weapons/")]


def _sources(extension: str) -> dict[str, str]:
    """By folder and id. They are read as text, so that a checkout's line ends do not change the hash."""
    paths = sorted(_SOURCE.glob(f"*/[!.]*.{extension}"))
    return {f"{path.parent.name}/{path.stem}": path.read_text("utf-8") for path in paths}
