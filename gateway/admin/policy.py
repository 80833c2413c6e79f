"""Admin routes for all players at once: maintenance, the allow list, announcements and the rules."""

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, Field

from gateway.admin.access import Scope, needs
from gateway.admin.fields import Body, Name, Note
from gateway.chat import Chat
from gateway.moderation import Moderation
from gateway.rule_changes import RULE_CHOICES, RuleChanges
from shared.content.presets import RuleValue
from shared.store.database import Database
from shared.store.policy import Maintenance, change_policy
from shared.store.standing import allow, disallow, list_allowed


class PolicyChanges(Body):
    """What is left out stays as it is."""

    maintenance: Maintenance | None = Field(
        None, description="`closed` lets nobody new in; `cleared` also sends out all but admins."
    )
    maintenance_note: Note | None = None
    allow_list: bool | None = Field(None, description="Only admins and those on the list may be online.")
    greeting: Note | None = Field(None, description="Shown at each login.")
    rules: RuleChanges = RuleChanges()


class PolicyInForce(BaseModel):
    maintenance: str
    maintenance_note: str
    allow_list: bool
    greeting: str
    preset: str
    rules: dict[str, RuleValue]
    rule_choices: dict[str, tuple[str, ...]] = Field(RULE_CHOICES, description="Of the rules that have a few.")


class NewAnnouncement(Body):
    text: Note


def policy_routes(database: Database, moderation: Moderation, chat: Chat) -> APIRouter:
    router = APIRouter(tags=["policy"])

    @router.get("/policy", dependencies=needs(Scope.READ))
    async def policy() -> PolicyInForce:
        """As this gateway applies it."""
        rules = moderation.rules.model_dump(include=set(RuleChanges.model_fields))
        return PolicyInForce(**{**vars(moderation.policy), "preset": moderation.rules.key, "rules": rules})

    @router.patch("/policy", dependencies=needs(Scope.OPERATE))
    async def change(changes: PolicyChanges) -> PolicyInForce:
        """Open worlds take up new rules within 3 s."""
        await change_policy(database, **changes.model_dump(exclude_unset=True))
        await moderation.announce_change()
        return await policy()

    @router.get("/allowed", dependencies=needs(Scope.MODERATE))
    async def allowed() -> list[str]:
        """The allow list, which counts only while the policy says so."""
        return await list_allowed(database)

    @router.put("/allowed/{name}", status_code=204, dependencies=needs(Scope.MODERATE))
    async def add(name: Name) -> None:
        """The player need not exist yet."""
        await allow(database, name)

    @router.delete("/allowed/{name}", status_code=204, dependencies=needs(Scope.MODERATE))
    async def remove(name: Name) -> None:
        """If the list counts, this closes their connection."""
        if not await disallow(database, name):
            raise HTTPException(404, f"{name} is not on the allow list")
        await moderation.announce_change()

    @router.post("/announcements", status_code=204, dependencies=needs(Scope.MODERATE))
    async def announce(new: NewAnnouncement) -> None:
        """Show a line to all who are online."""
        if not new.text:
            raise HTTPException(400, "the announcement is empty")
        if not await chat.announce(new.text):
            raise HTTPException(503, "Redis is away, so only this gateway's players were told")

    return router
