"""Rewrites the table of settings in a page of the manual: `python -m cluster.settings_reference PAGE`."""

import sys
from pathlib import Path

from cluster.configuration import holds
from cluster.options import choices_of, default_of
from shared.settings import Settings

MARK = "<!-- `make docs` writes the rest of this page. -->\n"
_BOUNDS = {"ge": "from {}", "gt": "above {}", "le": "to {}", "lt": "to below {}", "min_length": "{}+ characters"}


def _values(name: str) -> str:
    if choices := choices_of(name):
        return ", ".join(f"`{choice}`" for choice in choices)
    if holds(name, bool):
        return "`true`, `false`"
    if holds(name, tuple):
        return "list"
    constraints = Settings.model_fields[name].metadata
    return " ".join(
        text.format(getattr(c, key)) for c in constraints for key, text in _BOUNDS.items() if hasattr(c, key)
    )


def with_current_table(page: str) -> str:
    rows = ["| Setting | Default | Values | Meaning |", "|---|---|---|---|"]
    for name, field in Settings.model_fields.items():
        default = f"`{text}`" if (text := default_of(name)) else ""
        rows.append(f"| `{name}` | {default} | {_values(name)} | {field.description} |")
    return page[: page.index(MARK)] + MARK + "\n" + "\n".join(rows) + "\n"


if __name__ == "__main__":
    path = Path(sys.argv[1])
    path.write_text(with_current_table(path.read_text(encoding="utf-8")), encoding="utf-8")
