"""Asks a language model behind an OpenAI-compatible address, within bounds of time, size and number."""

import asyncio
import re
import time
from collections import Counter
from collections.abc import Callable
from typing import Annotated, Literal, TypeVar

import httpx
import msgspec
import structlog

from gateway import metrics
from shared.names import is_printable
from shared.settings import Settings

MOST_REPLY_BYTES = 64 << 10
AT_ONCE = 2
"""For each purpose, so that players' lines cannot hold up an admin's mission."""
LANGUAGES = {"en": "English", "de": "German", "fr": "French", "es": "Spanish", "it": "Italian"}
Purpose = Literal["mission", "flavour"]
_MOST_TOKENS: dict[Purpose, int] = {"mission": 1_500, "flavour": 300}
_OLD_CAP, _NEW_CAP = "max_tokens", "max_completion_tokens"
"""Many servers know only the first, and some refuse it."""
_PATH = "/chat/completions"
T = TypeVar("T")
log = structlog.get_logger()


class ModelError(Exception):
    """Its cause holds neither the address nor any error text of the server's: either may hold the key."""

    def __init__(self, outcome: Literal["busy", "timeout", "failed", "invalid"], cause: str) -> None:
        super().__init__(cause)
        self.outcome = outcome


class _Message(msgspec.Struct):
    content: str


class _Choice(msgspec.Struct):
    message: _Message


class _Completion(msgspec.Struct):
    choices: Annotated[list[_Choice], msgspec.Meta(min_length=1)]


class LanguageModel:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._cap = settings, _OLD_CAP
        self._key = settings.llm_api_key.get_secret_value() if settings.llm_api_key else ""
        # Uncompressed, so that the bound on what is read is one on memory too.
        headers = {"Accept-Encoding": "identity"} | ({"Authorization": f"Bearer {self._key}"} if self._key else {})
        self._http = httpx.AsyncClient(headers=headers, timeout=None)
        self._asking: Counter[Purpose] = Counter()

    async def ask(self, purpose: Purpose, rules: str, request: str, read: Callable[[str], T]) -> T:
        """read: makes the result of the model's words, or raises `ModelError`."""
        try:
            result = read(await self._complete(purpose, rules, request))
        except ModelError as error:
            metrics.MODEL_REQUESTS.labels(purpose, error.outcome).inc()
            log.warning("the language model gave nothing usable", purpose=purpose, cause=str(error))
            raise
        metrics.MODEL_REQUESTS.labels(purpose, "ok").inc()
        return result

    async def _complete(self, purpose: Purpose, rules: str, request: str) -> str:
        if self._asking[purpose] >= AT_ONCE:
            raise ModelError("busy", f"the model is busy with {AT_ONCE} other requests")
        messages = [{"role": "system", "content": rules}, {"role": "user", "content": request}]
        asked, cap, started_s = {"model": self._settings.llm_model, "messages": messages}, self._cap, time.monotonic()
        self._asking[purpose] += 1
        try:
            async with asyncio.timeout(self._settings.llm_timeout_s):
                status, body = await self._post({**asked, cap: _MOST_TOKENS[purpose]})
                if status == 400 and cap == _OLD_CAP and _NEW_CAP.encode() in body:
                    self._cap = _NEW_CAP
                    status, body = await self._post({**asked, _NEW_CAP: _MOST_TOKENS[purpose]})
        except TimeoutError:
            raise ModelError("timeout", f"the model did not answer within {self._settings.llm_timeout_s:g} s") from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise ModelError("failed", f"no answer from the model's server ({type(error).__name__})") from None
        finally:
            self._asking[purpose] -= 1
            metrics.MODEL_TIME.observe(time.monotonic() - started_s)
        if status != 200:
            hint = {401: "; check llm_api_key", 404: "; check llm_url and llm_model"}.get(status, "")
            raise ModelError("failed", f"the model's server answered {status}{hint}")
        return self._words_in(body)

    async def _post(self, asked: dict[str, object]) -> tuple[int, bytes]:
        base, body = httpx.URL(str(self._settings.llm_url)), bytearray()
        url = base.copy_with(path=base.path.rstrip("/").removesuffix(_PATH) + _PATH)
        async with self._http.stream("POST", url, json=asked) as response:
            async for chunk in response.aiter_raw():
                body += chunk
                if len(body) > MOST_REPLY_BYTES:
                    raise ModelError("invalid", f"the reply is longer than {MOST_REPLY_BYTES >> 10} KiB")
        return response.status_code, bytes(body)

    def _words_in(self, body: bytes) -> str:
        try:
            words = msgspec.json.decode(body, type=_Completion).choices[0].message.content
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            raise ModelError("invalid", "the reply is no chat completion with text") from None
        # Servers that need no key are given a word such as `none`, which any text may hold.
        if len(self._key) >= 12 and self._key in words:
            raise ModelError("invalid", "the reply repeats the API key")
        return re.sub(r"\A.*</think>|<think>.*", "", words, flags=re.DOTALL)

    async def close(self) -> None:
        await self._http.aclose()


def clipped(words: str, most: int) -> str:
    """One printable paragraph, cut at a word if it has to be."""
    text = " ".join("".join(c if is_printable(c) else " " for c in words[: 8 * most]).split())
    return text if len(text) <= most else text[: most - 1].rsplit(" ", 1)[0] + "…"
