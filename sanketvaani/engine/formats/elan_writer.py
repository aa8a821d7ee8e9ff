"""Write ELAN's annotation format, version 3.0."""

import mimetypes
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from itertools import count

from lxml import etree

from sanketvaani.engine.formats.elan import EXPORT_PROPERTY, Element
from sanketvaani.engine.formats.tiers import DETAILS, Annotation, Span
from sanketvaani.storage.store import compute_fingerprint

Row = tuple[Span, dict[str, str]]

_SCHEMA = "{http://www.w3.org/2001/XMLSchema-instance}noNamespaceSchemaLocation"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_elan(annotation: Annotation, vocabularies: Mapping[str, Mapping[str, str]]) -> bytes:
    """Return `annotation` as an .eaf file.

    `vocabularies` maps `gloss`, `type` and `face` to their allowed values, each with a description.
    """
    now = datetime.now(UTC).isoformat(timespec="seconds")
    root = etree.Element("ANNOTATION_DOCUMENT", AUTHOR="", DATE=now, FORMAT="3.0", VERSION="3.0")
    root.set(_SCHEMA, "http://www.mpi.nl/tools/elan/EAFv3.0.xsd")
    header = _add_element(root, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    # ELAN opens these URLs as plain paths, without percent-decoding them.
    video_path, mime = annotation.video, mimetypes.guess_type(annotation.video)[0] or "video/*"
    _add_element(
        header,
        "MEDIA_DESCRIPTOR",
        MEDIA_URL=f"file:///{video_path.removeprefix('../')}",
        MIME_TYPE=mime,
        RELATIVE_MEDIA_URL=video_path if video_path.startswith("../") else f"./{video_path}",
    )
    if annotation.export_id:
        _add_element(header, "PROPERTY", annotation.export_id, NAME=EXPORT_PROPERTY)
    tiers = annotation.group_by_tier()
    order = _add_element(root, "TIME_ORDER")
    spans = [span for rows in tiers.values() for span, _ in rows]
    edges = sorted(
        (time, span.key, side) for span in spans for side, time in enumerate((span.start, span.end))
    )
    slots = {(key, side): f"ts{number}" for number, (_, key, side) in enumerate(edges, 1)}
    for time, key, side in edges:
        _add_element(order, "TIME_SLOT", TIME_SLOT_ID=slots[key, side], TIME_VALUE=str(round(time * 1000)))
    numbers = count(1)

    def add_annotation(tier: Element, tag: str, text: str, key: str = "", **attributes: str) -> str:
        name, kind = key or f"a{next(numbers)}", tier.get("LINGUISTIC_TYPE_REF")
        if text in vocabularies.get(kind, ()):
            attributes["CVE_REF"] = _make_entry_id(kind, text)
        _add_element(
            _add_element(_add_element(tier, "ANNOTATION"), tag, ANNOTATION_ID=name, **attributes),
            "ANNOTATION_VALUE",
            text,
        )
        return name

    for name, rows in tiers.items():
        for number, lane in enumerate(_assign_lanes(rows), 1):
            suffix = f" (lane {number})" if number > 1 else ""
            kind = "gloss" if name == "combined" else name
            tier = _add_element(root, "TIER", LINGUISTIC_TYPE_REF=kind, TIER_ID=name + suffix)
            detail_tiers = {
                detail: _add_element(
                    root,
                    "TIER",
                    LINGUISTIC_TYPE_REF=detail,
                    PARENT_REF=name + suffix,
                    TIER_ID=f"{name} {detail}{suffix}",
                )
                for detail in DETAILS[name]
            }
            for span, details in lane:
                ends = {"TIME_SLOT_REF1": slots[span.key, 0], "TIME_SLOT_REF2": slots[span.key, 1]}
                parent = add_annotation(tier, "ALIGNABLE_ANNOTATION", span.text, span.key, **ends)
                for detail, text in details.items():
                    if text:
                        add_annotation(detail_tiers[detail], "REF_ANNOTATION", text, ANNOTATION_REF=parent)
    _add_element(header, "PROPERTY", str(next(numbers) - 1), NAME="lastUsedAnnotationId")
    _add_declarations(root, vocabularies)
    return bytes(etree.tostring(root, xml_declaration=True, encoding="UTF-8", pretty_print=True))


def _assign_lanes(rows: list[Row]) -> list[list[Row]]:
    """Distribute `rows` over lanes, so that no two rows of a lane overlap in time."""
    lanes: list[list[Row]] = [[]]
    for row in sorted(rows, key=lambda row: row[0].start):
        free = next((lane for lane in lanes if not lane or lane[-1][0].end <= row[0].start), None)
        if free is None:
            lanes.append([row])
        else:
            free.append(row)
    return lanes


def _add_declarations(root: Element, vocabularies: Mapping[str, Mapping[str, str]]) -> None:
    """Append the linguistic types, language, constraint and controlled vocabularies to `root`."""
    for kind in ("sentence", "gloss", *DETAILS["sentence"], *DETAILS["gloss"]):
        timed = kind in DETAILS
        declared = _add_element(
            root, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID=kind, TIME_ALIGNABLE=str(timed).lower()
        )
        if not timed:
            declared.set("CONSTRAINTS", "Symbolic_Association")
        if vocabularies.get(kind):
            declared.set("CONTROLLED_VOCABULARY_REF", kind)
    _add_element(root, "LANGUAGE", LANG_ID="eng", LANG_LABEL="English (eng)")
    _add_element(
        root, "CONSTRAINT", DESCRIPTION="One for each parent annotation", STEREOTYPE="Symbolic_Association"
    )
    for kind, values in vocabularies.items():
        if values:
            vocabulary = _add_element(root, "CONTROLLED_VOCABULARY", CV_ID=kind)
            for value, description in values.items():
                entry = _add_element(vocabulary, "CV_ENTRY_ML", CVE_ID=_make_entry_id(kind, value))
                _add_element(entry, "CVE_VALUE", value, DESCRIPTION=description, LANG_REF="eng")


def _make_entry_id(kind: str, value: str) -> str:
    return f"cveid_{compute_fingerprint(kind, value)[:16]}"


def _add_element(parent: Element, tag: str, text: str = "", **attributes: str) -> Element:
    """Append and return a child of `parent`. Characters that XML forbids become spaces."""
    element = etree.SubElement(parent, tag, {name: _NOT_XML.sub(" ", v) for name, v in attributes.items()})
    element.text = _NOT_XML.sub(" ", text) or None
    return element
