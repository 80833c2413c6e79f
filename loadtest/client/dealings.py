"""What a client has been told of its trade, allies, jobs and mail."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

from shared.protocol import social
from shared.protocol.registry import Message

_KEPT = 100
_NO_TIES = social.Ties((), (), ())


class Dealings:
    def __init__(self) -> None:
        self.ties = _NO_TIES
        self.trade: social.Trade | None = None
        self.trade_asked: social.TradeAsked | None = None
        self.trade_ended: social.TradeEnded | None = None
        self.contracts: social.Contracts | None = None
        self.browsed: social.Browsed | None = None
        """Each of these is the latest of its kind."""
        self.postings: list[social.Posting] = []
        self.jobs: dict[str, social.Job] = {}
        self.mail: deque[social.Mail] = deque(maxlen=_KEPT)

    @property
    def reactions(self) -> dict[type[Message], Callable[[Any], object]]:
        latest = social.Ties, social.Trade, social.TradeAsked, social.Contracts, social.Browsed
        return {
            **{kind: partial(setattr, self, kind.NAME) for kind in latest},
            social.TradeEnded: self._on_trade_ended,
            social.Posting: self.postings.append,
            social.Job: lambda job: self.jobs.update({job.key: job}),
            social.JobGone: lambda gone: self.jobs.pop(gone.key, None),
            social.Mail: self.mail.append,
        }

    def _on_trade_ended(self, ended: social.TradeEnded) -> None:
        self.trade, self.trade_ended = None, ended

    def begin_visit(self) -> None:
        self.ties, self.trade, self.trade_asked = _NO_TIES, None, None
        self.jobs.clear()
