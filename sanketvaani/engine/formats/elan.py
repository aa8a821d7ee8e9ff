"""Read ELAN's annotation format (EAF). No URL that a file refers to is fetched."""

import re
from collections import defaultdict
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from urllib.parse import unquote

import numpy as np
from lxml import etree

from sanketvaani.engine.formats.text_file import check_item_count, read_bytes
from sanketvaani.engine.formats.tiers import AnnotationFile, Span, Tier, Video, clean_value, get_file_name
from sanketvaani.errors import InputError

type Element = etree._Element
Vocabulary = dict[str, dict[str, str]]  # each entry's values, by language

# Annotations of one tier cannot overlap, so our own files put the overlapping ones on further lanes.
LANE = re.compile(r" \(lane \d+\)$")
EXPORT_PROPERTY = "sanketvaani:export"
_UNITS = {"milliseconds": 1000, "PAL-frames": 25, "NTSC-frames": 30000 / 1001}
_MAX_CHAIN = 100


def read_elan(path: Path) -> AnnotationFile:
    """Parse the .eaf file at `path`. Raises InputError if it is malformed."""
    root = _parse_xml(path, "ANNOTATION_DOCUMENT")
    try:
        units = root.find("HEADER").get("TIME_UNITS", "milliseconds")
        if units not in _UNITS:
            raise InputError(f"{path.name} has the unsupported TIME_UNITS “{units}”.")
        linked, notes = _read_linked_vocabularies(root, path)
        tiers = _read_tiers(root, _UNITS[units], linked)
        media = root.findall("HEADER/MEDIA_DESCRIPTOR")
        video_media = [medium for medium in media if not medium.get("MIME_TYPE", "").startswith("audio")]
        videos = [
            Video(
                get_file_name(unquote(medium.get("MEDIA_URL") or medium.get("RELATIVE_MEDIA_URL", ""))),
                int(medium.get("TIME_ORIGIN", 0)) / _UNITS[units],
                tiers,
            )
            for medium in video_media or media
        ]
    except (AttributeError, KeyError, ValueError, OverflowError) as error:
        raise InputError(f"{path.name} is damaged: a header, time or id is missing or wrong.") from error
    videos = videos or [Video(path.stem, tiers=tiers)]
    for video in videos:
        video.export_id = clean_value(root.findtext(f"HEADER/PROPERTY[@NAME='{EXPORT_PROPERTY}']", ""))
        video.document_id = clean_value(root.findtext("HEADER/PROPERTY[@NAME='URN']", ""))
        with suppress(ValueError, OverflowError):
            video.saved_at = datetime.fromisoformat(root.get("DATE", "")).timestamp()
    return AnnotationFile(videos, notes, one_scene=True)


def _parse_xml(path: Path, root_tag: str) -> Element:
    """Return the root element of `path`. Raises InputError for a DOCTYPE, or a tag other than `root_tag`."""
    data = read_bytes(path)
    check_item_count(path, data.count(b"<") + data.count(b"="))
    try:
        parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True)
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{path.name} is not well-formed XML: see line {error.lineno}.") from error
    if root.getroottree().docinfo.doctype:
        raise InputError(f"{path.name} has a DOCTYPE, which ELAN never writes. Entities are not read.")
    if root.tag != root_tag:
        raise InputError(f"{path.name} is not an ELAN file: it has no {root_tag}.")
    return root


def _read_vocabulary(root: Element) -> Vocabulary:
    return {
        entry.get("CVE_ID"): {value.get("LANG_REF"): clean_value(value.text or "") for value in entry}
        for entry in root.iter("CV_ENTRY_ML")
    }


def _read_linked_vocabularies(root: Element, path: Path) -> tuple[Vocabulary, list[str]]:
    """Return the entries of the linked .ecv files in the directory of `path`, and a note for each missing
    file.
    """
    entries: Vocabulary = {}
    notes = []
    sibling_files = {file.name: file for file in path.parent.glob("*.ecv")}
    links = root.iterfind("EXTERNAL_REF[@TYPE='ecv']")
    for name in dict.fromkeys(get_file_name(unquote(link.get("VALUE", ""))) for link in links):
        if name in sibling_files:
            entries |= _read_vocabulary(_parse_xml(sibling_files[name], "CV_RESOURCE"))
        else:
            notes.append(f"The vocabulary {name} did not come with the file, so its saved values are used.")
    return entries, notes


def _read_tiers(root: Element, units_per_second: float, linked: Vocabulary) -> dict[str, Tier]:
    """Return the tiers of `root` by name, with the lanes of each tier merged."""
    times, vocabulary = _TimeResolver(root, units_per_second), _read_vocabulary(root) | linked
    tiers: dict[str, Tier] = {}
    for element in root.iterfind("TIER"):
        name, language = LANE.sub("", element.attrib["TIER_ID"]), element.get("LANG_REF")
        kind, participant = element.get("LINGUISTIC_TYPE_REF", ""), element.get("PARTICIPANT", "")
        tier = tiers.setdefault(name, Tier(name, kind, participant))
        for annotation in element.iterfind("ANNOTATION/*"):
            text, entry = clean_value(annotation.findtext("ANNOTATION_VALUE", "")), annotation.get("CVE_REF")
            values = vocabulary.get(entry)
            # A linked vocabulary may have been corrected since the file was saved.
            if values and text not in values.values() and (entry in linked or not text):
                text = values.get(language) or next(iter(values.values()))
            tier.dependent = annotation.tag == "REF_ANNOTATION"
            if timing := times.resolve_times(annotation):
                start, end, key, estimated = timing
                tier.spans.append(Span(start, end, text, key))
                tier.estimated += estimated
            elif entry or text or not tier.dependent:
                tier.faults.append(f"“{text[:100]}” on the tier {name[:100]} has no time.")
    return tiers


class _TimeResolver:
    """Resolves annotation times. Unaligned annotations divide their parent's interval evenly, as in ELAN."""

    def __init__(self, root: Element, units_per_second: float) -> None:
        slots = {slot.attrib["TIME_SLOT_ID"]: slot.get("TIME_VALUE") for slot in root.iter("TIME_SLOT")}
        self.aligned = {slot: int(value) / units_per_second for slot, value in slots.items() if value}
        self.slots = dict(self.aligned)
        self.annotations = {each.attrib["ANNOTATION_ID"]: each for each in root.iterfind("TIER/ANNOTATION/*")}
        self.sibling_positions: dict[str, tuple[int, int]] = {}
        tiers = root.findall("TIER")
        # A tier may come before the parent whose unaligned slots it divides further.
        for _ in range(_MAX_CHAIN):
            if not sum(self._interpolate_chained_slots(tier) for tier in tiers):
                break
        self._interpolate_by_order(list(slots))
        for tier in tiers:
            self._order_siblings(tier)

    def resolve_times(self, annotation: Element, depth: int = 0) -> tuple[float, float, str, bool] | None:
        """Return (start, end, key, is_estimated) for `annotation` in seconds, or None if it has no time."""
        name = annotation.get("ANNOTATION_ID")
        if annotation.tag != "REF_ANNOTATION":
            first, last = annotation.get("TIME_SLOT_REF1"), annotation.get("TIME_SLOT_REF2")
            if first not in self.slots or last not in self.slots:
                return None
            return self.slots[first], self.slots[last], name, not {first, last} <= self.aligned.keys()
        parent = self.annotations.get(annotation.get("ANNOTATION_REF"))
        timing = self.resolve_times(parent, depth + 1) if parent is not None and depth < _MAX_CHAIN else None
        index, count = self.sibling_positions[name]
        if not timing or count == 1:
            return timing
        step = (timing[1] - timing[0]) / count
        return timing[0] + index * step, timing[0] + (index + 1) * step, name, True

    def _interpolate_chained_slots(self, tier: Element) -> int:
        """Interpolate the unaligned slots between aligned ones on `tier`, and return how many got a time."""
        aligned = tier.iter("ALIGNABLE_ANNOTATION")
        next_slots = {each.get("TIME_SLOT_REF1"): each.get("TIME_SLOT_REF2") for each in aligned}
        known_count = len(self.slots)
        for first in [slot for slot in next_slots if slot in self.slots]:
            run = [next_slots.pop(first)]
            while run[-1] not in self.slots and run[-1] in next_slots:
                run.append(next_slots.pop(run[-1]))
            if len(run) > 1 and run[-1] in self.slots:
                shared = np.linspace(self.slots[first], self.slots[run[-1]], len(run) + 1)[1:]
                self.slots.update(zip(run, shared.tolist(), strict=True))
        return len(self.slots) - known_count

    def _interpolate_by_order(self, order: list[str]) -> None:
        """Interpolate the remaining unaligned slots by their index in `order`."""
        known = {index: self.slots[slot] for index, slot in enumerate(order) if slot in self.slots}
        if known:
            between = range(min(known), max(known))
            times = np.interp(between, list(known), list(known.values())).tolist()
            self.slots.update(zip((order[index] for index in between), times, strict=True))

    def _order_siblings(self, tier: Element) -> None:
        """Record each reference annotation's index among its parent's children, and their count."""
        children_by_parent = defaultdict(list)
        for each in tier.iter("REF_ANNOTATION"):
            children_by_parent[each.get("ANNOTATION_REF")].append(each)
        for siblings in children_by_parent.values():
            after = {each.get("PREVIOUS_ANNOTATION"): each.get("ANNOTATION_ID") for each in siblings}
            chain: list[str] = []
            while name := after.pop(chain[-1] if chain else None, None):
                chain.append(name)
            if len(chain) != len(siblings):
                chain = [each.get("ANNOTATION_ID") for each in siblings]
            self.sibling_positions |= {name: (index, len(chain)) for index, name in enumerate(chain)}
