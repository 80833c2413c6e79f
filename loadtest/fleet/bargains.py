"""What a trader does with its goods: swaps them, stakes them on missions, races for others' stakes, and stows them."""

import asyncio
import secrets
import time
from contextlib import suppress
from functools import partial
from random import Random

from loadtest.client.client import Client
from loadtest.client.errors import Refused
from loadtest.fleet.ledger import count_items, stacks_of
from loadtest.fleet.sights import Sights
from shared.cells import Stack
from shared.protocol import intents, social

_MOST_AT_ONCE = 5
_MOST_POSTED = 2
_BEAT_S, _RUN_UP_S = 2.0, 0.8
_ASKING_S, _HAGGLING_S = 2.2, 3.0
"""The first outlasts the server's pause between two requests."""
_FREE_SLOTS, _LEAST_STACKS, _MOST_STOWED = 6, 4, 16


def _some_goods(client: Client, dice: Random) -> Stack | None:
    if not (stacks := list(filter(None, client.inventory))):
        return None
    stack = dice.choice(stacks)
    return stack._replace(amount=dice.randint(1, min(stack.amount, _MOST_AT_ONCE)))


async def _until_the_beat() -> None:
    """By the wall clock, which bots in all worlds and processes share."""
    await asyncio.sleep(-time.time() % _BEAT_S)


async def post(client: Client, dice: Random) -> None:
    """Or, with enough open, withdraws one just as others hand it in."""
    if len(own := await client.dealer.browse(client.name)) >= _MOST_POSTED:
        await _until_the_beat()
        await client.do(social.Withdraw, dice.choice(own).id)
    elif (wanted := _some_goods(client, dice)) and (reward := _some_goods(client, dice)):
        title = f"Order {secrets.token_hex(6)}"
        await client.do(social.Post, title, "", (("deliver", wanted.item, 1),), (tuple(reward),))


async def race(client: Client, dice: Random, fleet: str, breadth: int) -> None:
    """For one of the newest postings, which all hand in on the beat. fleet: how its rivals' names begin."""
    await asyncio.sleep((-time.time() - _RUN_UP_S) % _BEAT_S)
    postings, at_hand = await client.dealer.browse(), count_items(stacks_of(client.session))
    others = [each for each in postings if each.poster.startswith(fleet) and each.poster != client.name]
    if possible := [each for each in others if at_hand[each.objectives[0][1]]]:
        await client.do(social.TakeJob, dice.choice(possible[:breadth]).id)
    await _until_the_beat()
    for key, job in list(client.session.dealings.jobs.items()):
        can_finish = job.poster.startswith(fleet) and at_hand[job.objectives[0][1]]
        await client.do(social.EndJob, key, "finish" if can_finish else "abandon")


async def trade(client: Client, dice: Random, fleet: str, sights: Sights) -> None:
    """With whoever has asked, or else with anyone near. Afterwards the two ally, or part."""
    session, dealings = client.session, client.session.dealings
    if dealings.trade is None and dealings.trade_asked is None:
        if rivals := [sight for sight in sights.near("player") if sight.name.startswith(fleet)]:
            with suppress(Refused):
                await client.do(social.AskTrade, session.visit, dice.choice(rivals).entity)
        with suppress(TimeoutError):
            async with asyncio.timeout(_ASKING_S):
                await client.until(lambda: dealings.trade or dealings.trade_asked)
    asked, dealings.trade_asked = dealings.trade_asked, None
    if dealings.trade is None and asked is not None and asked.name.startswith(fleet):
        await client.do(social.AskTrade, session.visit, asked.entity)
    if (opened := dealings.trade) is None:
        return
    try:
        async with asyncio.timeout(_HAGGLING_S):
            await _haggle(client, dice)
    except (Refused, TimeoutError):
        await client.do(social.EndTrade)
    else:
        await client.do(social.Ally, opened.partner, "end" if opened.partner in dealings.ties.allies else "ask")


async def _haggle(client: Client, dice: Random) -> None:
    """It agrees to whatever stands, so that its partner's offer often changes under it."""
    dealings = client.session.dealings

    def has_moved_on(revision: int) -> bool:
        return dealings.trade is None or dealings.trade.revision != revision

    if (goods := _some_goods(client, dice)) is not None:
        await client.do(social.Offer, (tuple(goods),))
    while (terms := dealings.trade) is not None:
        with suppress(Refused):
            await client.do(social.ConfirmTrade, terms.revision)
        await client.until(partial(has_moved_on, terms.revision))


async def shift_cargo(client: Client, dice: Random) -> None:
    """Aboard a parked ship: some goods go into the hold, and some come out."""
    ship, blocks = client.survival.ship, client.catalogue.blocks
    if ship.at is None:
        return
    dx, dy, dz = next(at for at, cell in client.catalogue.ships[ship.model].items() if blocks[cell.block].use == "hold")
    hold = ship.at[0] + dx, ship.at[1] + dy, ship.at[2] + dz
    carried = [slot for slot, stack in enumerate(client.inventory) if stack]
    stowed = [slot for slot, stack in enumerate(ship.hold) if stack]
    if len(carried) > _LEAST_STACKS and len(stowed) < _MOST_STOWED:
        for slot in dice.sample(carried, max(1, _FREE_SLOTS - client.inventory.count(None))):
            await client.do(intents.Stow, *hold, slot)
    if stowed and client.inventory.count(None) > _FREE_SLOTS and dice.random() < 0.7:
        await client.do(intents.Loot, *hold, dice.choice(stowed))
