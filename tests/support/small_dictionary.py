"""A few low-resolution practice clips, whose joins are cheap to render."""

from unittest.mock import patch

from apps.dictionary.importing.importer import Importer
from apps.dictionary.models import Signer
from sanketvaani.engine.footage import practice
from sanketvaani.engine.footage.prepare import prepare_clip
from sanketvaani.engine.footage.scene import measure_scene
from sanketvaani.engine.formats.entries import Entry
from sanketvaani.engine.video.clip_file import get_clip_path
from sanketvaani.engine.video.profile import Profile, Rendition
from sanketvaani.storage.store import write_atomically
from sanketvaani.system.thread_pool import ignore_progress

SMALL = Profile(renditions=(Rendition("full", 240, 180, 23), Rendition("low", 160, 120, 27)))


_scenes, _prepared_clips = {}, {}


def _measure_scene_once(path, track):
    if path not in _scenes:
        _scenes[path] = measure_scene(path, track)
    return _scenes[path]


def _prepare_clip_once(recipe, original, track, store):
    """Encode each recipe once in a process, as tests import the same few signs into new media directories."""
    path = get_clip_path(store, recipe.key)
    if recipe.key not in _prepared_clips:
        prepare_clip(recipe, original, track, store)
        _prepared_clips[recipe.key] = path.read_bytes()
    with write_atomically(path) as temporary_path:
        temporary_path.write_bytes(_prepared_clips[recipe.key])


@patch("apps.dictionary.importing.importer.measure_scene", _measure_scene_once)
@patch("apps.dictionary.preparation.prepare_clip", _prepare_clip_once)
def import_signs(directory, name, *glosses):
    """Import a practice clip of each of `glosses` for the signer `name`, and return that signer."""
    entries = [Entry(gloss, directory / f"{gloss}.mp4", gloss, name) for gloss in glosses]
    for entry in entries:
        if not entry.path.exists():
            practice.write_practice_clip(entry.gloss, entry.path)
    consent = {"is_practice": True, "permission": Signer.Permission.LICENCE, "terms": "Drawn"}
    Importer(
        "tests", ignore_progress, consent, lambda entry: practice.generate_practice_track(entry.gloss)
    ).import_entries(entries)
    return Signer.objects.get(name=name)
