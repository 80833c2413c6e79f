from pathlib import Path

from shared.protocol.reference import render


def test_the_page_is_current():
    assert (Path(__file__).parents[2] / "docs/protocol.md").read_text("utf-8") == render(), "run `make docs`"
