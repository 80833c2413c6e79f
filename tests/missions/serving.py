"""A server that speaks as a language model's does, well or badly."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-the-operators-own-key"
GOOD = {
    "title": "Cold feet",
    "text": "The heaters need copper.",
    "objectives": [{"kind": "mine", "target": "copper_ore", "count": 12}],
    "rewards": [{"item": "cable", "count": 4}],
}


def raw(body, status=200, **headers):
    def answer(call):
        call.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            call.send_header(name.replace("_", "-"), value)
        call.end_headers()
        call.wfile.write(body)

    return answer


def says(words):
    content = json.dumps(words) if isinstance(words, dict) else words
    return raw(json.dumps({"choices": [{"message": {"role": "assistant", "content": content}}]}).encode())


def endless(piece, pause_s):
    def answer(call):
        call.send_response(200)
        call.end_headers()
        while not call.server.released.wait(pause_s):
            call.wfile.write(piece)

    return answer


def held(then):
    """Until the server is released."""
    return lambda call: call.server.released.wait() and then(call)


class _Call(BaseHTTPRequestHandler):
    def do_POST(self):
        self.asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.calls.append(self)
        with suppress(OSError):
            self.server.answer(self)

    def log_message(self, *_):
        pass


class ModelServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Call)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.calls, self.answer, self.released = [], says(GOOD), threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,)).start()

    def __exit__(self, *_):
        self.released.set()
        self.shutdown()
        self.server_close()
