"""Export a recording's annotation as an ELAN or VIA file, and the dictionary as a sign list."""

from dataclasses import replace
from pathlib import Path

from django.db.models import Q, QuerySet, StringAgg, Value

from apps.dictionary.labels import resolve_sign_type
from apps.dictionary.marks import build_mark
from apps.dictionary.models import Clip, Gloss, Recording, Sense, SignType
from apps.dictionary.models.clips import SHOWS_WRONG_SIGN
from apps.dictionary.recordings import require_not_withdrawn
from apps.studio.exchange.planning import normalize_mark
from apps.studio.exchange.snapshots import FileVersion
from apps.studio.exchange.three_way_merge import VersionEntry
from sanketvaani.engine.formats.elan_writer import write_elan
from sanketvaani.engine.formats.entries import Entry
from sanketvaani.engine.formats.marks import Mark
from sanketvaani.engine.formats.sign_list import write_entries
from sanketvaani.engine.formats.tiers import Annotation, Utterance, clean_value, format_key, get_file_name
from sanketvaani.engine.formats.via_writer import write_via_csv, write_via_project
from sanketvaani.errors import InputError
from sanketvaani.storage.store import compute_fingerprint

FORMATS = {"eaf": "ELAN", "json": "VIA 3 project", "csv": "VIA CSV"}


def export_annotations(recording: Recording, suffix: str) -> bytes:
    """Return the annotation of `recording` in the format `suffix`, which is a key of `FORMATS`."""
    require_not_withdrawn(recording.signer)
    if suffix not in FORMATS:
        raise InputError(
            f"The format must be eaf (ELAN), json (VIA 3 project) or csv (VIA CSV), not “{suffix}”."
        )
    annotation = create_export(recording)
    if suffix == "eaf":
        return write_elan(annotation, build_vocabularies())
    return write_via_project(annotation) if suffix == "json" else write_via_csv(annotation)


def create_export(recording: Recording, *, reviewed_only: bool = False) -> Annotation:
    """Return the annotation of `recording` without its dropped takes, and store a snapshot of it.

    A mark that shows recalled frames has no label. With `reviewed_only`, nor has a draft, and a sentence in
    doubt has no text.
    """
    types = list(SignType.objects.all())
    clips = recording.clips.exclude(extent=Clip.Extent.SENTENCE).filter(sentence__dropped=False)
    clips = clips.select_related("sense__gloss", "type").order_by("core_start", "id")
    marks = {
        clip.pk: Mark(clip.core_start, clip.core_end, combined=clip.extent == Clip.Extent.COMBINED)
        if clip.shows_wrong_sign or (reviewed_only and clip.status == Clip.Status.DRAFT)
        else _clear_implied_fields(build_mark(clip), types)
        for clip in clips.annotate(shows_wrong_sign=SHOWS_WRONG_SIGN)
    }
    sentences = {
        s.pk: Utterance(s.start, s.end, "" if reviewed_only and s.doubt else s.text, s.domain)
        for s in recording.sentences.filter(dropped=False)
    }
    # Equal exports share a snapshot, unless an import has come between them.
    import_count = recording.annotation_snapshots.filter(is_export=False).count()
    export_id = compute_fingerprint(recording.pk, recording.digest, import_count, sentences, marks)[:16]
    version = FileVersion(
        [
            VersionEntry(
                format_key(export_id, "s", index),
                replace(said, text=clean_value(said.text), domain=clean_value(said.domain)),
                pk,
            )
            for index, (pk, said) in enumerate(sentences.items())
        ],
        [
            VersionEntry(format_key(export_id, "m", index), normalize_mark(replace(mark, id=None), types), pk)
            for index, (pk, mark) in enumerate(marks.items())
        ],
    )
    recording.annotation_snapshots.get_or_create(
        export_id=export_id, is_export=True, defaults={"content": version.to_json()}
    )
    return Annotation(
        get_file_name(recording.name), [*sentences.values()], [*marks.values()], export_id=export_id
    )


def _clear_implied_fields(mark: Mark, types: list[SignType]) -> Mark:
    """Return `mark` without the type and sense that its gloss implies.

    They would be stale if the gloss were corrected in another program.
    """
    sense = "" if mark.sense == Sense.LETTER else mark.sense
    is_type_implied = resolve_sign_type(mark.gloss, sense, "", types).name == mark.type
    return replace(mark, sense=sense, type="" if is_type_implied else mark.type)


def build_vocabularies() -> dict[str, dict[str, str]]:
    """Return ELAN's controlled vocabularies for gloss, type and face, each as {value: description}."""
    labels = StringAgg(
        "senses__label", Value("; "), filter=Q(senses__label__gt=""), order_by="senses__label", default=""
    )
    return {
        "gloss": dict(Gloss.objects.values_list("name").annotate(labels=labels).order_by("name")),
        "type": dict(SignType.objects.values_list("name", "tag")),
        "face": dict.fromkeys(Clip.Face.values, ""),
    }


def get_labelled_clips() -> QuerySet[Clip]:
    """Return the real signers' in-use clips that have a sense, ordered by gloss."""
    clips = Clip.objects.filter_real().filter(sense__isnull=False).order_by("sense__gloss__name", "id")
    clips = clips.select_related("sense__gloss", "type", "recording__signer").defer("recording__track")
    return clips.prefetch_related("sense__words", "sense__examples")


def build_entry(clip: Clip, name: str) -> Entry:
    """Return the sign list row of `clip`, with `name` as its file name."""
    sense = clip.sense
    assert sense
    return Entry(
        name,
        Path(name),
        sense.gloss.name,
        clip.recording.signer.name,
        clip.type.name,
        "" if sense.label == Sense.LETTER else sense.label,
        tuple(word.text for word in sense.words.all()),
        next((example.text for example in sense.examples.all()), ""),
    )


def export_sign_list() -> bytes:
    """Return a CSV sign list of the clips that were imported as single files, under their original names."""
    return write_entries(
        build_entry(clip, clip.recording.name) for clip in get_labelled_clips().filter(sentence=None)
    )
