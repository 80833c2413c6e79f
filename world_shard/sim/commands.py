"""The chat commands that change the game. Each needs an admin and the rule `cheats`, and goes into the audit log."""

import re
from collections.abc import Callable
from typing import NamedTuple

from shared.cells import Stack
from shared.geometry import MAX_Y, MIN_Y, Point
from shared.names import is_printable, name_key
from shared.protocol.ground import Reply
from shared.protocol.intents import Command
from shared.protocol.reasons import Reason
from shared.protocol.usages import HELP
from shared.records import Cheat
from world_shard.sim.access import LATER, Later, Verdict
from world_shard.sim.arrival_places import find_ground
from world_shard.sim.elements import sky
from world_shard.sim.inventory import give_some
from world_shard.sim.ledger import changing
from world_shard.sim.player import Player
from world_shard.sim.rule_changes import POWERS, review_rules
from world_shard.sim.ship.fitting import fit
from world_shard.sim.story.marks import mark
from world_shard.sim.suit.beaming import carry_off
from world_shard.sim.travel import depart
from world_shard.sim.world import World
from worldgen.chart import HIDDEN_BODY

_DONE = Reply("reply.done")
_HOURS = {"midnight": 0, "dawn": 6, "day": 9, "noon": 12, "dusk": 18, "night": 21}
_NUMBER = r"-?[0-9]{1,6}(?:\.[0-9]+)?"


class _Line(NamedTuple):
    command: str
    parts: re.Match[str]
    other: Player
    """Whom it names; else its writer."""


def split(line: str) -> tuple[str, str]:
    """Into the command's name and the words after it."""
    name, _, rest = " ".join(line.split()).removeprefix("/").partition(" ")
    return name.lower(), rest


def command(world: World, player: Player, intent: Command) -> Verdict:
    name, rest = split(intent.text)
    if name not in _COMMANDS:
        world.tell_once_stored(player, HELP)
        return None if name == "help" else Reason.UNSUPPORTED
    if not player.is_admin:
        return Reason.ADMINS_ONLY
    if not world.preset.cheats:
        return Reason.CHEATS_OFF
    if not is_printable(rest):
        return Reason.BAD_TEXT
    usage, pattern, run = _COMMANDS[name]
    if (parts := re.fullmatch(pattern, rest, re.IGNORECASE)) is None:
        reply = Reply("reply.usage", (usage,))
    elif (other := world.player_called(whom) if (whom := parts.groupdict().get("whom")) else player) is None:
        reply = Reply("reply.not_here", (parts["whom"],))
    elif isinstance(outcome := run(world, player, _Line(name, parts, other)), Later):
        return LATER
    else:
        reply, about = outcome, sorted({name_key(player.name), name_key(other.name)})
        world.unsaved.cheats.append(Cheat(f"/{name}", f"{player.name}: /{name} {rest}".strip(), about))
    world.tell_once_stored(player, reply)
    return None


def _give(world: World, player: Player, line: _Line) -> Reply:
    item, amount = line.parts["item"].lower(), int(line.parts["amount"] or 1)
    if item not in world.rules.items:
        return Reply("reply.unknown_item", (item,))
    inventory, left = give_some(line.other.inventory, Stack(item, amount), world.rules)
    if line.other is player:
        player.inventory = inventory
    else:
        with changing(world, line.other, Command.NAME):
            line.other.inventory = inventory
    return Reply("reply.given", (str(amount - left), item))


def _teleport(world: World, player: Player, line: _Line) -> Reply | Later:
    parts, to = line.parts, None
    if parts["whom"]:
        to = world.entities.position(line.other.slot)
    elif parts["y"]:
        to = float(parts["x"]), min(max(float(parts["y"]), MIN_Y), MAX_Y), float(parts["z"])
    elif world.facts.nature.is_void:
        to = float(parts["x"]), world.entities.position(player.slot)[1], float(parts["z"])
    there: Point | None = to or find_ground(world, float(parts["x"]), float(parts["z"]))
    if there is None:
        return LATER
    carry_off(world, player, there)
    return _DONE


def _set_time(world: World, player: Player, line: _Line) -> Reply:
    parts = line.parts
    hour = _HOURS[parts["word"].lower()] if parts["word"] else int(parts["hour"]) + int(parts["minute"] or 0) / 60
    sky.set_time(world, hour / 24 - world.entities.position(player.slot)[0] / world.torus.width)
    return _DONE


def _set_weather(world: World, player: Player, line: _Line) -> Reply:
    if world.weather[0] < 0:
        return Reply("reply.no_air")
    sky.set_weather(world, line.parts[0].lower())
    return _DONE


def _switch_power(world: World, player: Player, line: _Line) -> Reply:
    power, powers, wish = line.command, set(player.progress.powers), line.parts[0].lower()
    is_on = wish == "on" if wish else power not in powers
    player.progress = player.progress._replace(powers=tuple(sorted(powers | {power} if is_on else powers - {power})))
    review_rules(world, player)
    return Reply("reply.on" if is_on else "reply.off", (f"/{power}",))


def _fit_module(world: World, player: Player, line: _Line) -> Reply:
    if (module := line.parts[0].lower()) not in world.rules.content.modules:
        return Reply("reply.unknown_module", (module,))
    fit(world, player, module)
    return _DONE


def _steer_story(world: World, player: Player, line: _Line) -> Reply:
    saga, step = world.saga, line.parts[0].lower() or "status"
    if (story := saga.story) is None:
        return Reply("reply.no_story")
    if step == "status":
        return Reply("reply.story", (story.key, *map(str, (saga.score, saga.beats, len(story.beats))), saga.stage))
    lacking = story.beats[min(saga.beats, len(story.beats) - 1) if step == "advance" else -1] - saga.score
    mark(world, player, "bonus", lacking, most=saga.marks.get("bonus", 0) + lacking)
    if step == "finale":
        guards = sum(wing.count for wing in story.finale.fleet)
        mark(world, player, "fleet", guards, most=guards)
        depart(world, player, HIDDEN_BODY)
    return _DONE


_COMMANDS: dict[str, tuple[str, str, Callable[[World, Player, _Line], Reply | Later]]] = {
    "give": (
        "/give item [1-9999] [player]",
        r"(?P<item>\S+)(?: (?P<amount>[1-9][0-9]{0,3}))?(?: (?P<whom>(?(amount)|(?!-?[0-9]+$)).+))?",
        _give,
    ),
    "tp": (
        "/tp x [y] z | /tp player",
        rf"(?P<x>{_NUMBER}),? (?:(?P<y>{_NUMBER}),? )?(?P<z>{_NUMBER})|(?P<whom>.+)",
        _teleport,
    ),
    "time": (
        f"/time 0:00-23:59 | {' | '.join(_HOURS)}",
        rf"(?P<hour>[01]?[0-9]|2[0-3])(?::(?P<minute>[0-5][0-9]))?|(?a:(?P<word>{'|'.join(_HOURS)}))",
        _set_time,
    ),
    "weather": (f"/weather {' | '.join(sky.WEATHERS)}", f"(?a:{'|'.join(sky.WEATHERS)})", _set_weather),
    "module": ("/module key", r"\S+", _fit_module),
    "story": ("/story [status | advance | reveal | finale]", "(?a:status|advance|reveal|finale)?", _steer_story),
    **{power: (f"/{power} [on | off]", "(on|off)?", _switch_power) for power in POWERS},
}
"""Each with its usage, and the pattern of what follows its name."""
