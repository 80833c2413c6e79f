"""Reads what has come for a world's players from the rest of the galaxy."""

import msgspec

from shared.letters import Enquiry, Letter, Tidings, Tie
from shared.store.database import Database
from shared.store.postings import load_postings

LETTERS_AT_ONCE = 32
"""For one player. Empty ones come first, so that those which wait for room hold up no news."""


async def load_tidings(database: Database, enquiry: Enquiry) -> Tidings:
    rows = await database.fetch(
        f"""SELECT whom, ties_of(whom), (
            SELECT jsonb_agg(jsonb_build_array(id, subject, about, posting, stack) ORDER BY id) FROM (
                SELECT * FROM mail WHERE player = whom ORDER BY stack IS NOT NULL, id LIMIT {LETTERS_AT_ONCE}
            ) first
        ) FROM (SELECT DISTINCT player FROM mail WHERE player = ANY ($1)) addressed (whom)""",
        enquiry.players,
    )
    return Tidings(
        {player: msgspec.convert(letters, tuple[Letter, ...]) for player, _, letters in rows},
        {player: read_ties(ties) for player, ties, _ in rows},
        await load_postings(database, enquiry.postings) if enquiry.postings else {},
    )


def read_ties(stored: object) -> tuple[Tie, ...]:
    return msgspec.convert(stored, tuple[Tie, ...])
