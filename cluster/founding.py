"""Readies a database for this release: its schema, its galaxy and an id for every block."""

import secrets

from shared.content import ContentError, load_content
from shared.content.catalogue import with_user_content
from shared.errors import StarshardError
from shared.plugins import content_with_plugins
from shared.settings import Settings
from shared.store.database import Database
from shared.store.galaxy import GalaxyRow, found_galaxy, read_galaxy, register_blocks
from shared.store.schema import migrate
from worldgen.recipe import GalaxyOptions, GalaxyRecipe, UnknownGeneratorError, new_recipe, read_recipe

DEFAULT_PRESET = "sandbox"


def draft_recipe(settings: Settings) -> GalaxyRecipe:
    """The recipe that a galaxy would get if it were made now."""
    try:
        content = with_user_content(load_content(), settings.content_dir)
    except ContentError as error:
        raise StarshardError(str(error)) from None
    preset = settings.preset or DEFAULT_PRESET
    if preset not in content.presets:
        raise StarshardError(f"there is no preset {preset!r}; choose from {', '.join(content.presets)}")
    options = GalaxyOptions(
        systems=settings.systems,
        ore=settings.ore,
        flora=settings.flora,
        exotic=settings.exotic,
        structures=settings.structures,
        stations=settings.stations,
        derelicts=settings.derelicts,
        start_air=content.presets[preset].start_air,
    )
    return new_recipe(secrets.randbits(63) if settings.seed is None else settings.seed, options, content)


async def open_galaxy(settings: Settings) -> GalaxyRow:
    """Make the galaxy if there is none. Every role calls this as it starts, in any order."""
    database = Database.from_settings(settings, size=1)
    try:
        await migrate(database)
        try:
            await read_galaxy(database)
        except StarshardError:
            # Only now, since a bad template must not stop a galaxy that will never use it.
            await found_galaxy(database, draft_recipe(settings).model_dump_json(), settings.preset or DEFAULT_PRESET)
        await register_blocks(database, content_with_plugins(settings.plugins).blocks)
        galaxy = await read_galaxy(database)
    finally:
        await database.close()
    _refuse_disagreement(settings, galaxy)
    return galaxy


def trial_galaxy() -> GalaxyRow:
    """One that is stored nowhere."""
    content = load_content()
    block_ids = {key: n for n, key in enumerate(sorted(content.blocks, key=lambda key: key != "air"))}
    recipe = new_recipe(0, GalaxyOptions(), content).model_dump_json()
    return GalaxyRow(id="", recipe=recipe, preset=DEFAULT_PRESET, block_ids=block_ids)


def _refuse_disagreement(settings: Settings, galaxy: GalaxyRow) -> None:
    try:
        recipe = read_recipe(galaxy.recipe)
    except UnknownGeneratorError as error:
        raise StarshardError(str(error)) from None
    stored = {"seed": recipe.seed, "preset": galaxy.preset, **recipe.options.model_dump()}
    for name in sorted(settings.model_fields_set & stored.keys()):
        if (given := getattr(settings, name)) is not None and given != stored[name]:
            raise StarshardError(
                f"this galaxy was made with {name} {stored[name]}, not {given}; "
                "leave the setting out, or use another data folder or database"
            )
