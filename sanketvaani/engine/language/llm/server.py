"""A client for an OpenAI-compatible chat server.

No error message quotes the server or an exception, as either could contain the API key.
"""

import json
import os
import time
from contextlib import suppress
from dataclasses import dataclass, field

import requests
import urllib3

from sanketvaani.engine.language.llm.prompt import Message, strip_reasoning
from sanketvaani.engine.language.proposals import GlosserError

REASONING_TOKENS = 8192

_MAX_BYTES = 200_000
_RETRYABLE_STATUSES = (408, 429, 500, 502, 503, 504)


class _TransientError(GlosserError):
    """A failure that a retry may resolve."""


class _BadRequestError(GlosserError):
    def __init__(self, body: bytes) -> None:
        super().__init__("The server answered HTTP 400.")
        self.body = body


class _TokenLimitError(GlosserError):
    """The model reached its token limit before the end of its answer."""


@dataclass
class ServerChat:
    url: str = field(repr=False)  # up to and including /v1
    model: str
    key: str = field(repr=False)
    timeout: float  # for one sentence, with its retries
    retry_delays: tuple[float, ...] = (0.5, 2)  # before each retry

    # Learned from the server's answers. No one request suits all servers: some ignore
    # `max_completion_tokens`, and some refuse a token limit larger than their context.
    _limit_parameter: str = field(default="max_tokens", init=False)
    _sends_temperature: bool = field(default=True, init=False)
    _reasoning_tokens: int = field(default=0, init=False)
    _retry_at: float = field(default=0, init=False)  # by `time.monotonic`

    def generate_answer(self, messages: list[Message], max_tokens: int) -> str:
        """Return the completion of `messages`, retrying transient errors. Raises GlosserError on failure
        or timeout.
        """
        deadline = time.monotonic() + self.timeout
        delays = list(self.retry_delays)
        while True:
            self._wait_for_retry_after(deadline)
            try:
                return _read_content(self._post(self._build_request(messages, max_tokens), deadline))
            except _BadRequestError as error:
                if not self._drop_refused_parameter(error.body):
                    raise
            except _TokenLimitError:
                if self._reasoning_tokens:
                    raise
                self._reasoning_tokens = REASONING_TOKENS
            except _TransientError:
                if not delays or time.monotonic() + delays[0] >= deadline:
                    raise
                time.sleep(delays.pop(0))

    def _build_request(self, messages: list[Message], max_tokens: int) -> dict[str, object]:
        request: dict[str, object] = {"model": self.model, "messages": messages}
        request[self._limit_parameter] = max_tokens + self._reasoning_tokens
        return request | {"temperature": 0} if self._sends_temperature else request

    def _drop_refused_parameter(self, error_body: bytes) -> bool:
        """Return whether `error_body` refuses a parameter that later requests can do without."""
        if self._limit_parameter == "max_tokens" and b"max_completion_tokens" in error_body:
            self._limit_parameter, self._reasoning_tokens = "max_completion_tokens", REASONING_TOKENS
        elif self._sends_temperature and b"temperature" in error_body:
            self._sends_temperature = False
        else:
            return False
        return True

    def _wait_for_retry_after(self, deadline: float) -> None:
        if self._retry_at >= deadline:
            raise GlosserError(f"The server is busy, and asked for a wait of more than {self.timeout:g} s.")
        time.sleep(max(0, self._retry_at - time.monotonic()))

    def _post(self, request: dict[str, object], deadline: float) -> bytes:
        try:
            with requests.Session() as session:
                session.trust_env = False  # a proxy would carry text for a local server off the machine
                with session.post(
                    f"{self.url.rstrip('/')}/chat/completions",
                    json=request,
                    headers={"Authorization": f"Bearer {self.key}"} if self.key else {},
                    timeout=max(0.01, deadline - time.monotonic()),
                    allow_redirects=False,
                    stream=True,
                    # Without `trust_env`, requests does not read these itself.
                    verify=os.environ.get("REQUESTS_CA_BUNDLE") or os.environ.get("CURL_CA_BUNDLE") or True,
                ) as response:
                    return self._read_response(response, deadline)
        except requests.Timeout, urllib3.exceptions.ReadTimeoutError, TimeoutError:
            raise GlosserError(f"The server gave no answer in {self.timeout:g} s.") from None
        except requests.exceptions.SSLError:
            raise GlosserError(
                "The TLS connection to the server failed. For a private authority, set REQUESTS_CA_BUNDLE."
            ) from None
        except ValueError:
            raise GlosserError("The server's URL or key cannot be used in a request.") from None
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            raise _TransientError(f"The server could not be reached ({type(error).__name__}).") from None
        except OSError:
            raise GlosserError("The file that REQUESTS_CA_BUNDLE names cannot be read.") from None

    def _read_response(self, response: requests.Response, deadline: float) -> bytes:
        if response.status_code == 200:
            return _read_body(response, deadline)
        if response.status_code == 400:
            raise _BadRequestError(_read_body(response, deadline))
        message = f"The server answered HTTP {response.status_code}."
        if response.status_code not in _RETRYABLE_STATUSES:
            raise GlosserError(message)
        with suppress(urllib3.exceptions.InvalidHeader):
            self._retry_at = time.monotonic() + (urllib3.Retry().get_retry_after(response.raw) or 0)
        raise _TransientError(message)


def _read_body(response: requests.Response, deadline: float) -> bytes:
    body = b""
    # The timeout of requests applies to each read, so a slow stream would never trigger it.
    while chunk := response.raw.read1(_MAX_BYTES, decode_content=True):
        body += chunk
        if time.monotonic() > deadline:
            raise TimeoutError
        if len(body) > _MAX_BYTES:
            raise GlosserError("The server's answer was too long.")
    return body


def _read_content(body: bytes) -> str:
    """Return the message text of the chat completion `body`. Raises GlosserError if it is malformed,
    empty or truncated.
    """
    try:
        choice = json.loads(body)["choices"][0]
        content, finish_reason = choice["message"].get("content"), choice.get("finish_reason")
    except ValueError, LookupError, TypeError, AttributeError, RecursionError:
        content = finish_reason = None
    if finish_reason == "length":
        raise _TokenLimitError("The model reached its token limit before the end of its answer.")
    if finish_reason == "content_filter":
        raise GlosserError("The server's content filter stopped the answer.")
    if not isinstance(content, str):
        raise GlosserError("The server's answer was not a chat completion.")
    if not strip_reasoning(content):
        raise _TokenLimitError("The model's answer was empty.")
    return content
