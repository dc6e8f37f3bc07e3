"""A loopback server that speaks the OpenAI chat API, as well or as badly as a test asks."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Raw(NamedTuple):
    """A response that is sent as it is. A status of 0 drops the connection."""

    status: int
    body: object = ""
    headers: tuple = (("retry-after-ms", "1"),)


def completion(content, finish_reason="stop", **message):
    choice = {"finish_reason": finish_reason, "message": {"role": "assistant", "content": content, **message}}
    return Raw(200, {"choices": [choice], "usage": {"prompt_tokens": 10, "completion_tokens": 2}})


def ollama(window, reply="Yes"):
    """A `respond` that drops the start of a prompt of over `window` tokens, and knows only `max_tokens`."""

    def respond(request):
        words = reply.split()[: request.get("max_tokens")]
        body = completion(" ".join(words), "stop" if words == reply.split() else "length").body
        usage = {"prompt_tokens": min(window, len(request["prompt"]) // 4), "completion_tokens": len(words)}
        return Raw(200, {**body, "usage": usage, "system_fingerprint": "fp_ollama"})

    return respond


def error(status, message, **fields):
    return Raw(status, {"error": {"message": message, **fields}})


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request |= {"prompt": request["messages"][-1]["content"], "key": self.headers["Authorization"]}
        self.server.requests.append(request)
        reply = self.server.respond(request)
        status, body, headers = reply if isinstance(reply, Raw) else completion(reply)
        if status:
            with contextlib.suppress(OSError):  # The client may have been killed.
                self.send_response(status)
                for header in (("Content-Type", "application/json"), *headers):
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def chat_server(respond):
    """`respond` takes a request, with its `prompt` and `key`, and returns the reply's text or a `Raw`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.respond, server.requests, server.url = respond, [], f"http://127.0.0.1:{server.server_port}/v1"
        server.options = ["--chat-url", server.url, "--chat-model", "parrot"]
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def in_turn(*replies):
    """A `respond` that gives these replies in order, and then repeats the last."""
    waiting = list(replies)
    return lambda request: waiting.pop(0) if waiting[1:] else waiting[0]
