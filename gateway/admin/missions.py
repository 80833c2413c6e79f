"""Admin routes for the posted missions, and for packs of the galaxy's own."""

import asyncio
import io
from collections.abc import AsyncIterator
from datetime import datetime
from typing import Annotated, Any, Literal

import structlog
from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from pydantic import BaseModel, Field

from gateway.admin.access import Scope, needs
from gateway.admin.fields import Body, Name, Note, RowId
from gateway.admin.uploads import receive_upload
from gateway.missions.author import Author
from gateway.missions.packs import read_pack, write_pack
from gateway.missions.plans import BadMissionError, Plan, read_plan, write_plan
from shared.names import name_key
from shared.store.database import Database
from shared.store.own_postings import (
    MOST_PACK_BYTES,
    Fate,
    MissionsClashError,
    close_posting,
    list_postings,
    load_own,
    publish_posting,
    put_own,
)
from worldgen.chart import Chart

log = structlog.get_logger()


class Mission(BaseModel):
    id: int
    title: str
    text: str
    objectives: list[dict[str, Any]]
    rewards: list[dict[str, Any]]
    draft: bool


class PostedMission(Mission):
    poster: str | None = Field(description="Null for the galaxy's own.")
    at: datetime
    takers: int = Field(description="Players who have it as a job now.")


class WrittenMission(Mission):
    source: Literal["model", "template"]
    why: str | None = Field(description="Why it is a template's.")


class Imported(BaseModel):
    id: int | None = Field(description="Null for one that a dry run would add.")
    title: str
    fate: Fate


class Wish(Body):
    wish: Note = Field("", description="What it should be about. It is sent to the model.")
    seed: int | None = Field(None, ge=0, lt=2**64, description="For a template. Unset, one is drawn.")


async def _refusals_as_answers() -> AsyncIterator[None]:
    try:
        yield
    except (BadMissionError, MissionsClashError) as error:
        raise HTTPException(400 if isinstance(error, BadMissionError) else 409, str(error)) from None


def mission_routes(database: Database, chart: Chart, author: Author) -> APIRouter:
    router = APIRouter(dependencies=[Depends(_refusals_as_answers)], tags=["missions"])

    @router.get("/missions", dependencies=needs(Scope.READ))
    async def missions(
        own: Annotated[bool | None, Query(description="Only the galaxy's own, or only players'.")] = None,
        poster: Name | None = None,
        before: Annotated[int | None, Query(ge=1, lt=2**63, description="An id, for the next page.")] = None,
        limit: Annotated[int, Query(ge=1, le=5_000)] = 500,
    ) -> list[PostedMission]:
        """The open missions and the drafts, newest first."""
        found = await list_postings(database, own, poster and name_key(poster), before, limit)
        return [PostedMission(**each._asdict(), **write_plan(each.brief)) for each in found]

    @router.post("/missions", status_code=201, dependencies=needs(Scope.OPERATE))
    async def add(plan: Plan) -> Mission:
        """Add one of the galaxy's own, under a title that none of those has."""
        brief = read_plan(plan.model_dump(), chart)
        (put,) = await put_own(database, [brief])
        if put.fate == "unchanged":
            raise HTTPException(409, f"this mission is there already, with the id {put.id}")
        return Mission(id=put.id, **write_plan(brief))

    @router.post("/missions/generate", status_code=201, dependencies=needs(Scope.OPERATE))
    async def generate(asked: Wish) -> WrittenMission:
        """Have the language model write one, or failing that a template. It is a draft unless `llm_level` is `auto`."""
        posting, brief, why = await author.write(asked.wish, asked.seed)
        return WrittenMission(id=posting, **write_plan(brief), source="template" if why else "model", why=why)

    @router.get("/missions/pack", dependencies=needs(Scope.READ))
    async def export_pack() -> Response:
        """The galaxy's own missions and drafts. No player's is among them."""
        briefs = (await load_own(database)).values()
        return Response(await asyncio.to_thread(write_pack, briefs), media_type="application/json")

    @router.post("/missions/pack", dependencies=needs(Scope.OPERATE))
    async def import_pack(request: Request, replace: bool = False, dry_run: bool = False) -> list[Imported]:
        """The body is a pack, of which all or nothing is taken. `replace` closes those that differ under its titles."""
        await receive_upload(request, MOST_PACK_BYTES, upload := io.BytesIO())
        briefs = await asyncio.to_thread(read_pack, upload.getvalue(), chart)
        puts = await put_own(database, briefs, replace, dry_run)
        if not dry_run:
            log.info("imported a mission pack", changed=[put.id for put in puts if put.fate != "unchanged"])
        return [
            Imported(id=put.id or None, title=brief.title, fate=put.fate)
            for brief, put in zip(briefs, puts, strict=True)
        ]

    @router.post("/missions/{mission_id}/publish", status_code=204, dependencies=needs(Scope.OPERATE))
    async def publish(mission_id: RowId) -> None:
        """Show a draft to players."""
        if not await publish_posting(database, mission_id):
            raise HTTPException(404, f"no mission has the id {mission_id}")

    @router.delete("/missions/{mission_id}", status_code=204, dependencies=needs(Scope.MODERATE))
    async def remove(mission_id: RowId) -> None:
        """Close it. Those who have taken it are told, and a player who posted it gets the reward back by mail."""
        if not await close_posting(database, mission_id):
            raise HTTPException(404, f"no mission has the id {mission_id}")

    return router
