"""An OpenAI-compatible server on loopback whose answers a test decides, for faults and for known answers."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace


@contextmanager
def model_server(answer):
    """`answer(request)` gives the text, or (status, body), or None to hang. Yields `url` and `requests`."""
    requests, closing = [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            request["authorization"] = self.headers.get("Authorization", "")
            requests.append(request)
            given = answer(request)
            if given is None:
                closing.wait()
                return
            status, body = given if isinstance(given, tuple) else (200, _completion(given))
            with suppress(OSError):
                self.send_response(status)
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(body.encode())))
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


def _completion(text):
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": text}}
    usage = {"prompt_tokens": 2000, "completion_tokens": 50, "total_tokens": 2050}
    return json.dumps(
        {"id": "1", "object": "chat.completion", "model": "test", "choices": [choice], "usage": usage}
    )
