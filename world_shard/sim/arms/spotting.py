"""Marks, which a player's pod or rangefinder makes for them and their allies."""

from collections.abc import Iterable
from itertools import chain, islice

from shared.geometry import Point
from shared.link import SLOT_MASK
from shared.protocol.arms import Spot, Spotted
from shared.protocol.limits import RANGEFINDER_ITEM, TICKS_PER_S
from world_shard.sim.arms.arsenal import Sighting
from world_shard.sim.arms.layouts import ANYWHERE, SORTS
from world_shard.sim.arms.target_kernels import in_view
from world_shard.sim.arms.targets import survey
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.cooldowns import cool_down, is_ready
from world_shard.sim.player import Player
from world_shard.sim.suit.vital_kernels import EYES
from world_shard.sim.world import World

MOST_MARKS = 32
"""That a player has made, and that one is shown."""
_RANGEFINDER_CONE, _RANGEFINDER_S, _COOLDOWN_S = (400.0, 20.0), 15, 1.0
_REPORT_TICKS, _SIGHTINGS_PER_TICK = 10, 4


def use_rangefinder(world: World, player: Player, intent: Spot, outbox: Outbox) -> None:
    has_one = any(stack is not None and stack.item == RANGEFINDER_ITEM for stack in player.inventory)
    if has_one and is_ready(world, player, RANGEFINDER_ITEM):
        cool_down(world, player, RANGEFINDER_ITEM, _COOLDOWN_S)
        x, y, z = world.entities.position(player.slot)
        view = intent.yaw, intent.pitch
        world.arms.sightings[player] = Sighting((x, y + EYES, z), view, _RANGEFINDER_CONE, SORTS, _RANGEFINDER_S)


def side_of(world: World, slot: int) -> int | None:
    """A player's id; None for a creature. A rig is on the side of its crew, and without one on its owner's."""
    if (rig := world.rigs.by_slot.get(slot)) is not None:
        if not rig.seated:
            return rig.owner.player
        slot = next(iter(rig.seated.values())).player_slot
    return None if (player := world.players.get(slot)) is None else player.id


def _spot(world: World, player: Player, sighting: Sighting) -> None:
    scene, cells, team = survey(world), world.terrain.occupancy.cells, {player.id, *player.allies}
    eye, (yaw, pitch), (blocks, degrees), sorts, seconds = sighting
    view, cone = (float(yaw), float(pitch)), (float(blocks), float(degrees), 0.0, 0.0)
    own = player.handle, scene.targets["rig"].item(player.slot)
    wanted = sum(1 << SORTS.index(sort) for sort in sorts), ANYWHERE, 2 * MOST_MARKS
    found = in_view(scene.targets, scene.boxes, cells, eye, view, own, wanted, cone)
    slots = [slot for slot in found.tolist() if side_of(world, slot) not in team]
    mark(world, player.id, scene.targets["handle"][slots[::-1]].tolist(), seconds)


def mark(world: World, player_id: int, marked: Iterable[int | Point], seconds: int) -> bool:
    """A player has one place marked at a time. The latest marks are kept."""
    new = dict.fromkeys(marked, world.tick + seconds * TICKS_PER_S)
    has_place = any(isinstance(key, tuple) for key in new)
    old = world.arms.marks.get(player_id, {})
    kept = [(key, tick) for key, tick in old.items() if key not in new and not (has_place and isinstance(key, tuple))]
    world.arms.marks[player_id] = dict([*kept, *new.items()][-MOST_MARKS:])
    return True


def share_marks(world: World, inbox: Inbox, outbox: Outbox) -> None:
    arms = world.arms
    if not (arms.sightings or arms.marks or arms.shown_marks):
        return
    for player in list(islice(arms.sightings, _SIGHTINGS_PER_TICK)):
        sighting = arms.sightings.pop(player)
        if world.player_at(player.handle) is player:
            _spot(world, player, sighting)
    if world.tick % _REPORT_TICKS == 0:
        live = ({key: end for key, end in marks.items() if end > world.tick} for marks in arms.marks.values())
        arms.marks = {spotter: marks for spotter, marks in zip(arms.marks, live, strict=True) if marks}
        arms.shown_marks = {player for player in arms.shown_marks if not player.gone}
    for slot in range(world.tick % _REPORT_TICKS, len(world.entities.records), _REPORT_TICKS):
        if (viewer := world.players.get(slot)) is not None:
            _report(world, viewer)


def _report(world: World, player: Player) -> None:
    arms = world.arms
    team = [arms.marks[each] for each in (player.id, *player.allies) if each in arms.marks]
    keys = islice(dict.fromkeys(chain.from_iterable(map(reversed, team))), MOST_MARKS)
    marks = tuple(filter(None, (_place(world, key) for key in keys)))
    if marks or player in arms.shown_marks:
        world.tell(player, Spotted(marks))
        (arms.shown_marks.add if marks else arms.shown_marks.remove)(player)


def _place(world: World, key: int | Point) -> tuple[str, float, float, float] | None:
    if isinstance(key, tuple):
        return "block", *key
    targets, slot = survey(world).targets, key & SLOT_MASK
    if targets["handle"].item(slot) != key:
        return None
    return SORTS[targets["sort"].item(slot)], *world.entities.position(slot)
