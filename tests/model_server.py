"""An OpenAI-compatible server on loopback whose answers a test decides, for faults and for known answers."""

import json
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace


@contextmanager
def model_server(answer):
    """`answer(request)` gives text, (status, body[, headers]), events to stream, or None to hang."""
    requests, closing = [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            request["authorization"] = self.headers.get("Authorization", "")
            request["path"], request["at"] = self.path, time.monotonic()
            requests.append(request)
            given = answer(request)
            if given is None:
                closing.wait()
                return
            if isinstance(given, Iterator):
                self.send_response(200)
                self.send_header("Content-Type", "text/event-stream")
                self.end_headers()
                for event in given:
                    self.wfile.write(event.encode())
                return
            status, body, *headers = given if isinstance(given, tuple) else (200, completion(given))
            with suppress(OSError):
                self.send_response(status)
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(body.encode())))
                for name, value in dict(*headers).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield SimpleNamespace(url=f"http://127.0.0.1:{server.server_port}/v1", requests=requests)
        finally:
            closing.set()
            server.shutdown()


def completion(text, finish="stop", message=None, **usage):
    """The body of an answer in OpenAI's form."""
    message = {"role": "assistant", "content": text, **(message or {})}
    choice = {"index": 0, "finish_reason": finish, "message": message}
    usage = {"prompt_tokens": 2000, "completion_tokens": 50, "total_tokens": 2050, **usage}
    return json.dumps(
        {"id": "1", "object": "chat.completion", "model": "test", "choices": [choice], "usage": usage}
    )
