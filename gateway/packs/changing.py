"""Carries out a job on the packs. It computes for long, so a gateway that has players leaves it to a worker."""

import tempfile
from pathlib import Path

from gateway.packs.compiling import compile_packs, release_stamp, report_on
from gateway.packs.jobs import Add, Approve, Done, Failed, Order, Recompile, Remove, Submit
from shared.content import load_content
from shared.packs.archives import Limits
from shared.packs.bundle import bundle_of
from shared.packs.digest import decode_digest
from shared.packs.findings import PackError
from shared.packs.library import load_library
from shared.packs.pack import BUILTIN_ID, Pack, read_pack
from shared.store.database import Database, StoreAwayError
from shared.store.pack_changes import PackChange, changing_packs
from shared.store.packs import Label, read_digest
from shared.store.submissions import put_submission, read_submission


class _MissingError(Exception):
    pass


async def carry_out(order: Order, database: Database) -> Done | Failed:
    try:
        match order.job:
            case Add(path, called):
                pack = read_pack(Path(path), Limits(unpacked_bytes=order.packs_bytes), called)
                return await _put(order, database, pack, is_waiting=False)
            case Approve(pack_hash):
                return await _put(order, database, await _waiting_pack(database, pack_hash), is_waiting=True)
            case Submit() as job:
                return await _submit(order, database, job)
            case Remove(pack_id):
                return await _remove(database, pack_id)
            case Recompile():
                return await recompile(database)
    except PackError as error:
        return Failed(400, str(error))
    except _MissingError as error:
        return Failed(404, str(error))
    except StoreAwayError as error:
        return Failed(503, str(error), "busy")
    except MemoryError:
        return Failed(400, "it needs too much memory to load")


async def recompile(database: Database) -> Done:
    async with changing_packs(database) as change:
        if await change.stamp() == release_stamp():
            return Done()
        return Done(await change.publish(compile_packs(await _packs_of(change, await change.labels()))))


async def _put(order: Order, database: Database, pack: Pack, is_waiting: bool) -> Done:
    async with changing_packs(database) as change:
        label, labels = _label_of(pack), {each.id: each for each in await change.labels()}
        replaced = labels.pop(pack.id, None)
        if (size_bytes := sum(each.size_bytes for each in (label, *labels.values()))) > order.packs_bytes:
            most = f"packs_mib allows {order.packs_bytes >> 20}"
            raise PackError(f"with it the packs would have {size_bytes / 2**20:,.1f} MiB, and {most}")
        compiled = compile_packs([pack, *await _packs_of(change, list(labels.values()))])
        player = await change.take_submission(pack.hash)
        if is_waiting and player is None:
            raise _not_waiting(pack.hash)
        await change.put(label, pack.files, player)
        return Done(await change.publish(compiled), label, compiled.reports[pack.id], replaced)


async def _remove(database: Database, pack_id: str) -> Done:
    if pack_id == BUILTIN_ID:
        raise PackError("the built-in pack stays; the rule disabled_vehicles takes its vehicles out of play")
    async with changing_packs(database) as change:
        labels = {each.id: each for each in await change.labels()}
        if (removed := labels.pop(pack_id, None)) is None:
            raise _MissingError(f"no active pack has the id {pack_id}")
        compiled = compile_packs(await _packs_of(change, list(labels.values())))
        await change.remove(pack_id)
        return Done(await change.publish(compiled), removed)


async def _submit(order: Order, database: Database, job: Submit) -> Done | Failed:
    """It is tried with the weapons of the active packs, which it may use."""
    path, due = Path(job.path), await read_digest(database)
    pack = read_pack(path, Limits(unpacked_bytes=order.submission_bytes), job.called)
    active = decode_digest(due.digest).files if due else []
    library = load_library([pack], (name for folder, name, _ in active if folder == "weapons"))
    bundle_of(library, [pack], load_content())
    label, report = _label_of(pack), report_on(pack.id, library)
    archive = path.read_bytes()  # noqa: ASYNC240
    crowding = await put_submission(database, job.player, label, report, archive, order.submissions_bytes)
    return Done(0, label, report) if crowding is None else Failed(409, "", crowding)


async def _waiting_pack(database: Database, pack_hash: str) -> Pack:
    if (found := await read_submission(database, pack_hash)) is None:
        raise _not_waiting(pack_hash)
    label, archive = found
    with tempfile.NamedTemporaryFile() as file:
        file.write(archive)
        file.flush()
        return _pack_of(label, dict(read_pack(Path(file.name), called=label.name).files))


def _not_waiting(pack_hash: str) -> _MissingError:
    return _MissingError(f"no waiting pack has the hash {pack_hash}")


async def _packs_of(change: PackChange, labels: list[Label]) -> list[Pack]:
    return [_pack_of(label, await change.files_of(label.id)) for label in labels]


def _pack_of(label: Label, files: dict[str, bytes]) -> Pack:
    return Pack(files=files, **{name: getattr(label, name) for name in Pack._fields if name != "files"})


def _label_of(pack: Pack) -> Label:
    about = {name: value for name, value in pack._asdict().items() if name != "files"}
    return Label(**about, size_bytes=sum(map(len, pack.files.values())))
