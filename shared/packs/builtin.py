"""The game's own pack, which lies beneath all others."""

from functools import cache
from pathlib import Path

from shared.packs.pack import ASSETS, BUILTIN_ID, Pack, content_hash

_SOURCE = Path(__file__).with_name("original")


@cache
def builtin_pack() -> Pack:
    # Read as text, so that the line ends of a checkout do not change the hash.
    files = {
        ASSETS + path.relative_to(_SOURCE).as_posix(): path.read_text("utf-8").encode()
        for path in sorted(_SOURCE.glob("*/[!.]*.txt"))
    }
    return Pack(BUILTIN_ID, "Starshard", files, content_hash(files), description="The game's own vehicles")
