"""The annotation editor's server side, on a recording of the practice figure."""

import numpy as np
from django.contrib.admin.models import LogEntry
from django.urls import reverse
from django.utils import timezone

from apps.core.audit import record_action
from apps.dictionary.models import Clip, Gloss, Sentence, Signer
from apps.dictionary.preparation import build_recipe, is_prepared
from apps.dictionary.recordings import set_sentence_range
from apps.jobs.models import Job
from apps.studio.annotation import video
from tests.support.annotation_editor import build_mark, get_url, post_marks
from tests.support.jobs import run_jobs
from tests.support.videos import compute_mean_difference, decode_frames


def test_the_video_has_the_sentences_frames_and_byte_ranges(admin_client, sentence, original):
    response = admin_client.get(get_url("video", sentence), headers={"Range": "bytes=0-99"})
    assert (response.status_code, len(response.getvalue())) == (206, 100)
    made, source = list(decode_frames(video.get_video_path(sentence))), list(decode_frames(original))
    assert len(made) == 31
    for frame in (2, 10, 14, 25):
        assert np.argmin([compute_mean_difference(made[frame], picture) for picture in source]) == frame + 2


def test_a_moved_sentences_old_video_url_returns_404(admin_client, sentence):
    old = f"{get_url('video', sentence)}?cut={video.get_video_path(sentence).stem}"
    set_sentence_range(sentence, 0.2, 1.32)
    assert admin_client.get(old).status_code == 404


def test_a_long_sentence_is_rendered_by_one_job(admin_client, sentence, monkeypatch):
    monkeypatch.setattr(video, "MAX_INLINE_SECONDS", 1)
    video.get_video_path(sentence).unlink(missing_ok=True)
    assert admin_client.get(get_url("video", sentence)).status_code == 202
    assert admin_client.get(get_url("editor", sentence)).context["job"] == Job.objects.get()
    run_jobs()
    page = admin_client.get(get_url("editor", sentence))
    assert page.context["described"]["cores"]
    assert "<b>Water" not in page.text
    assert not Clip.objects.exists()


def test_a_withdrawn_signer_is_not_shown(admin_client, sentence):
    admin_client.post(get_url("propose", sentence))
    Signer.objects.update(withdrawn_at=timezone.now())
    urls = [get_url("editor", sentence), get_url("video", sentence), Job.objects.get().progress_url]
    assert {admin_client.get(path).status_code for path in urls} == {404}
    assert post_marks(admin_client, sentence, []).status_code == 404


def test_correcting_a_gloss_deletes_the_unused_one(admin_client, admin_user, sentence):
    record_action(admin_user, Gloss.objects.create(name="TEA"), "Added.", action="gloss.add")
    for gloss in ("watr", "tea", "water"):
        post_marks(admin_client, sentence, [build_mark(9, 25, gloss)])
    assert list(Gloss.objects.values_list("name", flat=True)) == ["TEA", "WATER"]
    assert Clip.objects.get().status == Clip.Status.DRAFT


def test_finishing_approves_prepares_and_links_the_next_sentence(admin_client, sentence):
    Sentence.objects.create(recording=sentence.recording, start=0, end=0.04, dropped=True)
    following = Sentence.objects.create(recording=sentence.recording, start=0.04, end=0.08)
    response = post_marks(
        admin_client, sentence, [build_mark(9, 17, "you", type="pointing"), build_mark(18, 25)], finish=True
    )
    assert response.json()["onward"] == get_url("editor", following)
    labelled, unlabelled = Clip.objects.order_by("core_start")
    assert (labelled.status, labelled.type.tag, unlabelled.status) == ("in-use", "*P", "draft")
    assert LogEntry.objects.get().change_message == "Approved its marks: YOU ?"
    run_jobs()
    assert is_prepared(build_recipe(labelled))
    (known,) = admin_client.get(reverse("annotating:senses")).json()["senses"]
    assert known == ["YOU", "", 1, labelled.pk]


def test_invalid_marks_return_one_error_and_change_nothing(admin_client, sentence):
    post_marks(admin_client, sentence, [build_mark(9, 25, "water")])
    invalid_marks = [
        build_mark(9, 9),
        build_mark(9, 900),
        build_mark(9, 10**400),
        build_mark("9", 25),
        build_mark(9, 25, "a\0b"),
        build_mark(9, 25, "a\ud800"),
        build_mark(9, 25, "x" * 101),
        build_mark(9, 25, type="*X"),
        build_mark(9, 25, face="smile"),
        None,
    ]
    for item in invalid_marks:
        response = post_marks(admin_client, sentence, [item])
        assert (response.status_code, list(response.json())) == (400, ["error"]), item
    error = post_marks(admin_client, sentence, [build_mark(9, 25), build_mark("9", 25)]).json()["error"]
    assert error == "body.marks.1.start: Expected int, but received '9'."
    assert post_marks(admin_client, sentence, [build_mark(9, 25)], finish=True).status_code == 400
    assert post_marks(admin_client, sentence, [], version=None).status_code == 400
    assert str(Clip.objects.get().sense) == "WATER"
