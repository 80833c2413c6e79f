"""Admin routes that read what has happened: the tail of all logs, the audit log, and the backups made."""

from typing import Annotated, Any, Literal, get_args

import msgspec
from fastapi import APIRouter, Query

from gateway.admin.access import Scope, needs
from gateway.admin.fields import Name
from gateway.admin.tokens import TOKEN_NAME
from shared.names import name_key
from shared.presence import Presence
from shared.presence.client import TAIL_LINES
from shared.store.admin_acts import Act, list_acts
from shared.store.backups import Backup, list_backups
from shared.store.database import Database

Level = Literal["debug", "info", "warning", "error", "critical"]
Limit = Annotated[int, Query(ge=1, le=TAIL_LINES)]


def record_routes(database: Database, presence: Presence) -> APIRouter:
    router = APIRouter(tags=["records"])

    @router.get("/logs", dependencies=needs(Scope.OPERATE))
    async def logs(
        level: Level = "info", containing: Annotated[str, Query(max_length=256)] = "", limit: Limit = 200
    ) -> list[dict[str, Any]]:
        """The latest lines of all gateways, directors and shards, oldest first."""
        levels, sought = get_args(Level)[get_args(Level).index(level) :], containing.casefold()
        lines = [line for line in map(msgspec.json.decode, await presence.read_logs()) if line["level"] in levels]
        found = [line for line in lines if not sought or any(sought in str(part).casefold() for part in line.values())]
        return sorted(found, key=lambda line: line["timestamp"])[-limit:]

    @router.get("/audit", dependencies=needs(Scope.ADMIN))
    async def audit(
        token: Annotated[str | None, Query(pattern=TOKEN_NAME)] = None, player: Name | None = None, limit: Limit = 200
    ) -> list[Act]:
        """Every request that could change something or take data away, newest first."""
        return await list_acts(database, token, player and name_key(player), limit)

    @router.get("/backups", dependencies=needs(Scope.READ))
    async def backups(limit: Limit = 50) -> list[Backup]:
        """Those that were made, newest first. They may have been deleted since."""
        return await list_backups(database, limit)

    return router
