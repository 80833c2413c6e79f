"""Passes on what changes in the story: tells the players, pays them for beats, and sets out the relics."""

from shared.geometry import Spot
from shared.protocol import codec
from shared.protocol.story import Story
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.entities import RELIC
from world_shard.sim.ledger import changing
from world_shard.sim.player import Player
from world_shard.sim.signs import put_sign, remove_sign
from world_shard.sim.story.news import journal_of
from world_shard.sim.world import World
from worldgen.pads import PAD_RADIUS

_PAID_PER_TICK = 20


def tell_story(world: World, inbox: Inbox, outbox: Outbox) -> None:
    telling = world.telling
    if (
        world.players
        and (telling.told is None or inbox.edicts is not None)
        and (news := world.saga.news) != telling.told
    ):
        _take_up(world, telling.told, news)
    for _ in range(min(len(telling.owed), _PAID_PER_TICK)):
        if (player := world.player_at(telling.owed.pop())) is not None:
            _pay(world, player)


def _take_up(world: World, old: Story | None, news: Story) -> None:
    world.telling.told = news
    world.proclaimed.append(codec.encode(news))
    if old is None or (old.key, old.beats) != (news.key, news.beats):
        world.telling.owed = [player.handle for player in world.players.values()]
    for player in world.players.values() if old is not None and old.key != news.key else ():
        world.tell(player, journal_of(world, player.progress))
    _set_out_relics(world)


def _pay(world: World, player: Player) -> None:
    """Latecomers catch up."""
    if (story := world.saga.story) is None:
        return
    paid = player.progress.tally(key := f"{story.key}/paid")
    if (due := world.saga.beats - 1) > paid:
        with changing(world, player, Story.NAME):
            knowledge = player.progress.knowledge + story.knowledge * (due - paid)
            player.progress = player.progress._replace(knowledge=knowledge).with_tally(key, due)


def _set_out_relics(world: World) -> None:
    relics, wanted = world.telling.relics, _relics_due(world)
    for slot in [slot for slot, relic in relics.items() if relic not in wanted]:
        world.entities.remove(slot)
        remove_sign(world, relics.pop(slot)[1])
    for number, (x, y, z) in [relic for relic in wanted if relic not in relics.values()]:
        model = "core" if number is None else "fragment"
        relics[world.entities.add((x + 0.5, float(y), z + 0.5), 0.0, 0.0, RELIC, "", model)] = number, (x, y, z)
        put_sign(world, (x, y, z), "relic")


def _relics_due(world: World) -> list[tuple[int | None, Spot]]:
    """Fragments lie on the rim of the first pad, where nobody can dig them out of reach or build them in."""
    due: list[tuple[int | None, Spot]] = []
    for number, body in enumerate(world.saga.fragments):
        if body == world.facts.id:
            pad, side = world.facts.pads[0], (-1) ** number * (PAD_RADIUS - 1)
            due.append((number, world.torus.wrap_spot(pad.x + side, pad.y + 1, pad.z + number // 2 * 2 - 3)))
    markers = (marker for site in world.facts.nature.sites for marker in site.markers if marker.kind == "core")
    return due + [(None, marker[1:4]) for marker in markers if world.saga.stage == "core"]
