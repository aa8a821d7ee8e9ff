import ssl
import subprocess
import time
from email.utils import formatdate

import pytest

from tests.support.chat_server import (
    answer_as_reasoning_model,
    answer_as_thinking_model,
    build_completion,
    make_proposer,
    run_chat_server,
)

GLOSSES = ["WATER", "DRINK"]


@pytest.mark.parametrize(
    ("reply", "request_count"), [(answer_as_reasoning_model, 4), (answer_as_thinking_model, 3)]
)
def test_a_reasoning_model_answers_and_later_sentences_take_one_request(reply, request_count):
    with run_chat_server(reply) as server:
        assert make_proposer(server).propose(["Drink water.", "Drink the water."]) == [GLOSSES] * 2
    assert len(server.asked) == request_count


@pytest.mark.parametrize("reasoning", ["<think>\nNOT sure.\n</think>\n\n", "Verb last.</think>"])
def test_reasoning_before_the_answer_is_ignored(reasoning):
    with run_chat_server(f"{reasoning}WATER DRINK") as server:
        assert make_proposer(server).propose(["Drink water."]) == [GLOSSES]


@pytest.mark.parametrize(
    ("reply", "request_count", "reason"),
    [
        (build_completion("WATER DRINK", "length"), 2, "token limit"),
        (build_completion("WATER DRINK", "content_filter"), 1, "content filter"),
        (build_completion("<think>WATER DRINK"), 2, "empty"),
        ((400, b"temperature max_completion_tokens"), 3, "HTTP 400"),
        ((429, b"", {"Retry-After": "3600"}), 1, "asked for a wait"),
        ((503, b"", {"Retry-After": formatdate(time.time() + 86400, usegmt=True)}), 1, "asked for a wait"),
        ((429, b"", {"Retry-After": "soon"}), 3, "HTTP 429"),
    ],
    ids=range(7),
)
def test_an_unfinished_or_refused_answer_is_explained(reply, request_count, reason):
    with run_chat_server(reply) as server:
        glosser = make_proposer(server)
        assert glosser.propose(["Do not drink water."]) == [None]
    assert reason in glosser.failures["Do not drink water."]
    assert len(server.asked) == request_count


def test_a_retry_waits_as_long_as_the_server_asks():
    with run_chat_server((429, b"", {"Retry-After": "1"}), "WATER DRINK") as server:
        started = time.monotonic()
        assert make_proposer(server).propose(["Drink water."]) == [GLOSSES]
        assert time.monotonic() - started >= 1


def test_a_private_authority_is_trusted_only_through_the_ca_bundle(tmp_path, monkeypatch):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    options = "-x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    command = ["openssl", "req", *options.split(), "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    monkeypatch.delenv("CURL_CA_BUNDLE", raising=False)
    with run_chat_server("WATER DRINK", tls_context=context) as server:
        glosser = make_proposer(server)
        for bundle, reason in [("", "TLS connection"), (str(tmp_path / "absent.pem"), "cannot be read")]:
            monkeypatch.setenv("REQUESTS_CA_BUNDLE", bundle)
            assert glosser.propose(["Drink water."]) == [None]
            assert reason in glosser.failures["Drink water."]
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
        assert glosser.propose(["Drink water."]) == [GLOSSES]
