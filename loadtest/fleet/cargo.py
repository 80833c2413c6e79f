"""A trader's ledger. Trades, missions and mail only move items between bots; salvage alone brings new ones."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from loadtest.client.session import Session
from loadtest.fleet.ledger import Ledger
from loadtest.fleet.sights import Sights
from shared.protocol.ground import Died, Struck, Vitals
from shared.protocol.limits import TRACTOR_BLOCKS
from shared.protocol.registry import NumberedIntent
from shared.protocol.social import Mail
from shared.protocol.space import Fire, ShipLost, Tow
from shared.protocol.state import Answer, Appear, Entered, Slot, Vanish

PAYOUTS = "reward", "withdrawn"
"""The subjects of the letters that bring a posting's rewards."""
_DRAWN_BLOCKS = TRACTOR_BLOCKS + 20
"""The server may be a good second behind the pilot."""


def count_payout(payouts: Counter[str], mail: Mail) -> None:
    """By title. A trader's posting has a title of its own, and one stack for a reward."""
    if mail.subject in PAYOUTS:
        payouts[mail.about] += len(mail.stacks)


class CargoLedger(Ledger):
    def __init__(self, session: Session, elsewhere: Counter[str]) -> None:
        """elsewhere: what it owns besides its inventory and hold."""
        super().__init__(session)
        self._items.update(elsewhere)
        self.payouts: Counter[str] = Counter()
        self.unclaimed: Counter[str] = Counter()
        """The rocks that it has broken, or may have, and has not towed. Any passing ship may draw those in."""
        rocks = (craft for craft in session.catalogue.crafts.values() if craft.kind == "rock" and craft.drops)
        self._rock_of = {rock.drops[0][0]: rock.key for rock in rocks}
        """Salvage is shown as its first item."""
        self._emptied: Counter[str] = Counter()
        self._in_capsules: Counter[str] = Counter()
        self._is_shot_down = False
        self._aimed_at: Appear | None = None
        session.listen(Vanish, self._on_vanish)  # before the sights forget it
        self.sights = Sights(session)
        session.listen(Mail, partial(count_payout, self.payouts))
        session.listen(Slot, self._on_slot)
        for kind in (Answer, Vitals):
            session.listen(kind, lambda _: self._emptied.clear())
        session.listen(Died, self._on_died)
        session.listen(ShipLost, self._on_ship_lost)
        session.listen(Entered, self._on_entered)

    @property
    def may_lose(self) -> Counter[str]:
        return super().may_lose + self._in_capsules

    def entry_for(self, intent: NumberedIntent) -> Callable[[], None]:
        session = self._session
        if isinstance(intent, Fire | Tow) and (sight := self.sights.get(intent.entity)) is not None:
            if isinstance(intent, Fire) and sight.kind == "rock":
                return partial(self._fired, sight.model, session.entries, session.survival.blow)
            if isinstance(intent, Tow) and sight.model in self._rock_of:
                self._aimed_at = sight
                return partial(self._towed, self._rock_of[sight.model])
        return super().entry_for(intent)

    def _drops(self, rock: str) -> dict[str, int]:
        return dict(self._catalogue.crafts["rock", rock].drops)

    def _fired(self, rock: str, entries: int, earlier: Struck | None) -> None:
        blow = self._session.survival.blow
        if entries != self._session.entries or blow is None or blow is earlier or blow.health == 0:
            self.unclaimed[rock] += 1
            self.may_gain.update(self._drops(rock))

    def _towed(self, rock: str) -> None:
        self._items.update(self._drops(rock))
        if self.unclaimed[rock]:
            self.unclaimed[rock] -= 1
            self.may_gain.subtract(self._drops(rock))

    def _on_vanish(self, vanish: Vanish) -> None:
        """The tractor draws in what is near, unasked, and that may be left from before the run."""
        sight = self.sights.get(vanish.entity)
        if sight is None or sight is self._aimed_at or sight.kind != "salvage":
            return
        if sight.model in self._rock_of and self.sights.blocks_to(sight) <= _DRAWN_BLOCKS:
            self.may_gain.update(self._drops(self._rock_of[sight.model]))

    def _on_slot(self, slot: Slot) -> None:
        if slot.item is None and (stack := self._session.inventory[slot.slot]) is not None:
            self._emptied[stack.item] += stack.amount

    def _on_died(self, died: Died) -> None:
        if died.capsule is not None:
            self._in_capsules += self._emptied

    def _on_ship_lost(self, _: ShipLost) -> None:
        self._is_shot_down = True

    def _on_entered(self, entered: Entered) -> None:
        if self._is_shot_down:
            self._is_shot_down = False
            self._travelled(entered.world)
