"""Keeps history within `history_days`, in steps short enough that commits do not notice."""

import asyncio
from typing import NoReturn

import structlog

from shared.store.database import Database, StoreAwayError, StoreRejectedError
from shared.store.pack_changes import prune_packs
from shared.store.retention import move_window, prune_records, prune_step

_ROUND_S = 60.0
_STEP_PAUSE_S = 0.1
log = structlog.get_logger()


async def keep_pruning(database: Database, history_days: float) -> NoReturn:
    keep_s = history_days * 86_400
    while True:
        try:
            await prune_records(database, keep_s)
            await prune_packs(database)
            await move_window(database, keep_s)
            while await prune_step(database):  # noqa: ASYNC110
                await asyncio.sleep(_STEP_PAUSE_S)
        except (StoreAwayError, StoreRejectedError) as error:
            log.warning("history was not pruned", cause=str(error))
        await asyncio.sleep(min(max(keep_s / 10, 1), _ROUND_S))
