"""What players may be called or write, and when two names are the same."""

import re
import unicodedata

from shared.protocol.limits import NAME_CHARACTERS

_NO_KEY_IN_JAVASCRIPT = "__proto__"
"""Names are keys in `whereabouts`, and decoders refuse a map with this one."""
_PUNCTUATION = "_-. "
_DIRECTION_OVERRIDES = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")
_BLANK_LETTERS = "\u115f\u1160\u034f"


def clean_name(typed: str) -> str | None:
    """The name as it is shown, or None if it is not one."""
    name = unicodedata.normalize("NFKC", typed).strip()
    allowed = all(c in _PUNCTUATION or unicodedata.category(c)[0] in "LNM" for c in name)
    visible = any(c.isalnum() for c in name) and not re.search(f"[{_BLANK_LETTERS}\ufe00-\ufe0f]|  ", name)
    return name if allowed and visible and len(name) <= NAME_CHARACTERS and name != _NO_KEY_IN_JAVASCRIPT else None


def name_key(name: str) -> str:
    """Equal for names that differ only in case or in how their letters are composed."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).strip().casefold())


def is_printable(text: str) -> bool:
    return not any(unicodedata.category(c) in ("Cc", "Cs", "Zl", "Zp") or c in _DIRECTION_OVERRIDES for c in text)
