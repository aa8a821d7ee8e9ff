from django.urls import reverse

from apps.dictionary.models import Clip
from apps.jobs.cluster_heartbeats import write_heartbeat
from apps.jobs.models import Job
from apps.recognition.indexing import save_pose
from apps.recognition.models import ClipPose
from apps.studio.search.look_alikes import classify_pairs, compare_clips
from tests.support.jobs import run_jobs
from tests.support.search_factories import NAMES, copy_clip, generate_landmarks, mark_signer_withdrawn


def test_a_job_finds_pairs_and_corrected_pairs_are_unlisted(clips, admin_client):
    def get_listed_pairs(kind):
        rows = admin_client.get(reverse("searching:alike"), {kind: 1}).context["rows"]
        return [tuple(row) for row in rows]

    a, b, c = (clips[name] for name in NAMES[:3])
    copy, retake = (
        copy_clip(a, generate_landmarks("SIGN-A")),
        copy_clip(b, generate_landmarks("SIGN-B", 0.01)),
    )
    wrong = copy_clip(c, generate_landmarks("SIGN-C", 0.005).mirror_horizontally(), gloss="SIGN-D")
    copy_clip(clips["SIGN-E"], generate_landmarks("a regional variant"))
    write_heartbeat("reading")
    for _ in range(2):
        admin_client.post(reverse("searching:alike"))
    assert Job.objects.get().cluster == "reading"
    run_jobs()
    assert get_listed_pairs("duplicates") == [(a, copy), (b, retake)] and get_listed_pairs("mislabelled") == [
        (c, wrong)
    ]
    listed = admin_client.get(reverse("admin:dictionary_clip_changelist"), {"id__in": f"{c.pk},{wrong.pk}"})
    assert set(listed.context["cl"].result_list) == {c, wrong}

    Clip.objects.filter(pk=wrong.pk).update(sense=c.sense)
    mark_signer_withdrawn(copy)
    save_pose(retake, generate_landmarks("cut afresh"))
    assert get_listed_pairs("duplicates") == [(c, wrong)] and get_listed_pairs("mislabelled") == []
    assert "Indexed since: 1." in admin_client.get(reverse("searching:alike")).text


def test_duplicates_do_not_lower_the_distance_threshold(clips):
    expected_pairs = {
        (clip.pk, copy_clip(clip, generate_landmarks(name, 0.005)).pk) for name, clip in clips.items()
    }
    reports = []
    result = classify_pairs(compare_clips(lambda done, total, note: reports.append((done, total))))
    assert (set(result.duplicates), result.mislabelled) == (expected_pairs, [])
    assert reports == [(done, 24) for done in range(24)]


def test_too_few_signs_are_not_compared(clips, admin_client):
    ClipPose.objects.filter(clip__sense__gloss__name__in=NAMES[:3]).delete()
    admin_client.post(reverse("searching:alike"))
    run_jobs()
    page = admin_client.get(reverse("searching:alike")).text
    assert "at least 10 senses" in page and "left out: 3 of 12 clips" in page
