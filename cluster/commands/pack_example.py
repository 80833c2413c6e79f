"""`starshard packs example`."""

from pathlib import Path
from typing import Annotated

import typer

from shared.errors import StarshardError


def example(
    folder: Annotated[Path, typer.Argument(file_okay=False, help="A new or empty folder.")],
    pack_id: Annotated[str, typer.Option("--id", help="The new pack's id.")] = "example",
) -> None:
    """Write out the game's own vehicles as a pack to start from."""
    from shared.packs.builtin import builtin_pack
    from shared.packs.pack import ID_RULE, MANIFEST, is_pack_id

    if not is_pack_id(pack_id):
        raise StarshardError(f"--id takes {ID_RULE}")
    manifest = f"id = {pack_id}\nname = {pack_id}\nauthor =\nversion = 1.0.0\ndescription =\n"
    files = {MANIFEST: manifest.encode(), **builtin_pack().files}
    try:
        if folder.exists() and any(folder.iterdir()):
            raise StarshardError(f"{folder} is not empty")
        for path, data in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(data)
    except OSError as error:
        raise StarshardError(f"{folder} cannot be written: {error.strerror}") from None
    print(f"wrote {len(files)} files to {folder}")
