"""A simulated interpreter that annotates, approves and downloads over HTTP, recording acknowledged writes."""

import io
import random
import time
from threading import Event
from typing import Any

import av
import requests
from django.conf import settings
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse

from apps.dictionary.marks import get_marks
from apps.dictionary.models import Clip, Sentence
from apps.pages.models import Line, Page
from apps.pages.playlist import get_public_playlist
from apps.pages.review_status import Stage, annotate_stage
from apps.studio.annotation.editor_state import describe_marks
from benchmarks.faults.ledger import Ledger, retry_during_outage

MARKS = ("ONE", "TWO", "THREE")  # for each sentence, one at a time


class Interpreter:
    def __init__(self, user: User, url: str, rng: random.Random, ledger: Ledger) -> None:
        self._url, self._rng, self._ledger = url, rng, ledger
        client, token = Client(), "a" * 32
        client.force_login(user)
        self._http = requests.Session()
        self._http.trust_env = False
        self._http.headers["X-CSRFToken"] = token
        self._http.cookies.set(settings.SESSION_COOKIE_NAME, client.session.session_key or "")
        self._http.cookies.set(settings.CSRF_COOKIE_NAME, token)

    def process_work(self, last_page_rendered: Event) -> None:
        """Approve, annotate and browse until `last_page_rendered` is set and no work remains."""
        while True:
            is_last_pass = last_page_rendered.is_set()
            if not any([retry_during_outage(self._approve_line), retry_during_outage(self._add_mark)]):
                if is_last_pass:
                    return
                retry_during_outage(self._browse_videos)
                time.sleep(0.5)

    def watch_page(self, page: Page) -> None:
        """Download and verify a random rendition of the page's public video."""
        playlist, rendition = get_public_playlist(page), self._rng.choice(settings.PROFILE.renditions)
        path = reverse("public:video", args=[page.slug, playlist.version, rendition.name])
        self._verify_download(path, round(playlist.seconds * settings.PROFILE.fps))

    def _approve_line(self) -> bool:
        """Approve one line that is in review. Return whether there was one."""
        waiting = annotate_stage(Line.objects.select_related("video")).filter(stage=Stage.IN_REVIEW)
        if line := waiting.order_by("id").first():
            self._verify_download(reverse("pages:video", args=[line.video_id]), line.video.frames)
            decision = {"do": "approve", "video": line.video_id, "reason": "For the fault run."}
            self._send_request("POST", reverse("pages:line", args=[line.pk]), json=decision)
            self._ledger.approvals.append((line.pk, line.video_id))
        return bool(line)

    def _add_mark(self) -> bool:
        """Add a mark to one sentence that still needs one. Return whether there was one."""
        if sentence := Sentence.objects.filter(version__lt=len(MARKS)).order_by("id").first():
            state, index = describe_marks(sentence, get_marks(sentence)), sentence.version
            mark = {"start": 5 + 10 * index, "end": 12 + 10 * index, "gloss": f"MARK-{MARKS[index]}"}
            mark |= {"sense": "", "type": "", "combined": False, "face": "", "id": None}
            payload = {"marks": [*state["marks"], mark], "version": index, "finish": True, "overrule": False}
            self._send_request("POST", reverse("annotating:marks", args=[sentence.pk]), json=payload)
            self._http.cookies.pop("messages", None)
            self._ledger.marks.append((sentence.pk, f"MARK-{MARKS[index]}"))
        return bool(sentence)

    def _browse_videos(self) -> None:
        if pages := list(Page.objects.filter_live().order_by("-id")[:2]):
            self.watch_page(self._rng.choice(pages))
        if clips := list(Clip.objects.filter(sentence=None).order_by("-id").values_list("pk", flat=True)[:9]):
            self._verify_download(
                reverse("admin:dictionary_clip_video", args=[self._rng.choice(clips)]), None
            )

    def _verify_download(self, path: str, expected_frame_count: int | None) -> None:
        """Download and decode a video, and record a violation if it is damaged or incomplete.

        An interrupted transfer raises instead, as a browser would notice it.
        """
        content = self._send_request("GET", path).content
        self._ledger.downloads += 1
        try:
            with av.open(io.BytesIO(content), "r") as file:
                stream = file.streams.video[0]
                stream.codec_context.options = {"err_detect": "explode+bitstream+buffer"}
                valid_frame_count = sum(not frame.is_corrupt for frame in file.decode(stream))
                if valid_frame_count != (expected_frame_count or stream.frames) or not valid_frame_count:
                    self._ledger.violations.append(f"{path} had {valid_frame_count} valid frames.")
        except av.FFmpegError as error:
            self._ledger.violations.append(f"{path} was damaged: {error}")

    def _send_request(self, method: str, path: str, **options: Any) -> requests.Response:
        """Send a request. Raise `HTTPError` for a retryable status, and `AssertionError` for others but
        200.
        """
        response = self._http.request(method, self._url + path, timeout=60, allow_redirects=False, **options)
        if (
            response.status_code >= 500 or response.status_code == 409
        ):  # 409: a save was stored, but its response was lost
            response.raise_for_status()
        if response.status_code != 200:
            raise AssertionError(f"{path} returned {response.status_code}: {response.text[:200]}")
        return response
