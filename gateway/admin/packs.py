"""Admin routes for vehicle packs: the active ones, and those that players have sent in."""

import tempfile
from datetime import datetime
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Path, Query, Request, Response
from msgspec.structs import asdict
from pydantic import BaseModel, Field

from gateway.admin.access import Scope, needs
from gateway.admin.uploads import receive_upload
from gateway.packs.jobs import Add, Approve, Done, Failed, Job, Remove
from gateway.packs.workshop import Workshop
from shared.settings import Settings
from shared.store.database import Database
from shared.store.packs import Listed, list_packs
from shared.store.submissions import drop_submission, list_submissions, read_submission

PackId = Annotated[str, Path(pattern=r"^[a-z0-9_.-]{1,64}$")]
PackHash = Annotated[str, Path(pattern=r"^[0-9a-f]{64}$")]
_ZIP_OVERHEAD_BYTES = 10 << 20


class Described(BaseModel):
    id: str
    name: str
    author: str
    version: str
    description: str
    hash: str
    size_bytes: int = Field(description="Unpacked.")
    files: dict[str, int] = Field(description="How many definitions, scripts and models it has, by folder.")
    problem_count: int
    problems: list[str] = Field(description="The first 200, each with file and line.")
    unknown_keys: dict[str, list[str]] = Field(description="By folder.")


class ListedPack(Described):
    state: Literal["active", "waiting"]
    at: datetime
    player: str | None = Field(description="Who sent it in.")


class PackList(BaseModel):
    generation: int
    packs: list[ListedPack] = Field(description="The active ones in load order, and then those that wait.")
    most_bytes: int = Field(description="That the active ones may unpack to.")


class AddedPack(Described):
    generation: int
    replaced: str | None = Field(description="The hash of the pack that had its id.")


def _listed(pack: Listed, state: Any) -> ListedPack:
    return ListedPack(**asdict(pack.label), **pack.report, state=state, at=pack.at, player=pack.player)


def _added(done: Done) -> AddedPack:
    assert done.label is not None
    replaced = done.replaced.hash if done.replaced else None
    return AddedPack(**asdict(done.label), **done.report, generation=done.generation, replaced=replaced)


def pack_routes(settings: Settings, database: Database, workshop: Workshop) -> APIRouter:
    router, most_bytes = APIRouter(tags=["packs"]), settings.packs_mib << 20

    async def do(job: Job) -> Done:
        if isinstance(outcome := await workshop.do(job), Failed):
            raise HTTPException(outcome.status, outcome.detail)
        return outcome

    @router.get("/packs", dependencies=needs(Scope.READ))
    async def packs() -> PackList:
        """All but the built-in one."""
        (generation, active), waiting = await list_packs(database), await list_submissions(database)
        listed = [*(_listed(each, "active") for each in active), *(_listed(each, "waiting") for each in waiting)]
        return PackList(generation=generation, packs=listed, most_bytes=most_bytes)

    @router.post("/packs", status_code=201, dependencies=needs(Scope.OPERATE))
    async def add(
        request: Request,
        name: Annotated[str, Query(min_length=1, max_length=255, description="Its id, if it has no manifest.")],
    ) -> AddedPack:
        """The body is a zip. It replaces a pack of its id, and open worlds take it up within seconds."""
        with tempfile.NamedTemporaryFile(prefix="starshard-pack-") as file:
            await receive_upload(request, most_bytes + _ZIP_OVERHEAD_BYTES, file)
            return _added(await do(Add(file.name, name)))

    @router.delete("/packs/{pack_id}", status_code=204, dependencies=needs(Scope.OPERATE))
    async def remove(pack_id: PackId) -> None:
        """Its vehicles stay where they stand, inert until a pack defines them again."""
        await do(Remove(pack_id))

    @router.get("/packs/waiting/{pack_hash}", dependencies=needs(Scope.OPERATE))
    async def download(pack_hash: PackHash) -> Response:
        """The zip, as the player sent it."""
        if (found := await read_submission(database, pack_hash)) is None:
            raise HTTPException(404, f"no waiting pack has the hash {pack_hash}")
        return Response(found[1], media_type="application/zip")

    @router.post("/packs/waiting/{pack_hash}/approve", dependencies=needs(Scope.OPERATE))
    async def approve(pack_hash: PackHash) -> AddedPack:
        """Add it. It is named by its hash, so what is approved is what was looked at."""
        return _added(await do(Approve(pack_hash)))

    @router.delete("/packs/waiting/{pack_hash}", status_code=204, dependencies=needs(Scope.MODERATE))
    async def reject(pack_hash: PackHash) -> None:
        """Throw it away."""
        if not await drop_submission(database, pack_hash):
            raise HTTPException(404, f"no waiting pack has the hash {pack_hash}")

    return router
