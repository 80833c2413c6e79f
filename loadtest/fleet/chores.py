"""What a survivor does with blocks and items. Each chore is short, and has one intent unanswered at a time.

Blocks are placed only in the columns of a lattice, which nobody mines. So a cell changes at most once, whoever gets to
it. Digging leaves the top two layers standing, so that no bot, and no auditor after it, is caught in a pit.
"""

import asyncio
import time
from collections.abc import Iterator
from itertools import product
from random import Random

from loadtest.client.client import Client
from loadtest.client.errors import Refused
from loadtest.fleet.camps import TREE_BLOCKS, wood_of
from shared.cells import AIR
from shared.geometry import Spot
from shared.protocol import intents
from shared.protocol.reasons import Reason

_LATTICE = 4
_ARMS_LENGTH = 5
_DIG_DEPTHS, _DIG_TRIES = range(3, 7), 20
_BY_HAND, _ABOARD = ("cobbles", "gravel", "sand"), ("iron_ingot", "wire", "glass")
_LOGS_PER_CRATE = 2
_FREE_SLOTS = 3
_BEAT_S = 0.25


def _is_on_lattice(spot: Spot) -> bool:
    return not (spot[0] % _LATTICE or spot[2] % _LATTICE)


def _is_earth(client: Client, spot: Spot) -> bool:
    block = None if (cell := client.cell(spot)) is None else client.catalogue.blocks.get(cell.block)
    return block is not None and block.solid and not (block.flammable or block.slots)


async def dig(client: Client, dice: Random) -> None:
    for _ in range(_DIG_TRIES):
        (x, y, z), torus = client.spot, client.session.terrain.torus
        x, y, z = spot = torus.wrap_spot(x + dice.randint(-4, 4), y - dice.choice(_DIG_DEPTHS), z + dice.randint(-4, 4))
        is_buried = all(_is_earth(client, (x, y + up, z)) for up in range(3)) and not _is_on_lattice(spot)
        if is_buried and client.catalogue.best_grip((await client.terrain_at(spot)).block, client.inventory):
            await client.mine(spot)
            return


def _plots(client: Client) -> Iterator[Spot]:
    """Free cells of the lattice that have something under them, nearest first."""
    (x, y, z), span = client.spot, range(-_ARMS_LENGTH, _ARMS_LENGTH + 1)
    columns = [(dx, dz) for dx, dz in product(span, span) if (dx or dz) and _is_on_lattice((x + dx, y, z + dz))]
    for (dx, dz), dy in product(sorted(columns, key=lambda at: at[0] ** 2 + at[1] ** 2), range(-2, 2)):
        spot = client.session.terrain.torus.wrap_spot(x + dx, y + dy, z + dz)
        is_free = client.cell(spot) == AIR and client.session.ships.cell(spot) is None
        if is_free and _is_earth(client, (spot[0], spot[1] - 1, spot[2])):
            yield spot


async def build(client: Client) -> None:
    made = [item for item in _BY_HAND if client.items[item]]
    if made and (spot := next(_plots(client), None)):
        await client.place(spot, made[0])


async def craft(client: Client, dice: Random, recipes: tuple[str, ...] = _BY_HAND) -> None:
    items, carried = client.catalogue.items, client.items

    def has(wanted: str, amount: int) -> bool:
        return sum(count for item, count in carried.items() if wanted in (item, *items[item].groups)) >= amount

    if possible := [key for key in recipes if all(has(*part) for part in client.catalogue.recipes[key].inputs)]:
        await client.do(intents.Craft, dice.choice(possible))


async def make_crate(client: Client) -> Spot | None:
    """One step towards it. Gives its spot once it stands."""
    wood = wood_of(client.catalogue)
    if client.items["crate"]:
        if (spot := next(_plots(client), None)) is None:
            raise Refused(Reason.OCCUPIED)
        await client.place(spot, "crate")
        return spot
    if sum(client.items[log] for log in wood) >= _LOGS_PER_CRATE:
        await client.do(intents.Craft, "planks", _LOGS_PER_CRATE)
        await client.do(intents.Craft, "crate")
        return None
    logs = [log for log in client.find(*wood, within=TREE_BLOCKS) if not _is_on_lattice(log)]
    if not logs:
        raise Refused(Reason.NOTHING_THERE)
    await client.go_to(logs[0], _ARMS_LENGTH + 2)
    await client.mine(logs[0])
    return None


def goods_of(client: Client) -> list[int]:
    """The slots of all that a death would take."""
    items = client.catalogue.items
    return [slot for slot, stack in enumerate(client.inventory) if stack and items[stack.item].category != "tool"]


async def make_room(client: Client, dice: Random) -> None:
    if client.inventory.count(None) < _FREE_SLOTS and (goods := goods_of(client)):
        stack = client.inventory[slot := dice.choice(goods)]
        await client.do(intents.Discard, slot, stack.amount if stack else 1)


async def stow(client: Client, crate: Spot, dice: Random) -> None:
    await client.go_to(crate, _ARMS_LENGTH)
    if goods := goods_of(client):
        await client.do(intents.Stow, *crate, dice.choice(goods), dice.choice((None, 1, 2)))


async def scramble(client: Client, container: Spot) -> None:
    """Go for its first stack on the beat, as all others do, so that they ask for it in the same tick."""
    await client.go_to(container, _ARMS_LENGTH)
    await client.do(intents.Open, *container)
    await asyncio.sleep(-time.monotonic() % _BEAT_S - _BEAT_S / 5)
    filled = [slot for slot, stack in enumerate(client.session.belongings.contents or ()) if stack]
    await asyncio.sleep(_BEAT_S / 5)
    if filled:
        await client.do(intents.Loot, *container, filled[0])


async def go_aboard(client: Client, berth: Spot, dice: Random) -> None:
    """For the medbay, the workshop and the hold. Only materials and components go in there."""
    layout, (x, y, z) = client.catalogue.ships[client.survival.ship.model], berth
    blocks = client.catalogue.blocks
    fittings = {blocks[cell.block].use: (x + dx, y + dy, z + dz) for (dx, dy, dz), cell in layout.items()}
    await client.go_to((x, y + 1, z))
    await craft(client, dice, _ABOARD)
    await client.do(intents.Use, *fittings["medbay"])
    await client.do(dice.choice((intents.Stow, intents.Stow, intents.Loot)), *fittings["hold"])
