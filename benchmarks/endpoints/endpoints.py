"""The endpoints to time. Each is a callable that performs one request or command."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.test import Client

from apps.api.tokens import issue_token
from apps.dictionary.models import Clip, Recording
from apps.pages.estimate import estimate_revision
from apps.pages.models import Page
from apps.pages.planning import plan_revision
from apps.pages.public.playback import get_live_playback
from benchmarks.synthetic_data.sites import SIGN_LIST, SIGNED_SLUG, UNSIGNED_SLUG, USERNAME, Site
from sanketvaani.system import paths
from sanketvaani.system.thread_pool import ignore_progress

Endpoint = Callable[[], object]
SENTENCE = "The teacher takes medicine with the nurse for 2 days."


class SiteEndpoints:
    """Builds the endpoints of one synthetic site, by their names in the report."""

    def __init__(self, site: Site, scratch: Path) -> None:
        self.site, self.scratch = site, scratch
        user = User.objects.get(username=USERNAME)
        self.anonymous_client, self.staff_client = (
            Client(SERVER_NAME="localhost"),
            Client(SERVER_NAME="localhost"),
        )
        self.staff_client.force_login(user)
        _, token = issue_token(user, user, "Benchmark")
        self.api_client = Client(SERVER_NAME="localhost", headers={"Authorization": f"Bearer {token}"})
        self.page, self.unsigned = (Page.objects.get(slug=slug) for slug in (SIGNED_SLUG, UNSIGNED_SLUG))
        self.clip = Clip.objects.filter(sense__gloss__name="TEACHER").earliest("pk")
        self.recording = Recording.objects.filter(sentences__isnull=False).earliest("pk")

    def build_groups(self) -> dict[str, dict[str, Endpoint]]:
        """Return the endpoints by group and name."""
        return {
            "Command line": self.build_command_endpoints(),
            "Admin": self.build_admin_endpoints(),
            "The page": self.build_page_endpoints(),
            "API": self.build_api_endpoints(),
            "Public site": self.build_public_endpoints(),
        }

    def build_command_endpoints(self) -> dict[str, Endpoint]:
        assert self.unsigned.draft
        (text := self.scratch / "page.txt").write_text(self.unsigned.draft.text)
        return {
            "`--help`": self._build_command_endpoint("--help"),
            "`gloss`, a sentence": self._build_command_endpoint("gloss", SENTENCE),
            "`gloss`, the page": self._build_command_endpoint("gloss", "--file", text),
            "`sign`, a sentence": self._build_command_endpoint(
                "sign", SENTENCE, "-o", self.scratch / "out.mp4"
            ),
            "`import_signs`, nothing new": self._build_command_endpoint("import_signs", SIGN_LIST),
            "`export_annotations`, ELAN": self._build_command_endpoint(
                "export_annotations", self.recording.pk, self.scratch / "out.eaf"
            ),
        }

    def build_admin_endpoints(self) -> dict[str, Endpoint]:
        paths = {
            "Home": "",
            "Pages": "pages/page/",
            "To review": "review/",
            "Wanted signs": "wanted/",
            "Dashboard": "studio/curate/",
            "Clips": "dictionary/clip/",
            "Clips, searched": "dictionary/clip/?q=teacher",
            "A clip": f"dictionary/clip/{self.clip.pk}/change/",
            "Glosses": "dictionary/gloss/",
            "Glosses, searched": "dictionary/gloss/?q=teacher",
            "Senses": "dictionary/sense/",
            "Signers": "dictionary/signer/",
            "Recordings": "dictionary/recording/",
            "Sentences": "dictionary/sentence/",
            "A recording's sentences": f"studio/record/{self.recording.pk}/",
            "Every sense, for annotating": "studio/annotate/senses",
            "Takes, in review": "review/takes?q=teacher",
            "Recorded sentences, in review": f"review/sentences?q={SENTENCE}",
            "Recorded sentences, searched": f"studio/search/?q={SENTENCE}",
            "Prompt sheet": "studio/record/prompts/",
            "Withdrawal": f"studio/withdrawal/{self.recording.signer_id}/",
            "Export": "studio/exchange/export/",
            "Export the sign list": "studio/exchange/export/signs.csv",
            "Jobs": "jobs/job/",
            "Audit trail": "admin/logentry/",
        }
        return {
            name: _build_request_endpoint(self.staff_client, "get", f"/admin/{path}")
            for name, path in paths.items()
        }

    def build_page_endpoints(self) -> dict[str, Endpoint]:
        """Return the editing, planning and review endpoints of the site's long page."""
        page, draft, unsigned = self.page, self.page.draft, self.unsigned.draft
        assert draft and unsigned
        editor, line = f"/admin/pages/page/{page.pk}/change/", page.lines.earliest("pk")
        form = {"title": "Edited", "body": json.dumps(draft.body), "base": draft.pk, "slug": page.slug}
        approval = {"do": "approve", "video": line.video_id, "reason": "Benchmark"}
        return {
            "Editor": _build_request_endpoint(self.staff_client, "get", editor),
            "Saving": _build_request_endpoint(
                self.staff_client, "post", editor, data=form | {"section": page.section_id}
            ),
            "Revisions": _build_request_endpoint(
                self.staff_client, "get", f"/admin/pages/page/{page.pk}/history/"
            ),
            "Planning": lambda: plan_revision(unsigned),
            "Estimating": lambda: estimate_revision(ignore_progress, unsigned.pk),
            "Signing screen": _build_request_endpoint(self.staff_client, "get", f"/admin/signing/{page.pk}/"),
            "Review screen": _build_request_endpoint(self.staff_client, "get", f"/admin/review/{page.pk}/"),
            "Approving a sentence": _build_request_endpoint(
                self.staff_client, "post", f"/admin/review/lines/{line.pk}", **_build_json_options(approval)
            ),
        }

    def build_api_endpoints(self) -> dict[str, Endpoint]:
        edit = {"base": self.page.draft_id, "title": "Edited"}
        return {
            "List pages": _build_request_endpoint(self.anonymous_client, "get", "/api/v1/pages/"),
            "Search pages": _build_request_endpoint(self.anonymous_client, "get", "/api/v1/pages/?q=teacher"),
            "Read the page": _build_request_endpoint(
                self.anonymous_client, "get", f"/api/v1/pages/{SIGNED_SLUG}/"
            ),
            "Save the page": _build_request_endpoint(
                self.api_client, "patch", f"/api/v1/pages/{SIGNED_SLUG}/", **_build_json_options(edit)
            ),
            "List requests": _build_request_endpoint(self.api_client, "get", "/api/v1/requests/"),
            "List signs": _build_request_endpoint(self.anonymous_client, "get", "/api/v1/signs/"),
            "Search signs": _build_request_endpoint(self.anonymous_client, "get", "/api/v1/signs/?q=teacher"),
        }

    def build_public_endpoints(self) -> dict[str, Endpoint]:
        playback = get_live_playback(SIGNED_SLUG)
        assert self.clip.sense
        paths = {
            "Home": "/",
            "Search": "/search/?q=teacher",
            "A 400-word page": "/pages/page-1/",
            "The page": f"/pages/{SIGNED_SLUG}/",
            "Its captions": playback.captions["english"],
            "Its poster": playback.posters["low"],
            "Dictionary": "/dictionary/",
            "Dictionary, searched": "/dictionary/?q=teacher",
            "A gloss": f"/dictionary/{self.clip.sense.gloss_id}/",
        }
        range_header = {"Range": "bytes=100000-165535"}
        return {
            name: _build_request_endpoint(self.anonymous_client, "get", path) for name, path in paths.items()
        } | {
            "A range of the page's video": _build_request_endpoint(
                self.anonymous_client, "get", playback.videos["low"], headers=range_header
            ),
            "Whether its video is still current": _build_request_endpoint(
                self.anonymous_client, "head", playback.captions["english"]
            ),
        }

    def _build_command_endpoint(self, *arguments: object) -> Endpoint:
        """Return an endpoint that runs `manage.py` with `arguments` on the site's database."""
        command = [sys.executable, str(paths.PROJECT_ROOT / "manage.py"), *map(str, arguments)]
        env = os.environ | {"DATABASE_URL": self.site.url}
        return lambda: subprocess.run(command, env=env, capture_output=True, check=True)


def _build_json_options(data: object) -> dict[str, Any]:
    return {"data": data, "content_type": "application/json"}


def _build_request_endpoint(client: Client, method: str, path: str, **options: Any) -> Endpoint:
    """Return an endpoint that sends the request, checks its status and reads the whole response."""

    def send_request() -> int:
        response = getattr(client, method)(path, **options)
        assert response.status_code in (200, 206), f"{path} returned {response.status_code}"
        return len(response.getvalue())

    return send_request
