import io
import json
from dataclasses import replace

import numpy as np
import pytest
from django.contrib.auth.models import Group, User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse
from django.utils import timezone

from apps.core.models import AuditAction
from apps.dictionary.marks import get_marks, save_marks
from apps.dictionary.models import Recording, Sentence, Signer
from apps.studio.models import Upload
from apps.studio.recordings import uploads
from apps.studio.recordings.prompts import select_covering_texts
from apps.studio.recordings.segment_editing import compute_version_hash
from sanketvaani.engine.formats.marks import Mark
from sanketvaani.errors import InputError
from tests.support.jobs import run_jobs
from tests.support.scripted_recording import SCRIPT, SPANS, TEXTS, TRACK, list_kept_sentences


@pytest.fixture
def interpreter(db, client):
    user = User.objects.create_user("interpreter", is_staff=True)
    user.groups.add(Group.objects.get(name="Interpreter"))
    client.force_login(user)
    return client


def run_import_command(video, *options, split="claps"):
    output = io.StringIO()
    options = ("--signer", "Signer A", "--split", split, "--json", *options)
    call_command("import_recording", str(video), *map(str, options), stdout=output)
    return json.loads(output.getvalue())["sentences"]


def import_with_script(video):
    run_import_command(video, "--script", video.with_suffix(".txt"))
    return list(Sentence.objects.all())


def test_the_command_cuts_at_claps_and_gives_each_its_text_and_domain(video):
    sentences = run_import_command(video, "--script", video.with_suffix(".txt"))
    assert [(each["text"], each["clips"]) for each in sentences] == [(text, []) for text in TEXTS]
    assert np.abs(np.array([(each["start"], each["end"]) for each in sentences]) - SPANS).max() < 0.1
    assert set(Sentence.objects.values_list("domain", "doubt")) == {("health", "")}
    assert AuditAction.objects.filter(code="recording.import").count() == 1


def test_importing_again_updates_texts_but_leaves_edits_and_marks(video, tmp_path):
    first, second, third = import_with_script(video)
    Sentence.objects.filter(pk=first.pk).update(text="Wash your hands.")
    save_marks(second, [Mark(second.start + 0.4, second.end - 0.4, "WATER")])
    (tmp_path / "new.txt").write_text(SCRIPT.upper())
    sentences = run_import_command(video, "--script", tmp_path / "new.txt")
    assert [each["text"] for each in sentences] == ["Wash your hands.", "DRINK WATER.", "READ BOOKS."]
    assert [clip["gloss"] for clip in sentences[1]["clips"]] == ["WATER"]
    assert run_import_command(video) == run_import_command(video, split="none") == sentences
    assert list(Sentence.objects.all()) == [first, second, third]


def test_annotations_are_stored_in_seconds_of_the_original(video, tmp_path):
    marks = {"m": {"vid": "1", "z": [2.0, 2.6], "xy": [], "av": {"1": "wash"}}}
    project = {
        "project": {},
        "attribute": {"1": {"aname": "gloss", "anchor_id": "FILE1_Z2_XY0", "type": 1, "options": {}}},
        "file": {"1": {"fid": "1", "fname": video.name}},
        "view": {"1": {"fid_list": ["1"]}},
        "metadata": marks,
    }
    (tmp_path / "via.json").write_text(json.dumps(project))
    for _ in range(2):
        clips = [each["clips"] for each in run_import_command(video, "--annotations", tmp_path / "via.json")]
        assert clips == [[{"gloss": "WASH", "type": "lexical", "start": 2.0, "end": 2.6}], [], []]


def test_bad_input_is_refused_before_tracking(video, monkeypatch):
    monkeypatch.setattr("apps.dictionary.recordings.track_recording", lambda *_: pytest.fail("It tracked."))
    with pytest.raises(InputError, match="no sound"):
        run_import_command(video.with_name("silent.mp4"))
    for option in ("--script", "--annotations"):
        with pytest.raises(InputError):
            run_import_command(video, option, video)


def test_a_segment_with_no_person_is_dropped_with_a_doubt(video, monkeypatch):
    track = replace(TRACK, detected=np.arange(len(TRACK.detected)) < SPANS[2][0] * 25)
    monkeypatch.setattr("apps.dictionary.recordings.track_recording", lambda *_: track)
    assert len(run_import_command(video)) == 2
    assert "No person" in Sentence.objects.get(dropped=True).doubt


def post_upload_start(client, video, **overrides):
    file = {"name": video.name, "size": video.stat().st_size, "modified": 1}
    return client.post(
        reverse("recording:begin"), file | {"signer": "Signer A", "split": "claps"} | overrides
    )


def put_next_part(client, video, status):
    part = video.read_bytes()[status["received"] :][: status["part"]]
    return client.put(status["next"], part).json()


def test_an_upload_resumes_survives_a_failed_import_and_is_deleted_after_import(
    interpreter, video, monkeypatch, django_capture_on_commit_callbacks
):
    monkeypatch.setattr(uploads, "PART_BYTES", 20_000)
    start = post_upload_start(interpreter, video, split="speech").json()
    assert put_next_part(interpreter, video, start) == put_next_part(interpreter, video, start)
    status = post_upload_start(interpreter, video, split="speech").json()
    assert status["received"] == 20_000
    while "next" in status:
        status = put_next_part(interpreter, video, status)
    run_jobs()
    assert "No speech" in interpreter.get(status["job"]).json()["error"]
    staged = Upload.objects.get().path
    status = post_upload_start(interpreter, video, script=SimpleUploadedFile("a.txt", SCRIPT.encode())).json()
    with django_capture_on_commit_callbacks(execute=True):
        run_jobs()
    assert TEXTS[2] in interpreter.get(interpreter.get(status["job"]).json()["url"]).text
    assert Recording.objects.get().path.read_bytes() == video.read_bytes()
    assert not Upload.objects.exists() and not staged.exists()


@pytest.mark.parametrize(
    "choices",
    [
        {"size": 10**12},
        {"signer": " "},
        {"split": "guess"},
        {"cues": '[{"text": "A", "domain": "", "start": 2, "end": 1}]'},
        {"script": SimpleUploadedFile("a.xlsx", b"not a workbook")},
    ],
)
def test_a_bad_upload_is_refused_before_it_is_sent(interpreter, video, choices):
    assert post_upload_start(interpreter, video, **choices).json()["error"]
    assert not Upload.objects.exists() and not Signer.objects.exists()


def test_a_withdrawn_signers_footage_is_not_shown_or_uploaded(interpreter, video):
    recording = import_with_script(video)[0].recording
    status = post_upload_start(interpreter, video).json()
    Signer.objects.update(withdrawn_at=timezone.now())
    assert "withdrawn" in put_next_part(interpreter, video, status)["error"]
    assert interpreter.get(reverse("recording:sentences", args=[recording.pk])).status_code == 404


def post_edit(client, index, action, **overrides):
    sentences = list(Sentence.objects.all())
    selected = sentences[index]
    form = {field: getattr(selected, field) for field in ("text", "domain", "start", "end")}
    url = reverse("recording:sentences", args=[selected.recording_id], query={"at": selected.pk})
    return client.post(url, form | {"do": action, "seen": compute_version_hash(sentences)} | overrides).text


def test_shifted_texts_are_in_doubt_until_confirmed(interpreter, video):
    import_with_script(video)
    post_edit(interpreter, 1, "later")
    assert list_kept_sentences() == [(TEXTS[0], False), ("", True), (TEXTS[1], True)]
    post_edit(interpreter, 1, "drop")
    post_edit(interpreter, 2, "earlier")
    post_edit(interpreter, 0, "confirm-onwards")
    assert list_kept_sentences() == [(TEXTS[0], False), (TEXTS[2], False)]
    assert [each["text"] for each in run_import_command(video)] == [TEXTS[0], TEXTS[2]]


def test_marks_follow_a_merge_and_a_split(interpreter, video):
    _, second, _ = import_with_script(video)
    marks = save_marks(second, [Mark(second.start + 0.4, second.end - 0.4, "WATER")])
    post_edit(interpreter, 0, "merge")
    assert list_kept_sentences() == [("Wash hands. Drink water.", True), (TEXTS[2], False)]
    assert len(run_import_command(video)) == 2
    post_edit(interpreter, 0, "split", playhead=second.start)
    assert [get_marks(sentence) for sentence in Sentence.objects.all()] == [[], marks, []]


def test_a_stale_or_impossible_change_is_refused(interpreter, video):
    before = compute_version_hash(import_with_script(video))
    assert "since you opened" in post_edit(interpreter, 0, "drop", seen="earlier")
    assert "would overlap" in post_edit(interpreter, 0, "save", end=SPANS[1][1])
    assert "must be numbers" in post_edit(interpreter, 0, "save", end="nan")
    assert compute_version_hash(list(Sentence.objects.all())) == before


def test_the_prompt_sheet_has_no_redundant_sentence():
    glosses_by_text = {"wide": {*"bcde"}, "left": {*"abc"}, "right": {*"def"}, "a longer left": {*"abc"}}
    assert sorted(select_covering_texts(glosses_by_text, dict.fromkeys("abcdef", 1))) == ["left", "right"]
