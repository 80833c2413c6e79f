"""Counts all that a trader owns: in its inventory, its ships' holds, the escrow of its postings, and its mail."""

import asyncio
from collections import Counter

from loadtest.client.client import Client
from loadtest.fleet.cargo import CargoLedger, count_payout
from loadtest.fleet.figures import Audit, Stock, total
from loadtest.fleet.ledger import count_items, stacks_of
from shared.protocol.intents import Discard
from shared.protocol.social import Posting

POOL = "all worlds"
_SLOTS_CLEARED = 8


async def open_ledger(client: Client) -> CargoLedger:
    """A name from an earlier run may have mail waiting, and postings open."""
    await _take_all_mail(client)
    return CargoLedger(client.session, _elsewhere(client, await client.dealer.browse(client.name)))


async def take_stock(fresh: Client, ledger: CargoLedger, audit: Audit, patience_s: float) -> None:
    """Once no bot has an intent unanswered, so that nothing passes between them any more."""
    async with asyncio.timeout(patience_s):
        discarded = await _take_all_mail(fresh)
        postings = await fresh.dealer.browse(fresh.name)
        await fresh.until(lambda: fresh.session.in_world)
    shown = count_items(stacks_of(fresh.session)) + fresh.survival.fed + discarded + _elsewhere(fresh, postings)
    audit.pool(POOL, Stock(dict(ledger.items), dict(shown), dict(+ledger.may_gain), dict(ledger.may_lose)))
    payouts = ledger.payouts + Counter(posting.title for posting in postings)
    for mail in fresh.session.dealings.mail:
        count_payout(payouts, mail)
    audit.payouts = total([audit.payouts, dict(payouts)])


async def _take_all_mail(client: Client) -> Counter[str]:
    """A letter fits in any free slot. Returns what was thrown away to make room."""
    discarded: Counter[str] = Counter()
    await client.dealer.collect_mail()
    while None not in client.inventory:
        for slot, stack in enumerate(client.inventory[-_SLOTS_CLEARED:], len(client.inventory) - _SLOTS_CLEARED):
            assert stack is not None
            await client.do(Discard, slot, stack.amount)
            discarded[stack.item] += stack.amount
        await client.dealer.collect_mail()
    return discarded


def _elsewhere(client: Client, postings: list[Posting]) -> Counter[str]:
    """postings: one page, which is more than a player may have."""
    owned = Counter(dict(client.session.voyage.fleet.stored))
    for item, amount, *_ in (stack for posting in postings for stack in posting.rewards):
        owned[item] += amount
    return owned
