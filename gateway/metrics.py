"""Every metric of one gateway. No label holds a player or a chunk."""

from itertools import product

from prometheus_client import Counter, Gauge, Histogram, disable_created_metrics

from shared.protocol.reasons import FAREWELLS

disable_created_metrics()  # type: ignore[no-untyped-call]

CONNECTIONS = Gauge("starshard_gateway_connections", "Open game connections, logged in or not.")
QUIC_CONNECTIONS = Gauge("starshard_gateway_quic_connections", "Those of the open game connections that are QUIC.")
QUIC_DEFERRED = Counter("starshard_gateway_quic_deferred_packets", "Dropped for opening too many handshakes a second.")
PLAYERS = Gauge("starshard_gateway_players", "Players logged in through this gateway.")
QUEUED = Gauge("starshard_gateway_queued_players", "Players who wait for room under the player cap.")
WAITING = Gauge("starshard_gateway_waiting_players", "Players who are logged in and wait for their world.")
CONGESTED = Gauge("starshard_gateway_slow_clients", "Clients that are being spared movement because they read slowly.")
LOGINS = Counter("starshard_gateway_logins", "Accepted logins: `new` or `resume`.", ["kind"])
LOGIN_TIME = Histogram("starshard_gateway_login_seconds", "From hello to welcome, with any time in the queue.")
GOODBYES = Counter("starshard_gateway_goodbyes", "Connections that the gateway ended or turned away.", ["reason"])
SENT_BYTES = Counter("starshard_gateway_sent_bytes", "Of the frames made from shards' ticks, in their binary form.")
SENT_FRAMES = Counter("starshard_gateway_sent_frames", "Frames made from shards' ticks.")
CHAT_LINES = Counter("starshard_gateway_chat_lines", "Lines of chat that this gateway's players said.")
STALLS = Histogram(
    "starshard_gateway_stall_seconds",
    "From a shard's last tick until its players enter the next shard, after a `failover` or a planned `move`.",
    ["kind"],
    buckets=(0.1, 0.2, 0.3, 0.5, 1, 2, 3, 5, 10, 30, 60),
)
STORES_UP = Gauge("starshard_gateway_store_up", "1 while this gateway reaches `postgres` or `redis`.", ["store"])
MODEL_REQUESTS = Counter(
    "starshard_gateway_llm_requests",
    "To the language model, for a `mission` or `flavour`: `ok`, `busy`, `timeout`, `failed` or `invalid`.",
    ["purpose", "outcome"],
)
MODEL_TIME = Histogram(
    "starshard_gateway_llm_seconds", "Of requests to the language model.", buckets=(0.25, 0.5, 1, 2, 4, 8, 16, 60)
)
MISSIONS_WRITTEN = Counter("starshard_gateway_generated_missions", "By the `model` or from a `template`.", ["source"])
FLAVOUR_LINES = Counter("starshard_gateway_flavour_lines", "Sent to players, from the `model` or `script`.", ["source"])

# A series that starts at 1 shows no increase.
for _metric, _values in (
    (LOGINS, ("new", "resume")),
    (STALLS, ("failover", "move")),
    (GOODBYES, FAREWELLS),
    (MISSIONS_WRITTEN, ("model", "template")),
    (FLAVOUR_LINES, ("model", "script")),
):
    for _value in _values:
        _metric.labels(_value)
for _labels in product(("mission", "flavour"), ("ok", "busy", "timeout", "failed", "invalid")):
    MODEL_REQUESTS.labels(*_labels)
