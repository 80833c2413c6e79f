"""The commands of `starshard packs` that need a running cluster."""

import json
import tempfile
import zipfile
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlencode

import typer

from cluster.admin_client import AdminClient
from cluster.commands.admin.calling import in_path, print_rows, with_cluster
from cluster.options import AsJson
from shared.errors import StarshardError

commands = typer.Typer()
_LONGEST_S = 1_900.0
_HASH_SHOWN, _LEAST_HASH_TYPED = 12, 6
Names = Annotated[list[str], typer.Argument(metavar="PACK...", help="An id, or the start of a hash, as `list` shows.")]


@commands.command()
@with_cluster
def add(
    cluster: AdminClient,
    paths: Annotated[list[Path], typer.Argument(exists=True, help="Folders or zips.")],
    as_json: AsJson = False,
) -> None:
    """Add packs to the galaxy, each in place of any that has its id, and name their problems."""
    from shared.packs.pack import in_load_order, read_pack

    read = [(read_pack(path), path.resolve().name) for path in paths]
    names, room_bytes = {pack.id: name for pack, name in read}, cluster.request("GET", "/api/packs")["most_bytes"]
    added = []
    for pack in in_load_order(pack for pack, _ in read):
        if sum(map(len, pack.files.values())) > room_bytes:
            raise StarshardError(f"{pack.id} unpacks to more than the {room_bytes >> 20} MiB that packs_mib allows")
        with tempfile.TemporaryFile() as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                for path, data in pack.files.items():
                    archive.writestr(path, data)
            file.seek(0)
            query = urlencode({"name": names[pack.id]}, errors="replace")
            with cluster.stream("POST", f"/api/packs?{query}", _LONGEST_S, content=file) as response:
                added.append(json.loads(response.read()))
        if not as_json:
            _tell(added[-1])
    if as_json:
        print(json.dumps(added, indent=2))


@commands.command("list")
@with_cluster
def list_all(
    cluster: AdminClient,
    problems: Annotated[bool, typer.Option("--problems", help="Name the problems of each.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the active packs in load order, and those that wait for approval."""
    found = cluster.request("GET", "/api/packs")["packs"]
    rows = [
        {key: pack[key] for key in ("id", "state", "name", "version", "player", "at")}
        | {"MiB": f"{pack['size_bytes'] / 2**20:.1f}", "problems": pack["problem_count"]}
        | {"hash": pack["hash"][:_HASH_SHOWN]}
        for pack in found
    ]
    print_rows(found if as_json else rows, as_json, none="There is only the built-in pack.")
    for pack in found if problems and not as_json else ():
        _print_problems(pack)


@commands.command()
@with_cluster
def remove(cluster: AdminClient, names: Names) -> None:
    """Remove active packs, whose vehicles stay inert, or throw away waiting ones."""
    for pack in _find(cluster, names, "active", "waiting"):
        is_waiting = pack["state"] == "waiting"
        path = f"waiting/{pack['hash']}" if is_waiting else in_path(pack["id"])
        cluster.request("DELETE", f"/api/packs/{path}", timeout_s=_LONGEST_S)
        print(f"{'threw away' if is_waiting else 'removed'} {pack['id']}")


@commands.command()
@with_cluster
def approve(cluster: AdminClient, names: Names) -> None:
    """Add packs that players have sent in."""
    for pack in _find(cluster, names, "waiting"):
        _tell(cluster.request("POST", f"/api/packs/waiting/{pack['hash']}/approve", timeout_s=_LONGEST_S))


def _find(cluster: AdminClient, names: list[str], *states: str) -> list[dict[str, Any]]:
    """All of them, before anything is changed."""
    packs, chosen = [each for each in cluster.request("GET", "/api/packs")["packs"] if each["state"] in states], {}
    for name in map(str.lower, names):
        by_hash = [pack for pack in packs if len(name) >= _LEAST_HASH_TYPED and pack["hash"].startswith(name)]
        if not (found := [pack for pack in packs if pack["id"] == name] or by_hash):
            raise StarshardError(f"no {' or '.join(states)} pack is called {name!r}; see `starshard packs list`")
        if len(found) > 1:
            options = ", ".join(f"{each['hash'][:_HASH_SHOWN]} ({each['state']} {each['id']})" for each in found)
            raise StarshardError(f"{name} could be several packs; name one of {options}")
        chosen[found[0]["id"], found[0]["hash"]] = found[0]
    return list(chosen.values())


def _tell(pack: dict[str, Any]) -> None:
    _print_problems(pack)
    files = ", ".join(f"{count} {folder}" for folder, count in pack["files"].items()) or "no definitions"
    done = "replaced" if pack["replaced"] else "added"
    print(f"{done} {pack['id']} in generation {pack['generation']}: {files}; problems: {pack['problem_count']}")


def _print_problems(pack: dict[str, Any]) -> None:
    for problem in pack["problems"]:
        print(f"{pack['id']}/{problem}")
    if more := pack["problem_count"] - len(pack["problems"]):
        print(f"{pack['id']} has {more} more problems, which `starshard packs check` names")
    for folder, keys in pack["unknown_keys"].items():
        print(f"{pack['id']}: keys that {folder} do not have: {', '.join(keys)}")
