"""A region editor: mark two corners, then fill, copy, paste and undo."""

import math
import re

from starshard_regions import jobs
from starshard_regions.jobs import Job
from world_shard.plugins import Player, Plugin, Refusal, Spot, World, hookimpl

EDIT = "regions.edit"
MOST_CELLS = 32_768
_PLACE = re.compile(r"(-?[0-9]{1,6})[, ]+(-?[0-9]{1,6})[, ]+(-?[0-9]{1,6})")


@hookimpl
def starshard_register(plugin: Plugin) -> None:
    plugin.command("corner", corner, usage="1 | 2 [x y z]", permission=EDIT)
    plugin.command("fill", fill, usage="block", permission=EDIT)
    plugin.command("copy", copy, permission=EDIT)
    plugin.command("paste", paste, usage="[x y z]", permission=EDIT)
    plugin.command("undo", undo, permission=EDIT)
    plugin.command("cancel", cancel, permission=EDIT)
    plugin.command("forget", forget, permission=EDIT)
    plugin.system(jobs.work)


def corner(world: World, player: Player, words: str) -> None:
    which, _, place = words.partition(" ")
    if which not in ("1", "2"):
        raise Refusal("Write /corner 1 or /corner 2, with x y z unless it is where you stand.")
    spot = _read_place(world, player, place)
    world.state.put(f"corners/{player.id}", world.state.get(f"corners/{player.id}", {}) | {which: spot})
    world.tell(player, "Corner {} is at {} {} {}.".format(which, *spot))


def fill(world: World, player: Player, words: str) -> None:
    if not world.is_plain(block := words.lower().replace(" ", "_")):
        raise Refusal("Name a block, as in /fill stone or /fill air. Containers and landmarks will not do.")
    jobs.start(world, player, Job("fill", player.id, *_region(world, player), block))


def copy(world: World, player: Player, words: str) -> None:
    jobs.start(world, player, Job("copy", player.id, *_region(world, player)))


def paste(world: World, player: Player, words: str) -> None:
    jobs.require_idle(world, player)
    if (clip := jobs.book(world, jobs.CLIP, player.id)) is None or clip.pages_done < clip.pages:
        raise Refusal("Use /copy first.")
    jobs.start(world, player, Job("paste", player.id, _read_place(world, player, words), clip.size))


def undo(world: World, player: Player, words: str) -> None:
    jobs.require_idle(world, player)
    if (last := jobs.book(world, jobs.UNDO, player.id)) is None:
        raise Refusal("There is nothing to undo.")
    jobs.start(world, player, Job("undo", player.id, last.low, last.size))


def cancel(world: World, player: Player, words: str) -> None:
    if not jobs.stop(world, player.id):
        raise Refusal("Nothing is under way.")
    world.tell(player, "Stopped. /undo takes back what was changed.")


def forget(world: World, player: Player, words: str) -> None:
    jobs.require_idle(world, player)
    world.state.delete(f"corners/{player.id}")
    for name in (jobs.CLIP, jobs.UNDO):
        jobs.clear_book(world, name, player.id)
    world.tell(player, "Your corners, your copy and your undo are forgotten.")


def _read_place(world: World, player: Player, words: str) -> Spot:
    if words and not (match := _PLACE.fullmatch(words)):
        raise Refusal("A place is three whole numbers: x y z.")
    x, y, z = map(int, match.groups()) if words and match else player.spot
    if y not in world.heights:
        raise Refusal(f"y lies between {world.heights[0]} and {world.heights[-1]}.")
    return world.wrap((x, y, z))


def _region(world: World, player: Player) -> tuple[Spot, Spot]:
    """Its low corner and its size."""
    if len(corners := world.state.get(f"corners/{player.id}", {})) < 2:
        raise Refusal("Mark a region first, with /corner 1 and /corner 2.")
    (x, y, z), (dx, dy, dz) = corners["1"], world.offset(corners["1"], corners["2"])
    size = abs(dx) + 1, abs(dy) + 1, abs(dz) + 1
    if math.prod(size) > MOST_CELLS:
        raise Refusal(f"That region has {math.prod(size)} cells, and at most {MOST_CELLS} are allowed.")
    return (x + min(dx, 0), y + min(dy, 0), z + min(dz, 0)), size
