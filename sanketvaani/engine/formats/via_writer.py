"""Write VIA 3 projects and VIA's CSV of temporal segments."""

import json
import time
from collections.abc import Iterator

from sanketvaani.engine.formats.tables import write_table
from sanketvaani.engine.formats.tiers import DETAILS, Annotation, Span

_ATTRIBUTES = ["gloss", "combined", "sentence", *DETAILS["gloss"], *DETAILS["sentence"]]
_TEXT, _VIDEO, _LOCAL = 1, 4, 1  # VIA's codes for an attribute's type, and a file's type and location


def write_via_project(annotation: Annotation) -> bytes:
    ids = {name: str(number) for number, name in enumerate(_ATTRIBUTES, 1)}
    common = {"anchor_id": "FILE1_Z2_XY0", "type": _TEXT, "desc": "", "options": {}, "default_option_id": ""}
    project = {
        "project": {
            "pid": "__VIA_PROJECT_ID__",
            "rev": "__VIA_PROJECT_REV_ID__",
            "rev_timestamp": "__VIA_PROJECT_REV_TIMESTAMP__",
            "pname": annotation.video,
            "creator": "SanketVaani",
            "created": round(time.time() * 1000),
            "vid_list": ["1"],
        },
        "config": {
            "file": {"loc_prefix": dict.fromkeys("1234", "")},
            "ui": {
                "file_content_align": "center",
                "file_metadata_editor_visible": True,
                "spatial_metadata_editor_visible": True,
                "temporal_segment_metadata_editor_visible": True,
                "spatial_region_label_attribute_id": "",
                "gtimeline_visible_row_count": "4",
            },
        },
        "attribute": {aid: {"aname": name} | common for name, aid in ids.items()},
        "file": {"1": {"fid": "1", "fname": annotation.video, "type": _VIDEO, "loc": _LOCAL, "src": ""}},
        "metadata": {
            f"1_{span.key}": {
                "vid": "1",
                "flg": 0,
                "z": [span.start, span.end],
                "xy": [],
                "av": {ids[name]: text for name, text in values.items()},
            }
            for span, values in _iterate_segments(annotation)
        },
        "view": {"1": {"fid_list": ["1"]}},
    }
    return _dump_json(project).encode()


def write_via_csv(annotation: Annotation) -> bytes:
    header = "# CSV_HEADER = metadata_id,file_list,temporal_segment_start,temporal_segment_end,metadata\r\n"
    rows = (
        (f"1_{span.key}", _dump_json([annotation.video]), span.start, span.end, _dump_json(values))
        for span, values in _iterate_segments(annotation)
    )
    return write_table(rows, header)


def _iterate_segments(annotation: Annotation) -> Iterator[tuple[Span, dict[str, str]]]:
    """Yield each span of `annotation` with its values by attribute name."""
    for name, rows in annotation.group_by_tier().items():
        for span, details in rows:
            yield span, {name: span.text} | details


def _dump_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
