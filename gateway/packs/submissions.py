"""Takes in the packs that players send, at a pace of its own."""

import asyncio
import tempfile
from dataclasses import dataclass
from typing import IO

import structlog

from gateway.guest import Guest
from gateway.moderation import Moderation
from gateway.packs.jobs import Failed, Submit
from gateway.packs.workshop import Workshop
from shared.protocol import limits
from shared.protocol.submissions import PIECE_BYTES, OfferPack, PackPiece, PackReceived, PackRefused, PackWanted
from shared.settings import Settings

AT_ONCE = 8
_PAUSE_S, _PIECE_S = 0.02, 30.0
_LEAST_BYTES_PER_S = 10_000
_PROBLEMS_TOLD = 20
log = structlog.get_logger()


@dataclass
class _Upload:
    task: asyncio.Task[None]
    asked: tuple[PackWanted, asyncio.Future[bytes]] | None = None


class Submissions:
    def __init__(self, settings: Settings, workshop: Workshop, moderation: Moderation) -> None:
        self._most_mib, self._workshop, self._moderation = settings.submission_mib, workshop, moderation
        self._uploads: dict[Guest, _Upload] = {}

    def take(self, guest: Guest, intent: OfferPack | PackPiece) -> None:
        if isinstance(intent, OfferPack):
            guest.connection.allowance -= limits.COMPLAIN_COST
            self._begin(guest, intent)
        elif (upload := self._uploads.get(guest)) and upload.asked:
            wanted, piece = upload.asked
            if wanted == PackWanted(intent.offset, len(intent.data)) and not piece.done():
                guest.connection.allowance += len(intent.data) // limits.MESSAGE_UNIT_BYTES
                piece.set_result(intent.data)

    def _begin(self, guest: Guest, offer: OfferPack) -> None:
        for gone in [each for each, upload in self._uploads.items() if upload.asked and not each.connection.is_open]:
            self._uploads.pop(gone).task.cancel()
        if not self._moderation.rules.pack_submissions:
            guest.connection.send(PackRefused("off"))
        elif offer.size > self._most_mib << 20:
            guest.connection.send(PackRefused("too_large", str(self._most_mib)))
        elif len(self._uploads) >= AT_ONCE or guest.login.player in (each.login.player for each in self._uploads):
            guest.connection.send(PackRefused("busy"))
        else:
            self._uploads[guest] = _Upload(task := asyncio.create_task(self._receive(guest, offer)))
            task.add_done_callback(lambda _: self._uploads.pop(guest, None))

    async def _receive(self, guest: Guest, offer: OfferPack) -> None:
        try:
            with tempfile.NamedTemporaryFile(prefix="starshard-pack-") as file:
                async with asyncio.timeout(_PIECE_S + offer.size / _LEAST_BYTES_PER_S):
                    await self._pull(guest, offer.size, file)
                outcome = await self._workshop.do(Submit(file.name, offer.name, guest.login.player))
        except TimeoutError:
            outcome = Failed(408, "", "stalled")
        except OSError as error:
            log.error("a player's pack was not taken in", cause=str(error))
            outcome = Failed(503, "", "busy")
        if isinstance(outcome, Failed):
            guest.connection.send(PackRefused(outcome.cause, outcome.detail if outcome.cause == "bad_pack" else ""))
        elif (label := outcome.label) is not None:
            log.info("pack submitted", player=guest.login.name, pack=label.id, hash=label.hash)
            count, problems = outcome.report["problem_count"], outcome.report["problems"][:_PROBLEMS_TOLD]
            guest.connection.send(PackReceived(label.id, label.hash, count, tuple(problems)))

    async def _pull(self, guest: Guest, size_bytes: int, file: IO[bytes]) -> None:
        upload = self._uploads[guest]
        for offset in range(0, size_bytes, PIECE_BYTES):
            wanted, piece = PackWanted(offset, min(PIECE_BYTES, size_bytes - offset)), asyncio.Future[bytes]()
            upload.asked = wanted, piece
            await asyncio.sleep(_PAUSE_S)
            guest.connection.send(wanted)
            guest.connection.flush()
            file.write(await asyncio.wait_for(piece, _PIECE_S))
        upload.asked = None
        file.flush()
