"""What a galaxy holds, by name and not by layout: as the store reads it, as operators see it, and as players do."""

import asyncio
import hashlib
import math
from itertools import product

import msgspec

from shared.letters import Enquiry
from shared.protocol.intents import Open
from shared.records import Claim
from shared.store.database import Database
from shared.store.history import find_accounts
from shared.store.worlds import WorldStore
from tests.kept.play import CAMP, HOME, Operator, log_in, soon
from world_shard.sim.elements.timers import Timers

PLAYERS = "ada", "ben", "cy", "dee", "eve"
_ROUTES = (
    *("bans", "complaints", "allowed", "policy", "tokens", "missions", "rollbacks", "audit?limit=1000"),
    *("history/blocks?limit=1000", "history/items?limit=1000", *(f"players/{name}" for name in PLAYERS)),
)
_ROUND_CAMP = 8


def plain(value):
    """As JSON would hold it, with the fields of records by name."""
    if hasattr(value, "_asdict") or isinstance(value, msgspec.Struct):
        value = value._asdict() if hasattr(value, "_asdict") else msgspec.structs.asdict(value)
    if isinstance(value, dict):
        return {",".join(map(str, key)) if isinstance(key, tuple) else str(key): plain(v) for key, v in value.items()}
    return [plain(each) for each in value] if isinstance(value, list | tuple) else msgspec.to_builtins(value)


def losses(kept, found, path=""):
    """Where `found` differs. It may have more keys."""
    if isinstance(kept, dict) and isinstance(found, dict):
        return [each for key in kept for each in losses(kept[key], found.get(key, ...), f"{path}/{key}")]
    if isinstance(kept, list) and isinstance(found, list) and len(kept) == len(found):
        return [each for n, pair in enumerate(zip(kept, found, strict=True)) for each in losses(*pair, f"{path}/{n}")]
    return [] if kept == found else [f"{path}: {kept!r:.200} has become {found!r:.200}"]


async def survey(cluster):
    """Of a cluster with no world open. The last part changes the galaxy."""
    parts = {"store": await _stored(cluster.postgres_url), "operator": await _listed(Operator(cluster))}
    return plain(parts | {"players": await _seen(cluster.url)})


async def _stored(url):
    database = Database(url, size=1)
    try:
        ids = [player for player, _ in (await find_accounts(database, PLAYERS)).values()]
        home, in_space = (WorldStore(database, Claim(world, 0, "")) for world in (HOME, "s1"))
        rows, edicts, timers = await home.load_players(ids), await home.load_edicts(), Timers()
        notes = timers.load(await home.load_notes())
        lasting = "place", "holdings", "role", "progress", "vitals", "ties"
        return {
            "players": {
                row.name: {"is_muted": row.muted_s > 0} | {name: getattr(row, name) for name in lasting}
                for row in rows.values()
            },
            "landmarks": await home.load_landmarks(),
            "timers": timers.running,
            "sky": {key: notes[key] for key in ("time_shift", "weather")},
            "rocks": {key: due_s for key, due_s in (await in_space.load_notes()).items() if key.startswith("rock/")},
            "mail": (await home.load_tidings(Enquiry(ids, []))).letters,
            "story": dict(edicts.marks),
        }
    finally:
        await database.close()


async def _listed(operator):
    listed = {route.partition("?")[0]: await operator("GET", route) for route in _ROUTES}
    del listed["policy"]["rule_choices"]
    for kind in ("blocks", "items"):
        listed[f"history/{kind}"] = listed[f"history/{kind}"]["entries"]
    listed["audit"] = [act for act in listed["audit"] if act["method"] != "GET"]
    lasting = "id", "hash", "state", "player", "size_bytes", "files"
    return listed | {
        "packs": [{key: pack[key] for key in lasting} for pack in (await operator("GET", "packs"))["packs"]]
    }


async def _seen(url):
    async with log_in(url, "Ben") as ben, log_in(url, "Ada") as ada, log_in(url, "Cy") as cy:
        await soon(cy, lambda: any(mail.stacks for mail in cy.session.dealings.mail))
        await soon(ada, lambda: ada.session.dealings.ties.allies and len(ada.session.dealings.jobs) > 1)
        ground = await _ground(ada)
        await ada.do(Open, *ada.find("crate")[0])
        seen = ben.session.rigs
        await soon(ben, lambda: seen.seat.entity in seen.states and seen.instruments)
        rig, own = seen.seat.entity, ada.session.belongings
        return {
            "ground": ground,
            "crate": own.contents,
            "Ada": {
                "inventory": ada.inventory,
                "learnt": [own.progress.scanned, own.progress.blueprints],
                "landmarks": own.landmarks,
                "fleet": ada.session.voyage.fleet,
                "hold": ada.survival.ship.hold,
                "jobs": ada.session.dealings.jobs,
                "ties": ada.session.dealings.ties,
            },
            "Ben": {"bike": ben.survival.vehicle, "seat": seen.seat.seat},
            "rig": {
                "model": ben.others.rest[rig].model,
                "owner": ben.others.rest[rig].name,
                "cargo": await ben.crew.cargo_of(rig),
                "health": seen.instruments.health,
                "is_locked": seen.states[rig].is_locked,
                "is_inert": seen.states[rig].is_inert,
                "at": [math.floor(each) for each in seen.pose_of(rig).at],
            },
            "Cy": {"items": cy.items, "mail": list(cy.session.dealings.mail), "postings": await cy.dealer.browse()},
        }


async def _ground(player):
    """Each layer round the camp as a hash, by the keys of its blocks; and what has been built there in full."""
    (x, z), y, layers, built = CAMP, player.spot[1], {}, {}
    around = range(-_ROUND_CAMP, _ROUND_CAMP + 1)
    for height in range(y - 48, y + 12):
        cells = []
        for spot in ((x + dx, height, z + dz) for dx, dz in product(around, around)):
            async with asyncio.timeout(30):
                cell = await player.terrain_at(spot)
            block = player.catalogue.blocks[cell.block]
            cells.append(f"{block.key} {cell.shape} {cell.facing} {cell.tint} {cell.glow}")
            if cell.shape or cell.tint >= 0 or block.slots or block.landmark or block.station:
                built[spot] = cells[-1]
        layers[height] = hashlib.sha256("\n".join(cells).encode()).hexdigest()[:16]
    return {"layers": layers, "built": built}
