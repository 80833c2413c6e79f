import json
import re
import subprocess
import sys
from pathlib import Path

import httpx

PAGE = (Path(__file__).parents[2] / "docs/protocol.md").read_text("utf-8")


def turns(exchange):
    return re.findall(r'^([<>]) \{"type": "(\w+)"', exchange, re.MULTILINE)


def test_the_pages_client_has_the_exchange_that_the_page_shows(cluster, tmp_path):
    program = re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]
    assert not re.search(r"shared|loadtest", program)
    (tmp_path / "first.py").write_text(program)
    done = subprocess.run(
        [sys.executable, "first.py", cluster.url], cwd=tmp_path, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
    assert turns(done.stdout) == turns(re.search(r"```text\n(.*?)```", PAGE, re.DOTALL)[1])
    assert json.loads(done.stdout.splitlines()[-1][2:])["x"] == 200


def test_reasons_can_be_put_into_words(cluster):
    base = f"http://127.0.0.1:{cluster.port}"
    english, german = (httpx.get(f"{base}/locales/{language}.json").json() for language in ("en", "de"))
    assert english["reason.out_of_reach"] != german["reason.out_of_reach"]
    assert httpx.get(f"{base}/locales/../pyproject.toml").status_code == 404
