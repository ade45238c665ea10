"""A real HTTP server on loopback, whose answers a test sets."""

import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append((self.path, dict(self.headers), time.monotonic()))
        answer = self.server.routes.get(self.path, (404, {}, "No such thing"))
        status, headers, body = answer(self) if callable(answer) else answer
        self.send_response(status)
        for name, value in {"Content-Type": "text/html", **headers}.items():
            self.send_header(name, value)
        with suppress(OSError):
            self.end_headers()
            for chunk in [body] if isinstance(body, str | bytes) else body:
                self.wfile.write(chunk.encode() if isinstance(chunk, str) else chunk)

    do_POST = do_GET

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.routes, self.asked = {}, []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def url(self, path, host="127.0.0.1"):
        return f"http://{host}:{self.server_port}{path}"

    def serve(self, path, body="", status=200, **headers):
        named = {name.replace("_", "-").title(): value for name, value in headers.items()}
        self.routes[path] = body if callable(body) else (status, named, body)
        return self.url(path)

    @property
    def paths(self):
        return [path for path, *_ in self.asked]


def endless(pause):
    def chunks():
        for _ in range(3000):
            yield "la " * 3000
            time.sleep(pause)

    return lambda request: (200, {}, chunks())
