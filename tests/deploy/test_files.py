"""What `make docs` writes is current, and the Compose file and the Dockerfile fit the rest."""

import re
import shlex
import subprocess

import yaml

from cluster import chart_schema, dashboards, metrics_reference
from cluster.configuration import variable_of
from loadtest.own_cluster import STARSHARD
from shared.settings import Settings
from tests.deploy.tools import CHART, ROOT, run


def test_the_generated_files_are_current():
    assert (CHART / "values.schema.json").read_text() == chart_schema.render()
    assert {file.name: file.read_text() for file in (CHART / "files/dashboards").iterdir()} == dashboards.render()
    page = (ROOT / "docs/monitoring.md").read_text()
    assert page == metrics_reference.with_current_table(page)


def test_every_alert_has_a_runbook_entry():
    (group,) = yaml.safe_load((CHART / "files/alerts.yaml").read_text())["groups"]
    entries = re.findall(r"^\| `(Starshard\w+)`", (ROOT / "docs/monitoring.md").read_text(), re.MULTILINE)
    assert entries == [rule["alert"] for rule in group["rules"]]


def test_compose_and_the_dockerfile_name_real_files_flags_and_settings(tmp_path):
    services = yaml.safe_load((ROOT / "deploy/compose.yaml").read_text())["services"]
    sources = [volume.split(":")[0] for service in services.values() for volume in service.get("volumes", ())]
    assert [(ROOT / "deploy" / source).exists() for source in sources if source.startswith(".")] == [True] * 5
    assert set(services["starshard"]["environment"]) <= set(map(variable_of, Settings.model_fields))
    (prepare,) = re.findall(r"RUN starshard (.*?) &&", (ROOT / "deploy/Dockerfile").read_text())
    for words in (services["starshard"]["command"], shlex.split(prepare)):
        subprocess.run([*STARSHARD, *words, "--help"], check=True, capture_output=True)
    (tmp_path / "alerts.yaml").write_text((CHART / "files/alerts.yaml").read_text())
    (tmp_path / "prometheus.yaml").write_text((ROOT / "deploy/prometheus.yaml").read_text())
    assert "11 rules found" in run("promtool", "check", "config", tmp_path / "prometheus.yaml").stdout
