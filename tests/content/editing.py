"""Changes a copy of the content."""

import json
from pathlib import Path


def edit(file: Path, key: str, fields: dict) -> None:
    """Change one entry of a list, or the file's only object. None removes a field."""
    document = json.loads(file.read_text(encoding="utf-8"))
    entry = next(entry for entry in document if entry["key"] == key) if isinstance(document, list) else document
    entry.update(fields)
    for name in [name for name, value in fields.items() if value is None]:
        del entry[name]
    file.write_text(json.dumps(document))
