"""A mock OpenAI-compatible server on loopback."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from sanketvaani.engine.language.llm.proposer import LlmProposer
from sanketvaani.engine.language.llm.server import ServerChat

KEY = "made-up-key"


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.asked.append({"path": self.path, "key": self.headers["Authorization"], **body})
        replies = self.server.replies
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        with suppress(ConnectionError):
            if isinstance(reply, str):
                self.send_reply(200, json.dumps({"choices": [{"message": {"content": reply}}]}).encode())
            elif isinstance(reply, tuple):
                self.send_reply(*reply)
            else:
                reply(self)

    def send_reply(self, status, body, headers=()):
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        for name, value in dict(headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


def build_completion(content, finish_reason="stop", **message):
    choice = {"message": {"content": content, **message}, "finish_reason": finish_reason}
    return 200, json.dumps({"choices": [choice]}).encode()


def answer_as_reasoning_model(handler):
    """Refuse `max_tokens` and `temperature` as OpenAI's reasoning models do, and then reason."""
    request = handler.server.asked[-1]
    for parameter, message in [
        ("max_tokens", "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
        ("temperature", "Unsupported value: 'temperature' does not support 0 with this model."),
    ]:
        if parameter in request:
            error = {"message": message, "type": "invalid_request_error", "param": parameter}
            return handler.send_reply(400, json.dumps({"error": error}).encode())
    return _answer_after_reasoning(handler, request["max_completion_tokens"])


def answer_as_thinking_model(handler):
    """Count the reasoning against `max_tokens`, as Ollama does."""
    _answer_after_reasoning(handler, handler.server.asked[-1]["max_tokens"])


def _answer_after_reasoning(handler, token_limit):
    content, finish_reason = ("WATER DRINK", "stop") if token_limit > 1500 else ("", "length")
    handler.send_reply(*build_completion(content, finish_reason, reasoning="The verb comes last."))


def never_reply(handler):
    handler.server.closing.wait()


def send_bytes_slowly(handler):
    handler.send_reply(200, b"")
    while not handler.server.closing.wait(0.02):
        handler.wfile.write(b" ")


@contextmanager
def run_chat_server(*replies, tls_context=None):
    """Serve `replies` in order, and repeat the last.

    A reply is the answer's text, a (status, body) tuple, or a function that takes the request handler.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.replies, server.asked, server.closing = list(replies), [], threading.Event()
        server.url = f"{'https' if tls_context else 'http'}://127.0.0.1:{server.server_port}/v1"
        if tls_context:
            server.socket = tls_context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()


def make_proposer(server, timeout=10, key=KEY):
    return LlmProposer(ServerChat(server.url, "some-model", key, timeout, (0, 0)), "Verb last.", lambda _: [])
