"""The server's password, with a limit on guesses."""

import hmac
import time
from collections import Counter
from ipaddress import ip_network

from pydantic import SecretStr

from gateway.addresses import Address, Network
from gateway.admission import DeniedError
from shared.protocol.reasons import Reason

GUESSES_PER_MINUTE = 10


class Password:
    def __init__(self, secret: SecretStr | None) -> None:
        self._secret = secret
        self._wrong: Counter[Network] = Counter()
        self._counted_from_s = time.monotonic()

    def check(self, given: str, address: Address) -> None:
        if self._secret is None:
            return
        if not given:
            raise DeniedError(Reason.NEEDS_PASSWORD)
        if (counted_s := time.monotonic() - self._counted_from_s) > 60:
            self._wrong.clear()
            self._counted_from_s, counted_s = time.monotonic(), 0
        home = ip_network((address, 32 if address.version == 4 else 64), strict=False)
        if self._wrong[home] >= GUESSES_PER_MINUTE:
            raise DeniedError(Reason.TOO_FAST, "too many wrong passwords", 61 - counted_s)
        if not hmac.compare_digest(given.strip().encode(), self._secret.get_secret_value().strip().encode()):
            self._wrong[home] += 1
            raise DeniedError(Reason.WRONG_PASSWORD)
