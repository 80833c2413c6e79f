"""`starshard content check`."""

from pathlib import Path
from typing import Annotated

import typer

from shared.errors import StarshardError

content = typer.Typer(help="Work on the game's content.", rich_markup_mode=None)


@content.command()
def check(
    folder: Annotated[
        Path | None,
        typer.Argument(
            exists=True, file_okay=False, help="Of templates, or with `data` and `locales`. Unset, the game's own."
        ),
    ] = None,
) -> None:
    """Name the file, entry and cause of each problem. Exits 1 if there is any."""
    from shared.content.catalogue import PACKAGED, check_content, load_content, read_user_content

    if folder and not (folder / "data").exists():
        templates, problems = read_user_content(load_content(), folder)
    else:
        templates, problems = None, check_content(folder or PACKAGED)
    if problems:
        print(*problems, sep="\n")
        raise StarshardError(f"problems found: {len(problems)}")
    kinds = load_content(folder) if templates is None else [("templates", templates)]
    print("no problems in", ", ".join(f"{len(found)} {kind.replace('_', ' ')}" for kind, found in kinds))
