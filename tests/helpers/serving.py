"""Runs the real `clausewise serve` on a free port of this machine."""

import contextlib
import http.client
import json
from urllib.parse import urlsplit

from commands import BIN, start

NO_MODELS = ("--entailment-model", "none", "--retrieval-model", "none")


class Server:
    def __init__(self, *options):
        self.process = start([BIN / "clausewise", "serve", "--port", "0", *map(str, options)])
        line = self.process.stdout.readline()
        assert line.startswith("Serving at http://127.0.0.1:"), self.process.communicate()
        self.url = line.split()[-1]

    def connection(self):
        return contextlib.closing(http.client.HTTPConnection(urlsplit(self.url).netloc, timeout=120))

    def request(self, path, body=None, headers=()):
        """The status, and the JSON or else the text. A body of bytes is sent as it is."""
        sent = body if body is None or isinstance(body, bytes) else json.dumps(body)
        with self.connection() as connection:
            method = "GET" if body is None else "POST"
            connection.request(method, path, sent, {"Content-Type": "application/json", **dict(headers)})
            response = connection.getresponse()
            read = json.loads if "json" in response.getheader("Content-Type") else bytes.decode
            return response.status, read(response.read())

    def ok(self, path, body=None):
        status, content = self.request(path, body)
        assert status == 200, content
        return content

    def stop(self):
        """All that it printed after its address."""
        self.process.terminate()
        return "".join(self.process.communicate())


@contextlib.contextmanager
def serving(*options):
    server = Server(*options)
    try:
        yield server
    finally:
        if server.process.returncode is None:
            printed = server.stop()
            assert "Traceback" not in printed and 'File "' not in printed, printed


def edit_of(rule, **changes):
    """What the editing page would send for one of /edit/rules."""
    return {key: rule[key] for key in ("key", "version", "question", "conditions", "logic", "checked")} | changes
