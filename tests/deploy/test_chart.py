"""The chart before a real API server that has KubeRay's schema and holds pods to the `restricted` level."""

import json
import os
import secrets
from pathlib import Path

import pytest
import yaml

from loadtest.own_cluster import free_ports
from tests.deploy.certificates import write_certificate
from tests.deploy.tools import CHART, PRODUCTION, pod_templates, render, run, serving, tool
from tests.wire import eventually

EVERYTHING = [
    "--set=backup.enabled=true,bots.enabled=true,secrets.serverPassword=true,gateway.service.type=LoadBalancer",
    "--set=image.pullSecrets={pull},pool.worker.nodeSelector.kind=game,gateway.podAnnotations.a=b,secrets.llmKeySecret=llm",
    "--set=gateway.quic.enabled=true,gateway.quic.tlsSecret=tls,gateway.quic.service.type=LoadBalancer",
]
VALUES = {"default": [], "production": [PRODUCTION], "everything": EVERYTHING}


def unchecked_kind(kind):
    """Stands for one of the Prometheus operator's, whose schemas are not at hand."""
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{kind.lower()}s.monitoring.coreos.com"},
        "spec": {
            "group": "monitoring.coreos.com",
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": f"{kind.lower()}s"},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        },
    }


@pytest.fixture(scope="module")
def kubeconfig(tmp_path_factory):
    definition = Path(os.environ.get("KUBERAY_SCHEMA_DIR", ""), "ray.io_rayclusters.yaml")
    if "KUBERAY_SCHEMA_DIR" not in os.environ:
        pytest.skip(f"KUBERAY_SCHEMA_DIR does not name a folder with {definition.name}")
    folder, (client, peer, port), token = tmp_path_factory.mktemp("kube"), free_ports(3), secrets.token_hex()
    certificate, key = write_certificate(folder, "127.0.0.1")
    (folder / "tokens").write_text(f"{token},admin,admin,system:masters\n")
    store = f"http://127.0.0.1:{client}"
    etcd = [tool("etcd"), f"--data-dir={folder}/etcd", f"--listen-peer-urls=http://127.0.0.1:{peer}"]
    etcd += [f"--listen-client-urls={store}", f"--advertise-client-urls={store}"]
    server = [tool("kube-apiserver"), f"--etcd-servers={store}", f"--secure-port={port}", "--bind-address=127.0.0.1"]
    server += ["--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none", f"--token-auth-file={folder}/tokens"]
    server += [f"--tls-cert-file={certificate}", f"--tls-private-key-file={key}", "--service-account-issuer=test"]
    server += [f"--service-account-key-file={key}", f"--service-account-signing-key-file={key}"]
    server += ["--service-cluster-ip-range=10.0.0.0/16"]
    config = {
        "clusters": [
            {"name": "t", "cluster": {"server": f"https://127.0.0.1:{port}", "certificate-authority": str(certificate)}}
        ],
        "users": [{"name": "t", "user": {"token": token}}],
        "contexts": [{"name": "t", "context": {"cluster": "t", "user": "t"}}],
        "current-context": "t",
    }
    (folder / "config").write_text(json.dumps(config))
    flag = f"--kubeconfig={folder}/config"
    kubectl = "kubectl", flag, f"--cache-dir={folder}/cache"
    with serving(etcd, folder / "etcd.log"), serving(server, folder / "server.log"):
        eventually(lambda: run(*kubectl, "get", "--raw=/readyz", check=False).returncode == 0, pause_s=0.5)
        run(*kubectl, "apply", "--server-side", "-f", definition)
        run(*kubectl, "apply", "-f-", input=yaml.safe_dump_all(map(unchecked_kind, ["PodMonitor", "PrometheusRule"])))
        # It fails, rather than waits, for one that has no conditions yet.
        eventually(lambda: not run(*kubectl, "wait", "--for=condition=Established", "crd", "--all", check=False).stderr)
        yield kubectl


class Namespace:
    def __init__(self, kubectl):
        self._kubectl, self._name = kubectl, f"n{secrets.token_hex(4)}"
        labels = {f"pod-security.kubernetes.io/{mode}": "restricted" for mode in ("enforce", "warn")}
        self.submit([{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": self._name, "labels": labels}}])
        self.kubectl("create", "serviceaccount", "default")

    def kubectl(self, *arguments, **options):
        return run(*self._kubectl, f"--namespace={self._name}", *arguments, **options)

    def submit(self, manifests, *flags, **options):
        strictly = "create", "--validate=strict", "--warnings-as-errors", "-f-"
        return self.kubectl(*strictly, *flags, input=yaml.safe_dump_all(manifests), **options)

    def helm(self, *flags, **options):
        """Without hooks, as no pod runs."""
        place = self._kubectl[1], f"--namespace={self._name}"
        return run("helm", "upgrade", "--install", "--no-hooks", *place, "galaxy", CHART, *flags, **options)

    def get(self, kind):
        return {
            each["metadata"]["name"]: each for each in json.loads(self.kubectl("get", kind, "-ojson").stdout)["items"]
        }


@pytest.fixture
def namespace(kubeconfig):
    return Namespace(kubeconfig)


def as_pods(manifests):
    """With the autoscaler's container, which KubeRay makes from its options."""
    for manifest in manifests:
        for template in pod_templates(manifest):
            spec = template["spec"]
            if spec["containers"][0]["name"] == "head":
                options = {k: v for k, v in manifest["spec"]["autoscalerOptions"].items() if isinstance(v, dict | list)}
                spec = {**spec, "containers": [*spec["containers"], {"name": "autoscaler", "image": "x", **options}]}
            claims = [claim["metadata"]["name"] for claim in manifest["spec"].get("volumeClaimTemplates", ())]
            volumes = [
                *spec.get("volumes", ()),
                *({"name": n, "persistentVolumeClaim": {"claimName": n}} for n in claims),
            ]
            metadata = {"generateName": "pod-", "labels": template["metadata"]["labels"]}
            yield {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": {**spec, "volumes": volumes}}


@pytest.mark.parametrize("values", VALUES)
def test_it_lints(values):
    run("helm", "lint", "--strict", "--kube-version=1.34.0", CHART, *VALUES[values])


@pytest.mark.parametrize("values", VALUES)
def test_every_object_and_every_pod_is_accepted(namespace, values):
    manifests = list(render(*VALUES[values]).values())
    pods = list(as_pods(manifests))
    assert len(pods) >= 6
    assert namespace.submit([*manifests, *pods], "--dry-run=server").stdout.count("created") == len(manifests + pods)


def test_that_server_does_refuse_a_misspelt_field_and_a_privileged_pod(namespace):
    pool = render()["RayCluster", "galaxy-starshard-main"]
    pool["spec"]["workerGroupSpecs"][0]["template"]["spec"]["containers"][0]["securityContext"]["capabilities"] = {}
    assert "violates PodSecurity" in namespace.submit(as_pods([pool]), "--dry-run=server", check=False).stderr
    pool["spec"]["enableAutoscaling"] = True
    assert "enableAutoscaling" in namespace.submit([pool], "--dry-run=server", check=False).stderr


@pytest.mark.parametrize(
    ("value", "named"),
    [
        ("gateway.replicas=0", "replicas"),
        ("gateway.replicaCount=3", "replicaCount"),
        ("settings.max_player=5", "max_player"),
        ("settings.max_players=many", "max_players"),
        ("settings.admin_token=0123456789abcdef0123", "admin_token"),
        ("pools[0].name=Blue_1", "name"),
        ("ingress.enabled=true", "host"),
        ("gateway.quic.enabled=true", "tlsSecret"),
        ("settings.quic_port=7400", "quic_port"),
        ("postgres.pooler=true", "existingSecret"),
        ("backup.schedule=daily", "schedule"),
        ("pool.minWorkers=9", "minWorkers"),
        ("pools[0].name=a,pools[1].name=a", "two pools"),
    ],
)
def test_a_bad_value_is_refused_by_name(value, named):
    done = run("helm", "template", CHART, "--kube-version=1.34.0", f"--set={value}", check=False)
    assert (done.returncode, named in done.stderr) == (1, True), done.stderr


def test_settings_reach_the_pods_as_they_were_written(tmp_path):
    (tmp_path / "v.yaml").write_text("settings: {max_players: 2000000, seed: 9007199254740991, jwt_issuer: $(HOME)}")
    gateway = render(f"--values={tmp_path}/v.yaml")["Deployment", "galaxy-starshard-gateway"]
    given = {each["name"]: each.get("value") for each in gateway["spec"]["template"]["spec"]["containers"][0]["env"]}
    values = [given[f"STARSHARD_{name}"] for name in ("MAX_PLAYERS", "SEED", "JWT_ISSUER")]
    assert values == ["2000000", "9007199254740991", "$$(HOME)"]


def test_only_gateways_get_the_key_of_the_language_model():
    manifests = render("--set=secrets.llmKeySecret=llm,settings.llm_level=auto,settings.llm_url=http://llm/v1")
    assert [kind for (kind, _), each in manifests.items() if "STARSHARD_LLM_API_KEY" in str(each)] == ["Deployment"]
    given = manifests["Deployment", "galaxy-starshard-gateway"]["spec"]["template"]["spec"]["containers"][0]["env"]
    assert {"name": "STARSHARD_LLM_API_KEY", "valueFrom": {"secretKeyRef": {"name": "llm", "key": "api-key"}}} in given
    assert {"name": "STARSHARD_LLM_LEVEL", "value": "auto"} in given


def test_quic_gets_a_service_a_certificate_and_a_way_through_the_policy():
    assert "quic" not in str(render())
    manifests = render("--set=gateway.quic.enabled=true,gateway.quic.tlsSecret=tls,networkPolicy.enabled=true")
    pod = manifests["Deployment", "galaxy-starshard-gateway"]["spec"]["template"]["spec"]
    (gateway,), (served,) = pod["containers"], manifests["Service", "galaxy-starshard-quic"]["spec"]["ports"]
    given = {each["name"]: each.get("value") for each in gateway["env"]}
    port = {"name": served["targetPort"], "containerPort": int(given["STARSHARD_QUIC_PORT"]), "protocol": "UDP"}
    assert (port in gateway["ports"], served["protocol"]) == (True, "UDP")
    volume = next(each["name"] for each in pod["volumes"] if each.get("secret", {}).get("secretName") == "tls")
    folder = next(each["mountPath"] for each in gateway["volumeMounts"] if each["name"] == volume)
    assert (given["STARSHARD_QUIC_CERTIFICATE"], given["STARSHARD_QUIC_KEY"]) == (
        f"{folder}/tls.crt",
        f"{folder}/tls.key",
    )
    game, _ = manifests["NetworkPolicy", "galaxy-starshard-gateway"]["spec"]["ingress"]
    assert {"port": "quic", "protocol": "UDP"} in game["ports"]


def test_the_autoscaler_is_started_again_and_ends_on_sigterm(tmp_path):
    script = render()["RayCluster", "galaxy-starshard-main"]["spec"]["autoscalerOptions"]["args"]
    environment = os.environ | {"KUBERAY_GEN_AUTOSCALER_START_CMD": f"mktemp -p {tmp_path} start.XXXX"}
    with serving(["bash", "-c", "--", *script], tmp_path / "log", env=environment) as shell:
        eventually(lambda: len(list(tmp_path.glob("start.*"))) == 2)
        shell.terminate()
        assert shell.wait(60) == 0


def test_the_longest_names_fit_kuberay_and_differ():
    names = [
        next(
            name
            for kind, name in render("--set=pools[0].name=a234567890123456", release="r" * 52 + end)
            if kind == "RayCluster"
        )
        for end in "ab"
    ]
    assert (max(map(len, names)), len(set(names))) == (53, 2)


def test_an_upgrade_keeps_the_secrets_and_never_changes_a_live_pool(namespace):
    told = namespace.helm("--set=image.tag=v1").stdout
    kept = namespace.get("secrets")["galaxy-starshard"]["data"]
    assert len(set(kept.values())) == 6
    scaling = [{"op": "replace", "path": "/spec/workerGroupSpecs/0/replicas", "value": 5}]
    namespace.kubectl("patch", "raycluster/galaxy-starshard-main", "--type=json", f"--patch={json.dumps(scaling)}")
    before = namespace.get("rayclusters")["galaxy-starshard-main"]

    refusal = namespace.helm("--set=image.tag=v2", check=False).stderr
    assert "a new image is a new pool. Give this pool `tag: v1`" in refusal
    assert "would remove every live pool" in namespace.helm("--set=image.tag=v2,pools[0].name=next", check=False).stderr
    assert "keeps the pods" not in namespace.helm("--set=image.tag=v1").stdout

    both = "--set=image.tag=v2,settings.warm_shards=5,pools[0].name=main,pools[0].tag=v1,pools[1].name=next"
    both += ",pools[0].repository=starshard,image.repository=elsewhere"
    assert "Pool main keeps the pods and settings" in namespace.helm(both).stdout
    pools = namespace.get("rayclusters")
    assert pools["galaxy-starshard-main"]["spec"] == before["spec"]
    assert pools["galaxy-starshard-main"]["metadata"]["uid"] == before["metadata"]["uid"]
    assert pod_templates(pools["galaxy-starshard-next"])[1]["spec"]["containers"][0]["image"] == "elsewhere:v2"

    namespace.helm("--set=image.tag=v2,image.repository=elsewhere,pools[0].name=next")
    assert list(namespace.get("rayclusters")) == ["galaxy-starshard-next"]
    assert namespace.get("secrets")["galaxy-starshard"]["data"] == kept
    assert "admin token show" in told


def test_more_workers_can_be_allowed_after_the_autoscaler_has_been_at_a_pool(namespace):
    namespace.helm()
    scaling = [{"op": "replace", "path": "/spec/workerGroupSpecs/0/replicas", "value": 5}]
    namespace.kubectl("patch", "raycluster/galaxy-starshard-main", "--type=json", f"--patch={json.dumps(scaling)}")
    namespace.helm("--set=pool.maxWorkers=20", "--force-conflicts")
    (workers,) = namespace.get("rayclusters")["galaxy-starshard-main"]["spec"]["workerGroupSpecs"]
    assert (workers["replicas"], workers["maxReplicas"]) == (5, 20)
