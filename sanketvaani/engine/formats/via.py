"""Read VGG Image Annotator (VIA 3) projects and both of its CSV exports."""

import json
import math
import re
from pathlib import Path
from typing import Any

from sanketvaani.engine.formats.tables import EXTRA, parse_table
from sanketvaani.engine.formats.text_file import check_item_count, read_text
from sanketvaani.engine.formats.tiers import (
    EXPORTED_KEY,
    AnnotationFile,
    Span,
    Tier,
    Video,
    clean_value,
    get_file_name,
)
from sanketvaani.errors import InputError

_MALFORMED_DATA_ERRORS = (LookupError, TypeError, AttributeError, ValueError, OverflowError, RecursionError)
_TEXT, _CHECKBOX = "1", "2"  # attribute types
_HEADER = re.compile(r'(?im)^([ \t",;|]*)#\s*CSV_HEADER\s*=\s*')
_COMMENT = re.compile(r'(?m)^[ \t",;|]*#.*')
_ATTRIBUTES = re.compile(r"(?m)^#\s*ATTRIBUTES?\s*=\s*(\{.*\})")


def read_via_project(path: Path) -> AnnotationFile:
    """Parse the VIA project (JSON) at `path`. Raises InputError if it is malformed."""
    text = _read_limited_text(path)
    try:
        project = json.loads(text, object_pairs_hook=_build_unique_dict)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path.name} is not JSON: see line {error.lineno}, column {error.colno}."
        ) from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path.name} cannot be read: {error}.") from error
    try:
        videos, attributes = {}, project["attribute"]
        for vid, view in project["view"].items():
            file = project["file"][str(view["fid_list"][0])]
            videos[vid] = Video(get_file_name(file.get("fname") or file["src"]))
        for key, entry in project["metadata"].items():
            if not entry["av"].keys() <= attributes.keys():
                raise InputError(f"{path.name}: {key} has a value of an attribute that is not defined.")
            values = _resolve_values(entry["av"], attributes)
            _add_segment(
                videos[str(entry["vid"])], key, entry["z"], entry.get("xy"), values, f"The segment {key}"
            )
    except _MALFORMED_DATA_ERRORS as error:
        raise InputError(
            f"{path.name} is not a valid VIA 3 project: it needs file, view, attribute and metadata."
        ) from error
    if not videos:
        raise InputError(f"{path.name} names no video.")
    return AnnotationFile(list(videos.values()))


def read_via_csv(path: Path) -> AnnotationFile:
    """Parse VIA's full or temporal-segment CSV export at `path`. Raises InputError if it is malformed."""
    text = _read_limited_text(path)
    table = _COMMENT.sub("", _HEADER.sub(r"\1", text))
    rows = parse_table(path, table, ["file_list", "metadata"])
    attributes = {}
    if rows and "temporal_coordinates" in rows[0][1]:
        try:
            attributes = json.loads(_ATTRIBUTES.findall(text)[0])
        except _MALFORMED_DATA_ERRORS as error:
            raise InputError(
                f"The “# ATTRIBUTE” line of {path.name} is missing or was changed by a spreadsheet. "
                "Use the file as VIA saved it, or its export of temporal segments."
            ) from error
    videos: dict[str, Video] = {}
    keys: set[str] = set()
    for line, row in rows:
        location = f"Line {line} of {path.name}"
        if row[EXTRA]:
            raise InputError(f"{location} has more cells than the header.")
        try:
            name = json.loads(row["file_list"])[0]
            if not row["file_list"].startswith("["):
                raise ValueError
            video = videos.setdefault(name, Video(get_file_name(name)))
            values = _resolve_values(json.loads(row["metadata"] or "{}"), attributes)
            if "temporal_coordinates" in row:
                times, shape = (json.loads(row[f"{kind}_coordinates"]) for kind in ("temporal", "spatial"))
            else:
                ends = (row["temporal_segment_start"], row["temporal_segment_end"])
                times, shape = [end for end in ends if end != "undefined"], None
            key = row.get("metadata_id", "")
            if not key or key in keys:  # a row that was copied in a spreadsheet repeats its id
                key = f"line {line}"
            keys.add(key)
            _add_segment(video, key, times, shape, values, location)
        except _MALFORMED_DATA_ERRORS as error:
            raise InputError(
                f"{location} does not hold a file list, times and metadata as VIA writes them."
            ) from error
    if not videos:
        raise InputError(f"{path.name} holds no segments.")
    return AnnotationFile(list(videos.values()))


def _read_limited_text(path: Path) -> str:
    text = read_text(path)
    check_item_count(path, sum(map(text.count, ",[{")))
    return text


def _build_unique_dict(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Return `pairs` as a dict. Raises ValueError if a key has two different values."""
    result: dict[str, Any] = {}
    for key, value in pairs:
        if result.setdefault(key, value) != value:
            raise ValueError(f"the key “{key}” has two values")
    return result


def _resolve_values(raw_values: dict[str, Any], attributes: dict[str, Any]) -> dict[str, str]:
    """Return `raw_values` as text by attribute name. A select's value may be an option id or a bare label."""
    values = {}
    for aid, value in raw_values.items():
        attribute = attributes.get(aid, aid)
        if isinstance(attribute, str):
            attribute = {"aname": attribute}
        if isinstance(value, dict | list):
            raise TypeError
        kind = str(attribute.get("type", _TEXT))
        options = {} if kind == _TEXT else attribute.get("options") or {}
        text = "" if value is None else clean_value(str(value))
        selected = text.split(",") if kind == _CHECKBOX else [text]
        text = clean_value(" ".join(clean_value(options.get(option, option)) for option in selected))
        is_unset = text == "_DEFAULT" or (value == "default" and text == "Default")
        values[clean_value(attribute["aname"])] = "" if is_unset else text
    return values


def _add_segment(
    video: Video, key: str, times: Any, shape: Any, values: dict[str, str], location: str
) -> None:
    """Add a segment to `video`, and a span for each of `values`. `location` names it in messages."""
    if not isinstance(times, list):
        raise TypeError
    if shape or not times:
        return  # a drawn region, or a remark on the whole file: neither marks a time
    if len(times) != 2:
        video.faults.append(f"{location} is not one stretch with a start and an end.")
        return
    start, end = (_parse_seconds(time, location) for time in times)
    key = match[0] if (match := EXPORTED_KEY.search(key)) else clean_value(key)  # without VIA's view id
    video.segments.append(Span(start, end, "", key))
    for name, text in values.items():
        video.tiers.setdefault(name, Tier(name)).spans.append(Span(start, end, text, key))


def _parse_seconds(time: Any, location: str) -> float:
    text = str(time).strip()
    if not re.fullmatch(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?", text) or not math.isfinite(float(text)):
        raise InputError(f"{location} has the time “{text[:30]}”. Write seconds with a point, such as 1.25.")
    return float(text)
