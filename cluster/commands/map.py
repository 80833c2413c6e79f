"""`starshard map`: a picture of one body, drawn without a running cluster."""

import difflib
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from shared.errors import StarshardError
from shared.settings import Frequency, Settings
from worldgen.sites import Site

if TYPE_CHECKING:
    from worldgen.galaxy import Body, Galaxy
    from worldgen.recipe import GalaxyRecipe

_CLOSE_UP_ZOOM = 2.0


def map_body(
    body: Annotated[str, typer.Argument(help="A body's id or name. Leave it out to list the bodies.")] = "",
    out: Annotated[Path | None, typer.Option(help="The PNG file to write.", show_default="BODY.png")] = None,
    seed: Annotated[int | None, typer.Option(help="Draw a new galaxy of this seed, not the saved one.")] = None,
    preset: Annotated[str | None, typer.Option(help="The new galaxy's rules, which decide its starters' air.")] = None,
    structures: Annotated[Frequency | None, typer.Option(help="How many structures the new galaxy has.")] = None,
    content_dir: Annotated[Path | None, typer.Option(help="A folder with templates for the new galaxy.")] = None,
    data: Annotated[Path, typer.Option(envvar="STARSHARD_DATA", help="A local cluster's folder.")] = Path("data"),
    size: Annotated[int, typer.Option(help="The picture's width in pixels, 64 to 4096. It is half as high.")] = 1024,
    zoom: Annotated[
        float | None, typer.Option(help="Pixels per block.", show_default="the whole body; 2 with --centre or --slice")
    ] = None,
    centre: Annotated[
        str | None, typer.Option(help="The place in the middle: X,Z or X,Y,Z.", show_default="pad 0")
    ] = None,
    cut: Annotated[bool, typer.Option("--slice", help="Draw a vertical cut along X, through the centre.")] = False,
    sites: Annotated[bool, typer.Option("--sites", help="List the body's structures, and draw nothing.")] = False,
) -> None:
    """Draw a body's generated terrain as a PNG."""
    from shared.content import load_content
    from worldgen.galaxy import generate_galaxy

    if not 64 <= size <= 4096:
        _fail(f"--size is from 64 to 4096, not {size}")
    if zoom is not None and not 0.001 <= zoom <= 64:
        _fail(f"--zoom is from 0.001 to 64, not {zoom:g}")
    place = None if centre is None else _read_place(centre)
    content = load_content()
    founding = {"preset": preset, "structures": structures, "content_dir": content_dir}
    given = {name: value for name, value in founding.items() if value}
    if given and seed is None:
        _fail(f"--{min(given).replace('_', '-')} is for a new galaxy, so it needs --seed")
    recipe = _saved_recipe(data) if seed is None else _new_recipe(seed, given)
    galaxy = generate_galaxy(recipe)
    if not body:
        _list_bodies(galaxy)
        return
    found = _find_body(galaxy, body)
    out = out or Path(f"{body}.png")
    if not out.parent.is_dir() or out.is_dir():
        _fail(f"cannot write {out}: " + ("it is a folder" if out.is_dir() else f"there is no folder {out.parent}"))

    from worldgen.drawing import View, draw_map, draw_slice
    from worldgen.terrain import Terrain

    blocks = sorted(content.blocks.values(), key=lambda block: block.key != "air")
    try:
        terrain = Terrain(recipe, found, {block.key: n for n, block in enumerate(blocks)})
    except KeyError as error:
        _fail(f"the galaxy uses the block {error}, which this release does not have")
    if sites:
        _list_sites(terrain.sites)
        return
    if place is None and zoom is None and not cut:
        zoom = size / found.torus.width
        view = View(size, round(found.torus.depth * zoom), 0, 0, zoom)
    else:
        x, _, z = place or (terrain.pads[0].x, None, terrain.pads[0].z)
        x, _, z = found.torus.wrap_spot(x, 0, z)
        view = View(size, size // 2, x, z, zoom or _CLOSE_UP_ZOOM)
    image = draw_slice(terrain, blocks, view, place[1] if place else None) if cut else draw_map(terrain, blocks, view)
    try:
        image.save(out, "PNG")
    except OSError as error:
        _fail(f"cannot write {out}: {error.strerror or error}")
    typer.echo(f"{out}: {found.name} ({found.id}, {found.planet_type}) round x {view.x}, z {view.z}")


def _fail(message: str) -> NoReturn:
    typer.echo(f"error: {message}", err=True)
    raise typer.Exit(2)


def _read_place(text: str) -> tuple[int, int | None, int]:
    from shared.geometry import MAX_Y, MIN_Y

    try:
        numbers = [math.floor(float(part)) for part in text.split(",")]
    except (ValueError, OverflowError):
        numbers = []
    if len(numbers) not in (2, 3):
        _fail(f"--centre is X,Z or X,Y,Z, not {text!r}")
    if len(numbers) == 3 and not MIN_Y <= numbers[1] < MAX_Y:
        _fail(f"the Y of --centre is from {MIN_Y} to {MAX_Y - 1}, not {numbers[1]}")
    return numbers[0], numbers[1] if len(numbers) == 3 else None, numbers[-1]


def _new_recipe(seed: int, founding: Mapping[str, object]) -> "GalaxyRecipe":
    from cluster.founding import draft_recipe

    if not 0 <= seed < 2**64:
        _fail(f"--seed is from 0 to {2**64 - 1}, not {seed}")
    try:
        return draft_recipe(Settings.model_validate({"seed": seed, **founding}))
    except StarshardError as error:
        _fail(str(error))


def _saved_recipe(data: Path) -> "GalaxyRecipe":
    from worldgen.recipe import UnknownGeneratorError, read_recipe

    file = data / "galaxy.json"
    try:
        return read_recipe(file.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        _fail(f"there is no galaxy in {data}: give --seed N, or the --data folder of a cluster that has run")
    except OSError as error:
        _fail(f"cannot read {file}: {error.strerror}")
    except UnknownGeneratorError as error:
        _fail(f"{file}: {error}")
    except ValueError:
        _fail(f"{file} is not a galaxy's recipe")


def _find_body(galaxy: "Galaxy", wanted: str) -> "Body":
    if found := galaxy.find(wanted):
        return found
    known = {word.casefold(): body for body in galaxy.bodies.values() for word in (body.id, body.name)}
    near = [f"{known[word].name} ({known[word].id})" for word in difflib.get_close_matches(wanted.casefold(), known)]
    hint = f"did you mean {' or '.join(near)}? " if near else ""
    _fail(f"there is no body {wanted!r}; {hint}`starshard map` without BODY lists them all")


def _list_sites(sites: Sequence[Site]) -> None:
    row = "{:<18} {:<12} {:<16} {}"
    typer.echo(row.format("kind", "name", "corner", "size"))
    for site in sites:
        typer.echo(row.format(site.kind, site.name, ",".join(map(str, site.corner)), " x ".join(map(str, site.size))))


def _list_bodies(galaxy: "Galaxy") -> None:
    row = "{:<9} {:<12} {:<9} {:<10} {:>12} {:>8} {:>5}  {}"
    typer.echo(row.format("id", "name", "kind", "type", "size", "gravity", "pads", "").rstrip())
    for body in galaxy.bodies.values():
        note = "home" if body.id == galaxy.starters[0] else "starter" if body.id in galaxy.starters else ""
        size, gravity = f"{body.torus.width} x {body.torus.depth}", f"{body.gravity:.2f}"
        typer.echo(
            row.format(body.id, body.name, body.kind, body.planet_type, size, gravity, body.pad_count, note).rstrip()
        )
