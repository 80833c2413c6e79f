"""The browser client in a headless Chromium, for tests and benchmarks. It needs Playwright."""

import json
import shutil
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import Any

from playwright.async_api import Browser, Page, async_playwright

from shared.errors import StarshardError

_FLAGS = [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-background-networking",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
_PATIENCE_MS = 90_000


@asynccontextmanager
async def chromium() -> AsyncIterator[Browser]:
    if (path := shutil.which("chromium")) is None:
        raise StarshardError("there is no chromium on PATH")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=path, args=_FLAGS)
        try:
            yield browser
        finally:
            await browser.close()


class Tab:
    """One page with storage of its own. Scripts see the client's state as `starshard`."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.errors: list[str] = []
        page.on("console", lambda line: self.errors.append(line.text) if line.type == "error" else None)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.set_default_timeout(_PATIENCE_MS)

    @classmethod
    async def open(
        cls,
        browser: Browser,
        play_url: str,
        size: tuple[int, int],
        saved: Mapping[str, object],
        language: str = "en",
        sharpness: float = 1,
    ) -> "Tab":
        """saved: what the client finds in its local storage. sharpness: drawn pixels for each of the page's."""
        origin = play_url.replace("ws", "http", 1).removesuffix("/play")
        stored: Any = [{"name": f"starshard.{key}", "value": json.dumps(value)} for key, value in saved.items()]
        context = await browser.new_context(
            viewport={"width": size[0], "height": size[1]},
            device_scale_factor=sharpness,
            locale=language,
            storage_state={"cookies": [], "origins": [{"origin": origin, "localStorage": stored}]},
        )
        tab = cls(await context.new_page())
        await tab.page.goto(origin)
        return tab

    async def log_in(self, name: str) -> None:
        await self.page.fill("[name=name]", name)
        await self.page.press("[name=name]", "Enter")

    async def read(self, expression: str) -> Any:
        return await self.page.evaluate(f"() => {{ const {{ game, view, overlay }} = starshard; return {expression} }}")

    async def until(self, expression: str) -> None:
        # Not `wait_for_function`, which the page's content security policy forbids.
        for _ in range(_PATIENCE_MS // 100):
            if await self.page.evaluate("'starshard' in window") and await self.read(f"Boolean({expression})"):
                return
            await self.page.wait_for_timeout(100)
        raise StarshardError(f"the page never had {expression}; its errors: {self.errors}")

    async def until_drawn(self) -> None:
        await self.until("game.streaming.shareFilled === 1 && game.streaming.isIdle && !view.terrain.backlog")
