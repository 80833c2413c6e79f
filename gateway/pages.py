"""What the game port serves over plain HTTP: the browser client and its texts."""

import gzip
import mimetypes
from pathlib import Path

import msgspec

from shared.content import Content

_BUILT = Path(__file__).parent / "web" / "dist"
_UNBUILT = b"The browser client has not been built; run `make install`. Programs can play at /play.\n"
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


def public_pages(content: Content) -> dict[str, Page]:
    """By path."""
    bodies = {f"/{file.relative_to(_BUILT)}": file.read_bytes() for file in _BUILT.rglob("*") if file.is_file()}
    bodies |= {f"/locales/{language}.json": msgspec.json.encode(texts) for language, texts in content.locales.items()}
    bodies["/locales.json"] = msgspec.json.encode(list(content.locales))
    pages = {path: Page(path, body) for path, body in bodies.items()}
    return {**pages, "/": pages.get("/index.html") or Page("/", _UNBUILT)}
