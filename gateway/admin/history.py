"""Admin routes that read history and roll it back."""

from collections.abc import AsyncIterator
from datetime import datetime
from functools import partial
from typing import Annotated

import structlog
from fastapi import APIRouter, Depends, HTTPException, Query
from pydantic import BaseModel, ConfigDict, Field

from gateway.admin.access import Scope, needs
from gateway.admin.fields import RowId
from gateway.admin.history_filter import BadFilterError, HistoryFilter, resolve
from shared.presence import Presence, Topic
from shared.store.database import Database
from shared.store.history import BlockEntry, ItemEntry, block_history, item_history
from shared.store.retention import window_start
from shared.store.rollbacks import Outcome, Rollback, list_rollbacks, roll_back, undo
from worldgen.chart import Chart

MAX_ENTRIES = 5_000
log = structlog.get_logger()


class HistoryQuery(HistoryFilter):
    limit: int = Field(50, ge=1, le=MAX_ENTRIES)


class NewRollback(HistoryFilter):
    dry_run: bool = False


class NewUndo(BaseModel):
    model_config = ConfigDict(extra="forbid")

    dry_run: bool = False


class Page(BaseModel):
    window_start: datetime | None = Field(description="What came before has been pruned; null if nothing has.")
    more: bool = Field(description="Older entries match too.")


class BlockPage(Page):
    entries: list[BlockEntry]


class ItemPage(Page):
    entries: list[ItemEntry]


async def _refusals_as_answers() -> AsyncIterator[None]:
    try:
        yield
    except BadFilterError as error:
        raise HTTPException(400, str(error)) from None


def _logged(outcome: Outcome) -> Outcome:
    if outcome.id is not None:
        log.info("rolled back", rollback=outcome.id, scope=outcome.scope, restored=outcome.restored)
    return outcome


def history_routes(database: Database, presence: Presence, chart: Chart) -> APIRouter:
    router = APIRouter(dependencies=[Depends(_refusals_as_answers)], tags=["history"])
    announce = partial(presence.publish, Topic.ROUTES)

    @router.get("/history/blocks", dependencies=needs(Scope.MODERATE))
    async def blocks(asked: Annotated[HistoryQuery, Query()]) -> BlockPage:
        """Changes of cells, newest first."""
        selection, _ = await resolve(asked, database, chart)
        found, start = await block_history(database, selection, asked.limit + 1), await window_start(database)
        return BlockPage(entries=found[: asked.limit], more=len(found) > asked.limit, window_start=start)

    @router.get("/history/items", dependencies=needs(Scope.MODERATE))
    async def items(asked: Annotated[HistoryQuery, Query()]) -> ItemPage:
        """Changes of players' item totals, newest first."""
        if asked.at is not None:
            raise BadFilterError("items are recorded by world, not by place")
        selection, _ = await resolve(asked, database, chart)
        found, start = await item_history(database, selection, asked.limit + 1), await window_start(database)
        return ItemPage(entries=found[: asked.limit], more=len(found) > asked.limit, window_start=start)

    @router.get("/rollbacks", dependencies=needs(Scope.MODERATE))
    async def rollbacks(limit: Annotated[int, Query(ge=1, le=MAX_ENTRIES)] = 200) -> list[Rollback]:
        """Rollbacks and undos, newest first."""
        return await list_rollbacks(database, limit)

    @router.post("/rollbacks", dependencies=needs(Scope.MODERATE))
    async def new_rollback(asked: NewRollback) -> Outcome:
        """Take back the matching edits, skipping cells that have a later one. Inventories are left as they are."""
        selection, scope = await resolve(asked, database, chart)
        return _logged(await roll_back(database, selection, scope, announce, dry_run=asked.dry_run))

    @router.post("/rollbacks/{rollback_id}/undo", dependencies=needs(Scope.MODERATE))
    async def undo_rollback(rollback_id: RowId, asked: NewUndo) -> Outcome:
        """Take back a rollback, skipping cells that have a later edit."""
        return _logged(await undo(database, rollback_id, announce, dry_run=asked.dry_run))

    return router
