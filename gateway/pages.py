"""What a gateway serves as files: the browser client with its texts, and the console."""

import gzip
import mimetypes
from pathlib import Path

import msgspec

from shared.content import Content
from shared.settings import Settings

_BUILT = Path(__file__).parent / "web" / "dist"
_UNBUILT = b"The pages have not been built; run `make install`.\n"
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; worker-src 'self'; "
    # Any WebSocket, since a stopping gateway names others to resume through.
    "connect-src 'self' ws: wss:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


class Page:
    def __init__(self, path: str, body: bytes) -> None:
        kind = mimetypes.guess_type(path)[0] or "text/plain"
        self._plain, self._zipped = body, gzip.compress(body)
        self._headers = {
            "Content-Type": f"{kind}; charset=utf-8",
            "Content-Security-Policy": _POLICY,
            "X-Content-Type-Options": "nosniff",
            "Referrer-Policy": "no-referrer",
            # An asset's name holds the hash of its content.
            "Cache-Control": "public, max-age=31536000, immutable" if path.startswith("/assets/") else "no-cache",
            "Vary": "Accept-Encoding",
            "Connection": "close",
        }

    def response(self, accepted_encodings: str) -> tuple[bytes, dict[str, str]]:
        if "gzip" in accepted_encodings:
            return self._zipped, {**self._headers, "Content-Encoding": "gzip"}
        return self._plain, self._headers


def _built_pages(folder: Path, more: dict[str, object]) -> dict[str, Page]:
    bodies = {f"/{file.relative_to(folder)}": file.read_bytes() for file in folder.rglob("*") if file.is_file()}
    bodies |= {path: msgspec.json.encode(content) for path, content in more.items()}
    pages = {path: Page(path, body) for path, body in bodies.items()}
    return {**pages, "/": pages.get("/index.html") or Page("/", _UNBUILT)}


def public_pages(content: Content, settings: Settings) -> dict[str, Page]:
    """By path."""
    login = {
        "password": settings.server_password is not None,
        "jwt": "required" if settings.jwt_required else "optional" if settings.jwks_url else "unused",
        "sign_in_url": settings.sign_in_url,
    }
    locales = {f"/locales/{language}.json": texts for language, texts in content.locales.items()}
    return _built_pages(_BUILT / "game", {**locales, "/locales.json": list(content.locales), "/login.json": login})


def console_pages() -> dict[str, Page]:
    return _built_pages(_BUILT / "console", {})
