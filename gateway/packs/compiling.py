"""Compiles a set of packs to a generation, with a report on each."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import shared
from shared.content import load_content
from shared.names import is_printable
from shared.packs.builtin import builtin_pack
from shared.packs.bundle import bundle_of
from shared.packs.digest import encode_digest
from shared.packs.findings import PackError
from shared.packs.library import Library, definition_files, load_library
from shared.packs.pack import ASSETS, Pack
from shared.store.pack_changes import Compiled

MAX_DEFINITIONS, MAX_DEFINITION_BYTES = 5_000, 16 << 20
"""Of all packs together, since every shard and every client holds them all."""
MAX_BLOB_BYTES = 64 << 20
PROBLEMS_LISTED, _KEYS_LISTED = 200, 50
_SHAPING = "packs/**/*.py", "packs/original/*/*", "item_types.py", "content/data/*.json"


@cache
def release_stamp() -> str:
    """Of all but the operators' packs that decides what they compile to."""
    root, stamp = Path(shared.__file__).parent, hashlib.sha256()
    for path in sorted(path for pattern in _SHAPING for path in root.glob(pattern)):
        stamp.update(path.read_bytes())
    return stamp.hexdigest()


def compile_packs(packs: Sequence[Pack]) -> Compiled:
    """On top of the built-in one. Raises `PackError`."""
    packs = [builtin_pack(), *packs]
    files = [(folder, name, pack.files[path]) for pack, folder, name, path in definition_files(packs)]
    if len(files) > MAX_DEFINITIONS or sum(len(data) for _, _, data in files) > MAX_DEFINITION_BYTES:
        most = f"{MAX_DEFINITIONS:,} files or {MAX_DEFINITION_BYTES >> 20} MiB"
        raise PackError(f"all packs together would have more than {most} of vehicles, weapons and throwables")
    library = load_library(packs)
    armoury, blobs = bundle_of(library, packs, load_content())
    if any(len(blob.data) > MAX_BLOB_BYTES for blob in blobs.values()):
        raise PackError(f"a picture, a sound, a compiled model or the index has more than {MAX_BLOB_BYTES >> 20} MiB")
    reports = {pack.id: report_on(pack.id, library) for pack in packs}
    return Compiled(release_stamp(), armoury.index, blobs, encode_digest(files, armoury), reports)


def report_on(pack_id: str, library: Library) -> dict[str, Any]:
    counts, unknown, problems = Counter[str](), defaultdict[str, set[str]](set), list[str]()
    for findings in (findings for pack, findings in library.findings if pack == pack_id):
        folder = findings.file.removeprefix(ASSETS).partition("/")[0]
        counts[folder] += folder != "textures"
        unknown[folder] |= set(map(_shown, findings.unknown_keys))
        for file, line, message in findings.problems:
            problems.append(_shown(f"{file}{'' if line is None else f':{line}'}: {message}"))
    return {
        "files": dict(+counts),
        "problem_count": len(problems),
        "problems": problems[:PROBLEMS_LISTED],
        "unknown_keys": {folder: sorted(keys)[:_KEYS_LISTED] for folder, keys in unknown.items() if keys},
    }


def _shown(text: str) -> str:
    return text[:600] if is_printable(text) else repr(text[:600])[1:-1]
