from django.db import connection
from django.test.utils import CaptureQueriesContext

from apps.dictionary.models import Signer
from apps.pages.models import Page
from apps.pages.review_queue import build_review_queue, describe_line
from apps.recognition.models import ReadBack
from apps.signing.models import SentenceVideo

DOUBT = {"kind": "short", "message": "RICE looks cut short.", "token": 1, "start": 0.04, "end": 0.1}


def load_queue_and_count_queries(page):
    page = Page.objects.get(pk=page.pk)
    with CaptureQueriesContext(connection) as captured:
        return build_review_queue(page), len(captured)


def test_read_back_changes_no_other_field_and_adds_no_query(synthetic_site):
    short, page = synthetic_site.add_page(), synthetic_site.add_page(words=120)
    unread, _ = load_queue_and_count_queries(page)
    agreed, doubted, failed = (line["video"] for line in unread[-3:])
    ReadBack.objects.create(video_id=agreed, glosses=["TAKE", "RICE"], doubts=[])
    ReadBack.objects.create(video_id=failed, glosses=[], doubts=[], error="No person can be seen in it.")
    ReadBack.objects.create(video_id=doubted, glosses=["TAKE"], doubts=[DOUBT])
    read, queries = load_queue_and_count_queries(page)
    assert [line["read_back"] for line in read[-4:]] == [
        {"state": "waiting", "error": "", "doubts": []},
        {"state": "agrees", "error": "", "doubts": []},
        {"state": "doubts", "error": "", "doubts": [DOUBT]},
        {"state": "failed", "error": "No person can be seen in it.", "doubts": []},
    ]
    assert describe_line(read[-2]["id"])["read_back"] == read[-2]["read_back"]
    assert [line | {"read_back": None} for line in read] == [line | {"read_back": None} for line in unread]
    assert queries == load_queue_and_count_queries(short)[1]

    Signer.objects.update(is_practice=True)
    SentenceVideo.objects.update(practice=True)
    assert all(line["video"] and line["read_back"] is None for line in build_review_queue(page))
