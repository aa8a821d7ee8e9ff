"""What is past a limit is refused in one line, and with little memory."""

import json
import os
import subprocess
import sys

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from apps.signing.typed import MAX_ACTIVE_JOBS
from sanketvaani.system import paths
from sanketvaani.system.sandbox import MEMORY_LIMIT_BYTES


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux keeps to a cap on address space")
def test_bombs_are_refused_under_a_memory_cap(tmp_path):
    command = [sys.executable, "-m", "tests.support.decompression_bombs", tmp_path]
    env = os.environ | {"OMP_NUM_THREADS": "1"}
    done = subprocess.run(
        command, cwd=paths.PROJECT_ROOT, env=env, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    assert len(report["said"]) > 30
    wrong = [(wanted, said) for wanted, said in report["said"] if wanted not in said or "\n" in said]
    assert not wrong, json.dumps(wrong)
    assert report["children"] < MEMORY_LIMIT_BYTES


def test_only_staff_can_make_the_server_store_a_large_upload(people, client):
    def send_upload(sender, size=3_000_000, **stated):
        return sender.post(
            "/admin/pages/page/pictures/", {"file": SimpleUploadedFile("a", bytes(size))}, **stated
        )

    editor = people.get_client(people.editor)
    assert send_upload(client).status_code == 413
    assert "not a complete JPEG" in send_upload(editor).json()["error"]
    assert "limit of 21 GB" in send_upload(editor, 1, CONTENT_LENGTH=str(22 * 10**9)).text


def test_deep_json_in_a_form_is_refused(people):
    client, deep = people.get_client(people.administrator), "[" * 100_000
    for url, field in [("/admin/pages/page/outline/", "body"), ("/admin/studio/record/uploads", "cues")]:
        assert client.post(url, {field: deep}).json() == {"error": "The JSON is nested too deeply."}


def test_one_person_cannot_fill_the_queue_with_typed_texts(people):
    client = people.get_client(people.editor)
    answers = [client.post("/sign/", {"text": "Drink water."}) for _ in range(MAX_ACTIVE_JOBS + 1)]
    assert [answer.status_code for answer in answers] == [302] * MAX_ACTIVE_JOBS + [200]
    assert "10 texts waiting" in answers[-1].text
    assert people.get_client(people.interpreter).post("/sign/", {"text": "Drink water."}).status_code == 302
