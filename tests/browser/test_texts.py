"""The client's texts."""

import json
import re

from shared.content.catalogue import PACKAGED


def test_german_has_every_text_with_the_same_blanks():
    english, german = (json.loads((PACKAGED / f"locales/{each}/client.json").read_bytes()) for each in ("en", "de"))
    blanks = [{key: sorted(re.findall(r"\{\w+\}", text)) for key, text in texts.items()} for texts in (english, german)]
    assert blanks[0] == blanks[1]
