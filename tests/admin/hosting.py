"""Further gateways with settings of their own, and an identity provider for them."""

import json
import os
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlencode, urlsplit

import httpx
import jwt
from cryptography.hazmat.primitives.asymmetric import ec

from loadtest.own_cluster import STARSHARD, free_ports
from tests.wire import eventually


@contextmanager
def gateway_with(cluster, *flags):
    """Gives its address."""
    port, admin_port = free_ports(2)
    given = {"POSTGRES_URL": cluster.postgres_url, "REDIS_URL": cluster.redis_url, "ADMIN_TOKEN": cluster.admin_token}
    environment = os.environ | {f"STARSHARD_{name}": value for name, value in given.items()}
    command = [*STARSHARD, "gateway", f"--port={port}", f"--admin-port={admin_port}", *flags]

    def is_ready():
        assert process.poll() is None
        with suppress(httpx.HTTPError):
            return httpx.get(f"http://127.0.0.1:{admin_port}/readyz").is_success

    with subprocess.Popen(command, env=environment) as process:
        try:
            eventually(is_ready, 200)
            yield f"ws://127.0.0.1:{port}/play"
        finally:
            process.terminate()


class Provider:
    """`/keys` has its keys. `/sign-in` sends the browser back at once, as `subject`."""

    def __init__(self):
        self.keys, self.fetches, self.is_down, self.subject, self.return_url = {}, 0, False, "", ""
        self.add_key("first")
        provider = self

        class Pages(BaseHTTPRequestHandler):
            def do_GET(self):
                status, headers, body = provider._answer(urlsplit(self.path))
                self.send_response(status)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(body.encode())

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Pages)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.flags = f"--jwks-url={self.url}/keys", f"--jwt-issuer={self.url}", "--jwt-audience=game"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def add_key(self, name):
        self.keys[name] = ec.generate_private_key(ec.SECP256R1())

    def token(self, subject, key="first", **claims):
        usual = {"iss": self.url, "aud": "game", "sub": subject, "exp": time.time() + 600}
        return jwt.encode(
            {k: v for k, v in (usual | claims).items() if v is not None}, self.keys[key], "ES256", {"kid": key}
        )

    def _answer(self, asked):
        if asked.path == "/sign-in":
            answer = urlencode({"id_token": self.token(self.subject), "state": parse_qs(asked.query)["state"][0]})
            return 302, {"Location": f"{self.return_url}#{answer}"}, ""
        self.fetches += 1
        keys = [jwt.algorithms.ECAlgorithm.to_jwk(key.public_key(), True) | {"kid": n} for n, key in self.keys.items()]
        return (500, {}, "") if self.is_down else (200, {}, json.dumps({"keys": keys}))
