"""The chart's pods, run and played on. test_pods.py starts each of these in a network namespace of its own."""

import json
import os
import secrets
import shutil
import signal
import tempfile
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest

from cluster.local import programs
from loadtest.chaos.network import is_isolated
from tests.deploy.certificates import write_certificate
from tests.deploy.kubelet import OUTSIDE, Cluster, Pod
from tests.deploy.tools import PRODUCTION, pod_templates, render, serving, tool
from tests.stack import CACHE_DIR, run_aside
from tests.wire import eventually, query

NAME = "galaxy-starshard"


@pytest.fixture
def cleanup():
    assert is_isolated()
    with ExitStack() as stack:
        yield stack


def start(cluster, manifests, kind, suffix):
    return Pod(cluster, pod_templates(manifests[kind, f"{NAME}-{suffix}"])[0])


def ask(cluster, secret, path):
    headers = {"Authorization": f"Bearer {cluster.secrets[secret]['admin-token']}"}
    url = f"http://{cluster.address_of(f'{NAME}-admin')}:7500/api/{path}"
    return httpx.get(url, headers=headers, trust_env=False).raise_for_status().json()


def leaks(cluster, hidden):
    return [(pod.folder.name, text) for pod in cluster.pods for text in hidden if text in pod.output]


def test_a_trial(tmp_path, cleanup, postgres_server):
    manifests = render("--set=backup.enabled=true,secrets.serverPassword=true,settings.seed=1,settings.warm_shards=1")
    cluster = Cluster(tmp_path, {})
    cleanup.callback(cluster.stop)
    cluster.apply(manifests)
    # What the image of Postgres does with its variables.
    (container,) = pod_templates(manifests["StatefulSet", f"{NAME}-postgres"])[0]["spec"]["containers"]
    given = {each["name"]: each.get("value") or each["valueFrom"]["secretKeyRef"]["key"] for each in container["env"]}
    password = cluster.secrets[NAME][given["POSTGRES_PASSWORD"]]
    query(postgres_server.url, f"CREATE DATABASE {given['POSTGRES_DB']} OWNER {given['POSTGRES_USER']}")
    query(postgres_server.url, f"ALTER ROLE {given['POSTGRES_USER']} PASSWORD '{password}'")
    cluster.outside_ports[f"{NAME}-postgres"] = urlsplit(postgres_server.url).port
    start(cluster, manifests, "Deployment", "redis").until_ready()
    gateway = start(cluster, manifests, "Deployment", "gateway")
    head, worker = cluster.start_pool(manifests["RayCluster", f"{NAME}-main"])
    gateway.until_ready()

    assert "commit: answered" in start(cluster, manifests, "Pod", "test").until_done()
    backup = start(cluster, manifests, "CronJob", "backup")
    assert "it restores players: 1" in backup.until_done()
    assert [file.suffix for file in backup.volume("backups").iterdir()] == [".backup"]
    (opened,) = [json.loads(line) for line in worker.output.splitlines() if '"world opened"' in line]
    assert (opened["role"], opened["world"], opened["epoch"]) == ("shard", "s1p1", 1)

    head.delete()  # with no other pool, it saves and goes at once
    assert head.until_gone() == 0
    assert ask(cluster, NAME, "status")["worlds"] == []
    assert leaks(cluster, cluster.secrets[NAME].values()) == []
    assert gateway.execute("starshard", "admin", "token", "show").strip() == cluster.secrets[NAME]["admin-token"]


def outside_servers(cleanup, cluster_folder, postgres_url):
    """Postgres behind PgBouncer and Redis, both under TLS, and a bucket. Returns the operator's Secrets."""
    folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
    folder.chmod(0o755)  # PgBouncer will not run as root
    certificate, key = write_certificate(folder, OUTSIDE)
    postgres, password = urlsplit(postgres_url), secrets.token_hex()
    (folder / "users").write_text(f'"{postgres.username}" "{postgres.password}"')
    target = f"host=127.0.0.1 port={postgres.port} dbname={postgres.path[1:]}"
    (folder / "pgbouncer.ini").write_text(
        f"[databases]\npooled = {target} pool_mode=transaction pool_size=5\ndirect = {target}\n"
        f"[pgbouncer]\nlisten_addr = {OUTSIDE}\nunix_socket_dir =\nauth_type = scram-sha-256\n"
        f"auth_file = {folder}/users\n"
        f"ignore_startup_parameters = transaction_timeout, jit\nclient_tls_sslmode = require\n"
        f"client_tls_cert_file = {certificate}\nclient_tls_key_file = {key}\n"
    )
    redis = [run_aside(programs.locate(programs.REDIS, CACHE_DIR)), "--bind", OUTSIDE, "--port", 0, "--tls-port", 6380]
    redis += ["--tls-cert-file", certificate, "--tls-key-file", key, "--tls-auth-clients", "no", "--save", ""]
    (cluster_folder / "s3" / "example-backups").mkdir(parents=True)
    for name, command in {
        "pgbouncer": ["pgbouncer", *["--user=nobody"] * (os.geteuid() == 0), folder / "pgbouncer.ini"],
        "redis": [*redis, "--requirepass", password],
        "s3": [
            tool("rclone"),
            "serve",
            "s3",
            f"--addr={OUTSIDE}:9000",
            f"--auth-key=backups,{password}",
            cluster_folder / "s3",
        ],
    }.items():
        cleanup.enter_context(serving(command, cluster_folder / f"{name}.log"))
    url = f"postgresql://{postgres.username}:{postgres.password}@{OUTSIDE}:6432/%s"
    url += "?sslmode=verify-full&sslrootcert=/run/starshard/postgres/ca.crt"
    return {
        "starshard-tokens": {f"{name}-token": secrets.token_hex() for name in ("admin", "ray", "load-test")},
        "starshard-postgres": {"url": url % "pooled", "direct-url": url % "direct"},
        "starshard-redis": {"url": f"rediss://:{password}@{OUTSIDE}:6380?ssl_ca_certs=/run/starshard/redis/ca.crt"},
        "starshard-s3": {"AWS_ACCESS_KEY_ID": "backups", "AWS_SECRET_ACCESS_KEY": password},
        **{f"starshard-{store}-tls": {"ca.crt": certificate.read_text()} for store in ("postgres", "redis")},
    }


@pytest.mark.skipif(not shutil.which("pgbouncer"), reason="there is no pgbouncer on PATH")
def test_production_is_upgraded_under_load(tmp_path, cleanup, postgres_url):
    flags = f"--set=backup.s3.endpoint=http://{OUTSIDE}:9000,backup.keep=1,backup.verify=false,settings.warm_shards=1"
    fleet = (
        "--set=bots.enabled=true,bots.count=30,bots.scenario=builders,bots.durationSeconds=600,settings.max_players=5"
    )
    manifests = render(PRODUCTION, flags, fleet, "--set=pools[0].name=blue,pools[1].name=green")
    cluster = Cluster(tmp_path, {})
    cleanup.callback(cluster.stop)
    cluster.secrets |= outside_servers(cleanup, tmp_path, postgres_url)
    cluster.apply(manifests)

    def places():
        return [(world["pool"], world["node"]) for world in ask(cluster, "starshard-tokens", "status")["worlds"]]

    start(cluster, manifests, "Job", "migrate").until_done()
    old_gateway = start(cluster, manifests, "Deployment", "gateway")
    blue = cluster.start_pool(manifests["RayCluster", f"{NAME}-blue"])
    old_gateway.until_ready()
    bots = start(cluster, manifests, "Job", "bots-1")
    eventually(lambda: bots.process.poll() is not None or "spawned" in bots.output, 200)
    assert "playing_bots 30" in httpx.get(f"http://{bots.address}:{bots.port('metrics')}", trust_env=False).text

    gateway = start(cluster, manifests, "Deployment", "gateway")
    cluster.start_pool(manifests["RayCluster", f"{NAME}-green"])
    gateway.until_ready()
    assert [pool for pool, _ in places()] == ["blue"]
    eventually(
        lambda: "green" in {shard["pool"] for shard in ask(cluster, "starshard-tokens", "status")["shards"]}, 200
    )
    for pod in (*blue, old_gateway):  # all at once, and with no drain before
        pod.delete()
    assert [pod.until_gone() for pod in (blue[0], old_gateway)] == [0, 0]
    blue[1].until_gone()
    assert [pool for pool, _ in places()] == ["green"]
    assert '"world closed"' in blue[1].output

    for _ in range(2):
        backup = start(cluster, manifests, "CronJob", "backup")
        address = backup.until_done().split()[1]
    assert [file.name for file in (tmp_path / "s3/example-backups/starshard").iterdir()] == [address.rpartition("/")[2]]
    assert ask(cluster, "starshard-tokens", "backups")[0]["place"] == address
    bots.process.send_signal(signal.SIGINT)
    print(report := bots.until_done())
    assert "; 0 disconnects, 30 resumes" in report
    assert "it restores players: 30" in backup.execute("starshard", "restore", "--verify", address)
    assert "erased 30 accounts" in gateway.execute("starshard", "admin", "clear-load-tests")
    assert query(postgres_url, "SELECT count(*) FROM deltas") == [(0,)]
    hidden = [urlsplit(postgres_url).password, cluster.secrets["starshard-s3"]["AWS_SECRET_ACCESS_KEY"]]
    assert leaks(cluster, [*hidden, *cluster.secrets["starshard-tokens"].values()]) == []
