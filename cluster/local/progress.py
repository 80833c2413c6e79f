"""The lines that `up` prints for whoever started it."""

import os
from contextlib import suppress


def say(line: str) -> None:
    # Unbuffered and unfailing: Ctrl-C also ends a `tee` that reads this, and saving must go on without it.
    with suppress(OSError):
        os.write(1, f"{line}\n".encode(errors="replace"))
