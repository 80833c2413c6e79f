"""Plots: a player claims a column of 16 by 16 blocks, from bedrock to sky, and says who else may build there."""

from collections.abc import Callable
from itertools import product
from typing import TypedDict

from world_shard.plugins import EVERYBODY, Intent, LimitError, Player, Plugin, Refusal, Spot, Text, World, hookimpl

SIDE = 16
MOST_PLOTS, MOST_TRUSTED = 4, 16
"""For a player in one world, and for one plot."""
ADMIN = "plots.admin"
USAGE = "claim | release | trust player | untrust player | info | list"
_BASE_ITEM, _BASE_BLOCKS = "base_core", 8


class Plot(TypedDict):
    x: int
    z: int
    owner: int
    owner_name: str
    trusted: dict[str, int]
    """Ids by name."""


@hookimpl
def starshard_register(plugin: Plugin) -> None:
    plugin.command("plot", plot_command, usage=USAGE, permission=EVERYBODY)
    plugin.guard(keep_bases_away, "place")


def plot_command(world: World, player: Player, words: str) -> None:
    verb, _, name = words.partition(" ")
    if name and verb.lower() in _WITH_NAME:
        world.tell(player, _WITH_NAME[verb.lower()](world, player, name))
    elif words.lower() in _ALONE:
        world.tell(player, _ALONE[words.lower()](world, player))
    else:
        raise Refusal(Text("plots.usage", f"/plot {USAGE}"))


def keep_bases_away(world: World, player: Player, intent: Intent) -> None:
    """A stranger's base that reached into a plot would bar its owner from that part."""
    held = world.inventory(player)[intent.fields["slot"]]
    if held is None or held[0] != _BASE_ITEM or intent.spot is None:
        return
    x, y, z = intent.spot
    for dx, dz in product((-_BASE_BLOCKS, _BASE_BLOCKS), repeat=2):
        plot = _plot_at(world, (x + dx, y, z + dz))
        if plot is not None and player.id not in _builders(plot):
            raise Refusal(Text("plots.base_too_near", plot["owner_name"]))


def _corner(world: World, spot: Spot) -> tuple[int, int]:
    x, _, z = world.wrap(spot)
    return x - x % SIDE, z - z % SIDE


def _key(x: int, z: int) -> str:
    return f"plot/{x}/{z}"


def _box(world: World, x: int, z: int) -> tuple[Spot, Spot]:
    return (x, world.heights[0], z), (x + SIDE - 1, world.heights[-1], z + SIDE - 1)


def _builders(plot: Plot) -> list[int]:
    return [plot["owner"], *plot["trusted"].values()]


def _plot_at(world: World, spot: Spot) -> Plot | None:
    plot: Plot | None = world.state.get(_key(*_corner(world, spot)))
    return plot


def _plot_under(world: World, player: Player) -> Plot:
    if (plot := _plot_at(world, player.spot)) is None:
        raise Refusal(Text("plots.unclaimed"))
    return plot


def _own_plot(world: World, player: Player) -> Plot:
    if (plot := _plot_under(world, player))["owner"] != player.id and not player.may(ADMIN):
        raise Refusal(Text("plots.not_yours", plot["owner_name"]))
    return plot


def _owned(world: World, owner: int) -> list[list[int]]:
    corners: list[list[int]] = world.state.get(f"owner/{owner}", [])
    return corners


def _save(world: World, plot: Plot) -> None:
    key = _key(plot["x"], plot["z"])
    world.state.put(key, plot)
    world.protect(key, *_box(world, plot["x"], plot["z"]), _builders(plot))


def _claim(world: World, player: Player) -> Text:
    (x, z), owned = _corner(world, player.spot), _owned(world, player.id)
    if (plot := _plot_at(world, player.spot)) is not None:
        raise Refusal(Text("plots.taken", plot["owner_name"]))
    if len(owned) >= MOST_PLOTS and not player.may(ADMIN):
        raise Refusal(Text("plots.too_many", MOST_PLOTS))
    if world.kind in ("space", "station") or not world.is_claimable(*_box(world, x, z), player.id):
        raise Refusal(Text("plots.not_claimable"))
    try:
        _save(world, Plot(x=x, z=z, owner=player.id, owner_name=player.name, trusted={}))
        world.state.put(f"owner/{player.id}", [*owned, [x, z]])
    except LimitError:
        raise Refusal(Text("plots.world_full")) from None
    return Text("plots.claimed", x, z, x + SIDE - 1, z + SIDE - 1)


def _release(world: World, player: Player) -> Text:
    plot = _own_plot(world, player)
    world.state.delete(key := _key(plot["x"], plot["z"]))
    world.unprotect(key)
    if rest := [corner for corner in _owned(world, plot["owner"]) if corner != [plot["x"], plot["z"]]]:
        world.state.put(f"owner/{plot['owner']}", rest)
    else:
        world.state.delete(f"owner/{plot['owner']}")
    return Text("plots.released")


def _trust(world: World, player: Player, name: str) -> Text:
    plot = _own_plot(world, player)
    if (friend := world.player(name)) is None:
        raise Refusal(Text("plots.not_here", name))
    if friend.id not in _builders(plot):
        if len(plot["trusted"]) >= MOST_TRUSTED:
            raise Refusal(Text("plots.too_many_trusted", MOST_TRUSTED))
        plot["trusted"][friend.name] = friend.id
        _save(world, plot)
    return Text("plots.trusted", friend.name)


def _untrust(world: World, player: Player, name: str) -> Text:
    plot = _own_plot(world, player)
    if (known := next((each for each in plot["trusted"] if each.casefold() == name.casefold()), None)) is None:
        raise Refusal(Text("plots.not_trusted", name))
    del plot["trusted"][known]
    _save(world, plot)
    return Text("plots.untrusted", known)


def _info(world: World, player: Player) -> Text:
    plot = _plot_under(world, player)
    return Text("plots.info", plot["owner_name"], ", ".join(plot["trusted"]) or "-")


def _list(world: World, player: Player) -> Text:
    owned = _owned(world, player.id)
    return Text("plots.list", len(owned), MOST_PLOTS, " · ".join(f"{x}, {z}" for x, z in owned) or "-")


_ALONE: dict[str, Callable[[World, Player], Text]] = {
    "claim": _claim,
    "release": _release,
    "info": _info,
    "list": _list,
}
_WITH_NAME: dict[str, Callable[[World, Player, str], Text]] = {"trust": _trust, "untrust": _untrust}
