"""Inspect and prepare stored files in the storage tests."""

import io
import os
import time

from django.test import Client
from django.urls import reverse
from PIL import Image

from apps.pages.actions.add_picture import add_picture
from apps.pages.playlist import get_public_playlist


def get_video_url(page):
    return reverse("public:video", args=[page.slug, get_public_playlist(page).version, "full"])


def download_video(page):
    response = Client().get(get_video_url(page))
    assert response.status_code == 200
    return response.getvalue()


def find_files_containing(directory, sample):
    return [file for file in directory.rglob("*") if file.is_file() and sample in file.read_bytes()]


def backdate_files(paths, days):
    """Set the modification time of each of `paths` to `days` days ago."""
    for path in list(paths):
        os.utime(path, (then := time.time() - days * 86400, then))


def create_picture(user, colour):
    Image.new("RGB", (64, 48), colour).save(data := io.BytesIO(), "PNG")
    return add_picture(user, data.getvalue())
