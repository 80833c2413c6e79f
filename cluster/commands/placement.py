"""`starshard move` and `starshard drain`: give the order, and wait until it has been carried out."""

import time
from collections.abc import Callable
from typing import Annotated, Any
from urllib.parse import quote

import typer

from cluster.admin_client import AdminClient, AdminUrl, find_cluster
from cluster.options import with_settings
from shared.errors import StarshardError
from shared.settings import Settings

Timeout = Annotated[float, typer.Option("--timeout-s", min=1, max=3600, help="How long to wait.")]
World = dict[str, Any]


@with_settings("data", "admin_token")
def move(
    settings: Settings,
    world: Annotated[str, typer.Argument(help="An open world, by id or name.")],
    to: Annotated[str | None, typer.Option(help="A pool, or a node by address or id.")] = None,
    timeout_s: Timeout = 60,
    admin_url: AdminUrl = None,
) -> None:
    """Move a world to another shard. Its players stay connected."""
    admin = find_cluster(settings, admin_url)
    worlds = admin.request("GET", "/api/status")["worlds"]
    found = next((each["id"] for each in worlds if world.casefold() in (each["id"], each["name"].casefold())), None)
    if found is None:
        raise StarshardError(f"{world} is not an open world; open are: {_ids(worlds) or 'none'}")
    epoch = admin.request("POST", "/api/moves", {"world": found, "to": to, "within_s": timeout_s})["from_epoch"]
    if _wait_for_none(admin, lambda each: each["id"] == found and each["epoch"] <= epoch, timeout_s):
        raise StarshardError(
            f"{found} did not move within {timeout_s:g} s: no shard was free there. It runs on as it was"
        )
    _wait_for_none(admin, lambda each: each["id"] == found and not each["tick_ms_p50"], 2)
    moved = next((each for each in admin.request("GET", "/api/status")["worlds"] if each["id"] == found), None)
    print(
        f"{found} is on {moved['shard']} of pool {moved['pool']}, epoch {moved['epoch']}"
        if moved
        else f"{found} has left its shard"
    )


@with_settings("data", "admin_token")
def drain(
    settings: Settings,
    target: Annotated[str, typer.Argument(metavar="NODE-OR-POOL", help="A pool, or a node by address or id.")],
    undo: Annotated[bool, typer.Option("--undo", help="Let it take worlds again.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Even if no other node is there yet.")] = False,
    timeout_s: Timeout = 300,
    admin_url: AdminUrl = None,
) -> None:
    """Move every world off a node or a pool, and place none there. Returns when it is safe to stop."""
    admin = find_cluster(settings, admin_url)
    if undo:
        admin.request("DELETE", f"/api/drains/{quote(target, safe='')}")
        print(f"{target} takes worlds again")
        return
    drained = admin.request("POST", "/api/drains", {"target": target, "force": force})
    time.sleep(0.5)  # for a world that its director was placing there as the order came
    left = _wait_for_none(
        admin, lambda each: each["pool"] == drained["pool"] or each["node"] in drained["nodes"], timeout_s, say=True
    )
    if left:
        raise StarshardError(f"{target} still has {_ids(left)} after {timeout_s:g} s; the drain goes on")
    print(f"{target} is drained")


def _ids(worlds: list[World]) -> str:
    return ", ".join(world["id"] for world in worlds)


def _wait_for_none(
    admin: AdminClient, counts: Callable[[World], bool], timeout_s: float, say: bool = False
) -> list[World]:
    """The open worlds that still count when the time is up."""
    deadline, said = time.monotonic() + timeout_s, ""
    while True:
        left = [world for world in admin.request("GET", "/api/status")["worlds"] if counts(world)]
        if not left or time.monotonic() > deadline:
            return left
        if say and _ids(left) != said:
            print(f"waiting for {(said := _ids(left))}", flush=True)
        time.sleep(0.1)
