"""Settlers and vendors, who are about while a player is near, and each player's standing with them."""

import math

from shared.protocol.ground import Greeting
from shared.protocol.intents import Talk
from shared.protocol.limits import TAMING_BLOCKS, TRADER_BLOCKS, VENDOR_BLOCKS
from shared.protocol.reasons import Reason
from world_shard.sim.access import LAG_SLACK_BLOCKS, Verdict
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.entities import PLAYER, SETTLER, TRADER, VENDOR
from world_shard.sim.life.targets import check_target
from world_shard.sim.player import Player
from world_shard.sim.world import World
from worldgen.names import draw_name
from worldgen.sites import Site

TALK, TRADE, MISSION = 1, 2, 3
"""What each adds to a standing."""
_KNOWN, _TRUSTED = 10, 40
_AWAKE_BLOCKS, _ASLEEP_BLOCKS = 160, 220
_ROUND_TICKS = 20
_LISTENING_S = 8.0


def people_settlements(world: World, inbox: Inbox, outbox: Outbox) -> None:
    turn, settlements, entities = world.tick % _ROUND_TICKS, world.sites.settlements, world.entities
    for site in settlements[turn::_ROUND_TICKS]:
        is_peopled = site in world.wildlife.settlers
        blocks = _ASLEEP_BLOCKS if is_peopled else _AWAKE_BLOCKS
        is_visited = bool(entities.within(entities.slots_of(PLAYER), world.torus, world.sites.middle(site), blocks))
        if is_visited and not is_peopled:
            world.wildlife.settlers[site] = _add_people(world, site)
        elif is_peopled and not is_visited:
            for slot in world.wildlife.settlers.pop(site):
                entities.remove(slot)


def _add_people(world: World, site: Site) -> list[int]:
    dice, names, slots = world.sites.dice("people", site.corner), set[str](), []
    for kind, x, y, z, theme in site.markers:
        if kind in ("vendor", "resident"):
            home, role = (x + 0.5, float(y), z + 0.5), VENDOR if kind == "vendor" else SETTLER
            slot = world.entities.add(home, 90.0 * dice.integer(-1, 2), 0.0, role, draw_name(dice, names), theme)
            world.entities.minds["home_x"][slot], world.entities.minds["home_z"][slot] = home[::2]
            slots.append(slot)
    return slots


def talk(world: World, player: Player, intent: Talk) -> Verdict:
    if refusal := check_target(world, player, intent, TAMING_BLOCKS):
        return refusal
    if (site := _home_of(world, intent.entity)) is None:
        return Reason.NOTHING_THERE
    body, (x, _, z) = world.entities.records[intent.entity], world.entities.position(player.slot)
    standing = raise_standing(world, player, site, 0 if int(body["handle"]) in player.met else TALK)
    player.met.add(int(body["handle"]))
    body["yaw"] = math.degrees(math.atan2(*world.torus.offset(body["x"], body["z"], x, z)))
    body["moved_tick"], world.entities.minds["still_s"][intent.entity] = world.tick, world.now_s + _LISTENING_S
    rank = "trusted" if standing >= _TRUSTED else "known" if standing >= _KNOWN else "stranger"
    world.tell_once_stored(player, Greeting(intent.entity, site.name, standing, rank))
    return None


def find_market(world: World, player: Player, theme: str | None) -> Site | None:
    """The settlement of a vendor who is near enough. theme: None for any."""
    entities, here = world.entities, world.entities.position(player.slot)
    near = entities.within(entities.slots_of(VENDOR), world.torus, here, VENDOR_BLOCKS + LAG_SLACK_BLOCKS)
    near += entities.within(entities.slots_of(TRADER), world.torus, here, TRADER_BLOCKS + LAG_SLACK_BLOCKS)
    return next((_home_of(world, slot) for slot in near if theme in (None, entities.labels[slot][1])), None)


def raise_standing(world: World, player: Player, site: Site, by: int) -> int:
    standings, key = dict(player.progress.standing), f"{world.facts.id}/{site.name}"
    standings[key] = standings.get(key, 0) + by
    if by:
        player.progress = player.progress._replace(standing=tuple(standings.items()))
    return standings[key]


def _home_of(world: World, slot: int) -> Site | None:
    return next((site for site, slots in world.wildlife.settlers.items() if slot in slots), None)
