"""Who may be online under the operators' policy, and the answer for those who may not."""

import random

from shared.protocol.reasons import Reason
from shared.store.policy import Policy
from shared.store.standing import Standing


class DeniedError(Exception):
    """Its arguments are those of `Connection.goodbye`."""

    def __init__(self, reason: Reason, detail: str = "", retry_after_s: float | None = None) -> None:
        super().__init__(reason, detail, retry_after_s)


def busy() -> DeniedError:
    return DeniedError(Reason.SERVER_BUSY, retry_after_s=random.uniform(0.5, 3))


def denial_by_policy(policy: Policy, standing: Standing, is_playing: bool) -> DeniedError | None:
    if standing.role == "admin":
        return None
    if policy.allow_list and not standing.is_allowed:
        return DeniedError(Reason.NOT_ALLOWED)
    if policy.maintenance == "cleared" or (policy.maintenance == "closed" and not is_playing):
        return DeniedError(Reason.MAINTENANCE, policy.maintenance_note, random.uniform(10, 30))
    return None
