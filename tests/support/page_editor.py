"""Use the page editor, through Django's client or in a browser."""

import io

from django.urls import reverse
from PIL import Image

from apps.pages.models import Page
from tests.support.browser_actions import click_button


def get_admin_url(name, *arguments):
    return reverse(f"admin:pages_{name}", args=arguments)


def make_photo():
    """Return a 2000x1000 JPEG with EXIF data that rotates it by 90 degrees."""
    file, exif = io.BytesIO(), Image.Exif()
    exif.update({0x0112: 6, 0x010F: "A camera"})  # orientation and camera make
    Image.new("RGB", (2000, 1000)).save(file, "JPEG", exif=exif)
    return file.getvalue()


def save_and_get_draft(tab, button="Save"):
    with tab.expect_navigation():
        click_button(tab, button)
    return Page.objects.get().draft
