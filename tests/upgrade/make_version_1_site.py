"""Writes version_1_site.tar.xz: a small site of drawn figures, as commit c276bd0 stores it.

It imports that commit's modules, so run it in a checkout of that commit:
`PYTHONPATH=. python PATH/make_version_1_site.py OUTPUT`. The archive holds `data/` (the media directory and
the secret key), `backups/`, and `expected.json`.
"""

import hashlib
import io
import json
import os
import sys
import tarfile
import tempfile
from pathlib import Path

import av
import django

PASSWORD = "a password for tests"


def hash_frames(video):
    """Return the SHA-256 of each decoded frame of the MP4 in `video`."""
    with av.open(io.BytesIO(video)) as container:
        return [hashlib.sha256(frame.to_ndarray()).hexdigest() for frame in container.decode(video=0)]


def populate_site(clip_directory):
    """Create the site's content, and return what a later version must find in it."""
    from apps.studio.withdrawal import withdraw
    from django.apps import apps
    from django.contrib.auth.models import User
    from django.test import Client

    from apps.api.tokens import issue_token, revoke_token
    from apps.pages.actions.request_signing import request_signing
    from tests.signing.small_site import import_signs
    from tests.staff import Staff, run_jobs
    from tests.storage.looking import picture, video_url

    administrator = User.objects.create_superuser("admin", password=PASSWORD)
    import_signs(clip_directory, "Practice figure", "WATER", "DRINK", "CHILD", "READ")
    withdrawn_signer = import_signs(clip_directory, "Second figure", "SCHOOL")
    staff = Staff()
    live_page = staff.published("# Water\n\nDrink water.", cover=picture(staff.editor, "teal").pk)
    staff.published("# School")
    withdraw(administrator, withdrawn_signer)
    run_jobs()
    request = request_signing(staff.editor, staff.write("# Read\n\nThe child reads."))
    _, token = issue_token(administrator, staff.editor, "In use")
    revoked, revoked_token = issue_token(administrator, staff.editor, "Revoked")
    revoke_token(administrator, revoked)
    video = Client(SERVER_NAME="localhost").get(video_url(live_page)).getvalue()
    return {
        "video_url": video_url(live_page),
        "frame_hashes": hash_frames(video),
        "queued_job": request.job_id,
        "token": token,
        "revoked_token": revoked_token,
        "row_counts": {model._meta.label: model.objects.count() for model in apps.get_models()},
    }


def write_archive(output_path):
    with tempfile.TemporaryDirectory() as temporary_directory:
        root = Path(temporary_directory)
        os.environ.update(SANKETVAANI_DATA=str(root / "data"), DJANGO_SETTINGS_MODULE="sanketvaani.settings")
        django.setup()
        from django.core.management import call_command

        from sanketvaani.runtime import database

        with database.ready():
            (root / "expected.json").write_text(json.dumps(populate_site(root / "clips")))
            call_command("backup", root / "backups")
        with tarfile.open(output_path, "w:xz") as archive:
            for name in ("expected.json", "data/.state/secret-key", "data/media", "backups"):
                archive.add(root / name, name)


if __name__ == "__main__":
    write_archive(sys.argv[1])
