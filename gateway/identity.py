"""Reads who a player is from a JWT, by the keys that the operator's identity provider publishes."""

import asyncio
import time

import httpx
import jwt
import structlog

from gateway.admission import DeniedError
from shared.protocol.reasons import Reason
from shared.settings import Settings

_FRESH_S, _RETRY_S = 600.0, 10.0
"""Keys are fetched again after the first, or for an unknown key after the second."""
_CLOCK_SLACK_S = 60
_ALGORITHMS = [f"{family}{bits}" for family in ("RS", "PS", "ES") for bits in (256, 384, 512)] + ["EdDSA"]
log = structlog.get_logger()


class IdentityProvider:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._keys: dict[str | None, jwt.PyJWK] = {}
        self._fetched_s = self._tried_s = float("-inf")
        self._fetching = asyncio.Lock()

    async def subject_of(self, token: str) -> str:
        try:
            claims = jwt.decode(
                token,
                await self._key(jwt.get_unverified_header(token).get("kid")),
                _ALGORITHMS,
                options={"require": ["exp", "sub"]},
                audience=self._settings.jwt_audience,
                issuer=self._settings.jwt_issuer,
                leeway=_CLOCK_SLACK_S,
            )
        except jwt.PyJWTError as error:
            raise DeniedError(Reason.NEEDS_SIGN_IN, str(error)) from None
        if not (0 < len(subject := str(claims["sub"])) <= 255 and subject.isprintable()):
            raise DeniedError(Reason.NEEDS_SIGN_IN, "a subject is 1 to 255 printable characters")
        # With the issuer, since another provider may give the same subject to somebody else.
        return f"{self._settings.jwt_issuer} {subject}"

    async def _key(self, key_id: str | None) -> jwt.PyJWK:
        if key_id in self._keys and self._fetching.locked():
            return self._keys[key_id]
        async with self._fetching:
            now_s = time.monotonic()
            if (key_id not in self._keys or now_s - self._fetched_s > _FRESH_S) and now_s - self._tried_s > _RETRY_S:
                self._tried_s = now_s
                await self._fetch()
        if key_id in self._keys:
            return self._keys[key_id]
        if self._fetched_s < self._tried_s:
            raise DeniedError(Reason.SERVER_BUSY, "the identity provider does not answer", _RETRY_S)
        raise DeniedError(Reason.NEEDS_SIGN_IN, "the token's key is not one of the identity provider's")

    async def _fetch(self) -> None:
        """The known keys stay if it fails."""
        try:
            async with httpx.AsyncClient(timeout=5) as http:
                response = (await http.get(str(self._settings.jwks_url))).raise_for_status()
            self._keys = {key.key_id: key for key in jwt.PyJWKSet.from_json(response.text).keys}
            self._fetched_s = time.monotonic()
        except (httpx.HTTPError, jwt.PyJWTError, ValueError, AttributeError) as error:
            log.warning("the identity provider's keys were not fetched", cause=str(error) or type(error).__name__)
