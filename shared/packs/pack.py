"""A pack: its manifest, the files that count, and the hash of those."""

import hashlib
import re
import unicodedata
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import javaproperties

from shared.names import is_printable
from shared.packs.archives import Limits, Listing, listing_of, read_members
from shared.packs.findings import PackError, quoted

MANIFEST, ASSETS = "pack.properties", "assets/mcheli/"
_ID = re.compile(r"[a-z0-9][a-z0-9_.-]{0,63}")
BUILTIN_ID = "original"
ID_RULE = f"up to 64 of a-z, 0-9, `_`, `.` and `-`, beginning with a letter or digit, and not {BUILTIN_ID}"
_DATA, _NOTES = ("txt", "mqo", "obj", "mtl", "png", "ogg"), ("txt", "md", "")
_MANIFEST_BYTES = 64 << 10


class Pack(NamedTuple):
    id: str
    name: str
    files: Mapping[str, bytes]
    """By path from its root."""
    hash: str
    author: str = ""
    version: str = "1.0.0"
    description: str = ""
    has_manifest: bool = False


def read_pack(source: Path, limits: Limits = Limits(), called: str = "") -> Pack:  # noqa: B008
    """From a folder or a zip. called: the name that an upload has had. Raises `PackError`."""
    try:
        with listing_of(source, limits) as listing:
            root = _manifest_root(listing)
            files = read_members(_legacy_members(listing) if root is None else _checked_members(listing, root), limits)
        name = _printable(re.sub(r"(?i)\.zip$", "", called or source.resolve().name))
        if root is not None:
            return _described(files)
        return Pack(_id_from(name), name[:64], files, content_hash(files), version="")
    except PackError as error:
        raise PackError(f"{_printable(called) or source} is refused: {error}") from None


def is_pack_id(text: str) -> bool:
    return _ID.fullmatch(text) is not None and text != BUILTIN_ID


def content_hash(files: Mapping[str, bytes]) -> str:
    digest = hashlib.sha256()
    for path in sorted(files, key=lambda path: path.encode("utf-16-be")):
        digest.update(path.encode() + b"\0" + hashlib.sha256(files[path]).digest())
    return digest.hexdigest()


def in_load_order(packs: Iterable[Pack]) -> list[Pack]:
    """The game's own comes first, then those with no manifest. What comes later replaces what has its id."""
    ordered = sorted(packs, key=lambda pack: (pack.id != BUILTIN_ID, pack.has_manifest, pack.id))
    ids = [pack.id for pack in ordered]
    if twice := next((each for each in ids if ids.count(each) > 1), None):
        raise PackError(f"two packs have the id {twice}")
    return ordered


def _manifest_root(listing: Listing) -> str | None:
    """It may be wrapped in one folder."""
    tops = {path.partition("/")[0] + "/" for path in listing}
    return next((root for root in ("", *(tops if len(tops) == 1 else ())) if root + MANIFEST in listing), None)


def _extension(path: str) -> str:
    _, dot, extension = path.rpartition("/")[2].rpartition(".")
    return extension if dot else ""


def _checked_members(listing: Listing, root: str) -> Listing:
    members = {path.removeprefix(root): member for path, member in listing.items()}
    for path in members.keys() - {MANIFEST}:
        if "/" not in path:
            if _extension(path).lower() not in _NOTES:
                raise PackError(f"{quoted(path)} lies beside {MANIFEST}, where only .txt and .md files may")
        elif not path.startswith(ASSETS):
            raise PackError(f"{quoted(path)} lies outside {ASSETS}")
        elif path != path.lower():
            raise PackError(f"{quoted(path.removeprefix(ASSETS))} has a capital in its path")
        elif _extension(path) not in _DATA:
            raise PackError(f"{quoted(path.removeprefix(ASSETS))} is none of {', '.join(_DATA)}")
    return members


def _legacy_members(listing: Listing) -> Listing:
    """Only data is kept. Paths go into lower case, as Windows never made their authors mind it."""
    places = {path: f"/{path}".lower().partition(f"/{ASSETS}") for path in sorted(listing)}
    if len(roots := sorted({root for root, found, _ in places.values() if found})) != 1:
        several = " and ".join(quoted(root[1:] or ".") for root in roots[:2])
        raise PackError(f"it holds several packs, such as {several}" if roots else f"it has no files under {ASSETS}")
    return {ASSETS + rest: listing[path] for path, (_, _, rest) in places.items() if _extension(rest) in _DATA}


def _printable(text: str) -> str:
    return "".join(character if is_printable(character) else " " for character in text)


def _id_from(name: str) -> str:
    """If letters are lost it ends in a checksum, or else one pack would replace another with a different name."""
    name = unicodedata.normalize("NFC", name).lower()
    slug = re.sub(r"[^a-z0-9_.-]+", "-", name).strip("-._")
    if len(slug) > 64 or any(character.isalnum() and not character.isascii() for character in name):
        return f"{slug[:55] or 'pack'}-{zlib.crc32(name.encode()):08x}"
    return "pack" if slug in ("", BUILTIN_ID) else slug


def _described(files: Mapping[str, bytes]) -> Pack:
    if len(files[MANIFEST]) > _MANIFEST_BYTES:
        raise PackError(f"{MANIFEST} has more than {_MANIFEST_BYTES:,} bytes")
    try:
        read = javaproperties.loads(files[MANIFEST].decode("utf-8-sig"))
        given = {key: _printable(text).strip() for key, text in read.items()}
    except UnicodeDecodeError:
        raise PackError(f"{MANIFEST} is not UTF-8 text; save it as UTF-8") from None
    except ValueError as error:
        raise PackError(f"{MANIFEST}: {quoted(str(error))}") from None
    if not is_pack_id(pack_id := given.get("id", "")):
        raise PackError(f"{MANIFEST} needs an id of {ID_RULE}" + f", not {quoted(pack_id)}" * bool(pack_id))
    name, author, version = given.get("name") or pack_id, given.get("author", ""), given.get("version") or "1.0.0"
    about = author[:64], version[:32], given.get("description", "")[:256]
    return Pack(pack_id, name[:64], files, content_hash(files), *about, has_manifest=True)
