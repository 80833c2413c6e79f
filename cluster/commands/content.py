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
            exists=True,
            file_okay=False,
            help="Of templates, or with `data` and `locales`. Unset, the game's own and its plugins'.",
        ),
    ] = None,
) -> None:
    """Name the file, entry and cause of each problem. Exits 1 if there is any."""
    from shared.content.catalogue import PACKAGED, check_content, load_content, read_user_content
    from shared.plugins import add_content, find_plugins

    plugins = [] if folder else find_plugins()
    if folder and not (folder / "data").exists():
        templates, problems = read_user_content(load_content(), folder)
    else:
        templates, problems = None, check_content(folder or PACKAGED, {p.name: p.content for p in plugins if p.content})
    if problems:
        print(*problems, sep="\n")
        raise StarshardError(f"problems found: {len(problems)}")
    kinds = (
        [("templates", templates)]
        if templates is not None
        else load_content(folder)
        if folder
        else add_content(plugins)[0]
    )
    print("no problems in", ", ".join(f"{len(found)} {kind.replace('_', ' ')}" for kind, found in kinds))
