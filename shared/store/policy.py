"""What operators change while a galaxy runs: who may come in, what they are told, and the rules of play."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from shared.store.database import Database

Maintenance = Literal["off", "closed", "cleared"]
"""`closed` lets nobody new in, and `cleared` also sends out those who are playing."""
_COLUMNS = "maintenance, maintenance_note, allow_list, greeting, rules"


@dataclass(frozen=True)
class Policy:
    maintenance: Maintenance = "off"
    maintenance_note: str = ""
    allow_list: bool = False
    greeting: str = ""
    rules: Mapping[str, bool | float | str] = field(default_factory=dict)
    """Those that an operator has set, over the preset's."""


async def read_policy(database: Database) -> Policy:
    return Policy(*(await database.fetch(f"SELECT {_COLUMNS} FROM policy"))[0])


async def change_policy(
    database: Database,
    *,
    maintenance: Maintenance | None = None,
    maintenance_note: str | None = None,
    allow_list: bool | None = None,
    greeting: str | None = None,
    rules: Mapping[str, bool | float | str] | None = None,
) -> Policy:
    """What is not given stays as it is."""
    rows = await database.fetch(
        f"""UPDATE policy SET maintenance = coalesce($1, maintenance),
            maintenance_note = coalesce($2, maintenance_note), allow_list = coalesce($3, allow_list),
            greeting = coalesce($4, greeting), rules = rules || $5 RETURNING {_COLUMNS}""",
        maintenance,
        maintenance_note,
        allow_list,
        greeting,
        rules or {},
    )
    return Policy(*rows[0])
