"""What a client's calls raise."""

from shared.errors import StarshardError
from shared.protocol.reasons import Reason


class Refused(StarshardError):
    """An intent was turned down, or would have been. The client plays on."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(f"refused: {reason}")
        self.reason = reason


class Disconnected(StarshardError):
    """The client has ended for good. `reason` is that of the server's `goodbye`, if there was one."""

    def __init__(self, detail: str, reason: Reason | None = None) -> None:
        super().__init__(detail)
        self.reason = reason
