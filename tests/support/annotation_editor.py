"""Use the annotation editor, through Django's client or in a browser."""

import json

from django.urls import reverse
from playwright.sync_api import expect

from apps.dictionary.marks import get_marks


def get_url(name, row):
    return reverse(f"annotating:{name}", args=[row.pk])


def build_mark(start, end, gloss="", **overrides):
    defaults = {"sense": "", "type": "", "face": "", "combined": False, "id": None}
    return defaults | {"start": start, "end": end, "gloss": gloss} | overrides


def post_marks(client, sentence, marks, **overrides):
    sentence.refresh_from_db()
    body = {"marks": marks, "version": sentence.version, "finish": False, "overrule": False} | overrides
    return client.post(get_url("marks", sentence), json.dumps(body), "application/json")


def wait_until_saved(tab):
    expect(tab.locator("#saved")).to_contain_text("Saved")


def list_mark_frames(annotated):
    return [(round(mark.start * 25), round(mark.end * 25), mark.gloss) for mark in get_marks(annotated)]
