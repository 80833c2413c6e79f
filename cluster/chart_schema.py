"""Writes the schema of the Helm chart's values, settings included: `python -m cluster.chart_schema FILE`."""

import json
import sys
from pathlib import Path
from typing import Any

from pydantic import SecretStr

from cluster.configuration import holds
from loadtest.fleet.scenarios import SCENARIOS
from shared.settings import Settings

Schema = dict[str, Any]
_THE_CHARTS_OWN = {
    *("data", "cache_dir", "host", "port", "public_url", "admin_host", "admin_port", "gateways", "postgres_pooler"),
    *("ray_address", "pool", "close_worlds_on_exit", "hand_over_s"),
    *("quic_port", "quic_certificate", "quic_key", "public_quic_url"),
}


def _closed(**properties: Schema) -> Schema:
    return {"type": "object", "additionalProperties": False, "properties": properties}


def _text(pattern: str) -> Schema:
    return {"type": "string", "pattern": f"^({pattern})$"}


def _whole(least: int, most: int = 100_000) -> Schema:
    return {"type": "integer", "minimum": least, "maximum": most}


def _list(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def _implies(key: str, value: object, other: str) -> Schema:
    return {"if": {"properties": {key: {"const": value}}}, "then": {"properties": {other: {"minLength": 1}}}}


_SWITCH, _OBJECT, _TEXT = {"type": "boolean"}, {"type": "object"}, {"type": "string"}
_NAME, _KEY = _text("([a-z0-9]([a-z0-9.-]*[a-z0-9])?)?"), _text(r"[\w.-]+")
_TAG, _IMAGE = _text(r"([\w][\w.-]*(@sha256:[0-9a-f]{64})?)?"), _text(r"\S+")
_SIZE = _text(r"[0-9]+(\.[0-9]+)?([MGT]i?)")
_TEXTS = {"type": "object", "additionalProperties": _TEXT}
_RESOURCES = _closed(requests=_OBJECT, limits=_OBJECT)
_PLACEMENT: dict[str, Schema] = {
    "podAnnotations": _TEXTS,
    "nodeSelector": _TEXTS,
    "tolerations": _list(_OBJECT),
    "affinity": _OBJECT,
    "priorityClassName": _NAME,
}
_STORE = {"existingSecret": _NAME, "urlKey": _KEY, "tlsSecret": _NAME}
_WORKERS = {"minWorkers": _whole(1), "maxWorkers": _whole(1)}


def _settings() -> Schema:
    offered = {}
    for name, described in Settings.model_json_schema()["properties"].items():
        if name not in _THE_CHARTS_OWN and not holds(name, SecretStr):
            kind = described["anyOf"][0] if "anyOf" in described else described
            offered[name] = {
                key: value for key, value in kind.items() if key not in ("title", "default", "description")
            }
    # YAML's numbers reach a template as floats, which would round a long seed.
    seed = {"oneOf": [_whole(0, 2**53 - 1), _text("[0-9]{1,20}")]}
    return _closed(**{**offered, "seed": seed, "trusted_proxies": _list(_text("[0-9a-fA-F.:]+(/[0-9]{1,3})?"))})


def _gateway() -> Schema:
    service = _closed(
        type={"enum": ["ClusterIP", "NodePort", "LoadBalancer"]}, port=_whole(1, 65_535), annotations=_TEXTS
    )
    return _closed(
        replicas=_whole(1),
        autoscaling=_closed(
            enabled=_SWITCH, minReplicas=_whole(1), maxReplicas=_whole(1), targetCPUPercent=_whole(1, 1_000)
        ),
        resources=_RESOURCES,
        preStopSeconds=_whole(1, 3_600),
        service=service,
        quic=_closed(enabled=_SWITCH, tlsSecret=_NAME, service=service) | _implies("enabled", True, "tlsSecret"),
        **_PLACEMENT,
    )


def _backup() -> Schema:
    return _closed(
        enabled=_SWITCH,
        schedule=_text(r"@\w+|(\S+ +){4}\S+"),
        keep=_whole(1),
        verify=_SWITCH,
        maxAgeHours=_whole(1),
        volume=_closed(existingClaim=_NAME, size=_SIZE, storageClass=_NAME),
        s3=_closed(url=_text(r"(s3://\S+)?"), endpoint=_text(r"(https?://\S+)?"), region=_TEXT, existingSecret=_NAME),
        serviceAccountName=_NAME,
        resources=_RESOURCES,
    )


def render() -> str:
    pulling = {"enum": ["Always", "IfNotPresent", "Never"]}
    postgres = _closed(image=_IMAGE, size=_SIZE, storageClass=_NAME, maxConnections=_whole(50), resources=_RESOURCES)
    pool_name = _text("[a-z0-9]([a-z0-9-]{0,14}[a-z0-9])?")
    pool = {**_closed(name=pool_name, repository=_IMAGE, tag=_TAG, **_WORKERS), "required": ["name"]}
    ingress = _closed(
        enabled=_SWITCH, className=_NAME, host=_NAME, tlsSecret=_NAME, timeoutSeconds=_whole(60), annotations=_TEXTS
    )
    values = _closed(
        **{"global": _OBJECT},  # Helm adds it to a chart that is another's dependency
        image=_closed(repository=_IMAGE, tag=_TAG, pullPolicy=pulling, pullSecrets=_list(_NAME)),
        settings=_settings(),
        secrets=_closed(existingSecret=_NAME, loadTestToken=_SWITCH, serverPassword=_SWITCH, llmKeySecret=_NAME),
        postgres=_closed(**_STORE, pooler=_SWITCH, directUrlKey=_KEY, bundled=postgres)
        | _implies("pooler", True, "existingSecret"),
        redis=_closed(**_STORE, bundled=_closed(image=_IMAGE, resources=_RESOURCES)),
        gateway=_gateway(),
        ingress=ingress | _implies("enabled", True, "host"),
        pools={**_list(pool), "minItems": 1},
        pool=_closed(
            **_WORKERS,
            idleSeconds=_whole(1),
            handOverSeconds=_whole(10),
            head=_closed(resources=_RESOURCES, **_PLACEMENT),
            worker=_closed(cpus=_whole(1, 512), memory=_SIZE, **_PLACEMENT),
        ),
        backup=_backup(),
        networkPolicy=_closed(enabled=_SWITCH, gameFrom=_list(_OBJECT), adminFrom=_list(_OBJECT)),
        monitoring=_closed(
            podMonitor=_SWITCH,
            prometheusRule=_SWITCH,
            labels=_TEXTS,
            interval=_text("[0-9]+[sm]"),
            dashboards=_SWITCH,
            dashboardLabels=_TEXTS,
        ),
        bots=_closed(
            enabled=_SWITCH,
            pods=_whole(1),
            count=_whole(1),
            processes=_whole(1, 256),
            scenario={"enum": [*SCENARIOS, "survivors"]},
            worlds=_whole(1, 2_000),
            durationSeconds=_whole(1),
            extraArgs=_list(_TEXT),
            resources=_RESOURCES,
        ),
    )
    return json.dumps({"$schema": "http://json-schema.org/draft-07/schema#", **values}, indent=1) + "\n"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(render(), "utf-8")
