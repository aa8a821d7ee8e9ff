"""Read an ELAN or VIA annotation file."""

from pathlib import Path

from sanketvaani.engine.formats.elan import read_elan
from sanketvaani.engine.formats.tiers import AnnotationFile
from sanketvaani.engine.formats.via import read_via_csv, read_via_project
from sanketvaani.errors import InputError

READERS = {".eaf": read_elan, ".json": read_via_project, ".csv": read_via_csv, ".tsv": read_via_csv}


def read_annotation_file(path: Path) -> AnnotationFile:
    """Parse `path` with the reader for its suffix. Raises InputError for any other suffix."""
    if path.suffix.lower() not in READERS:
        raise InputError(
            f"{path.name} is not an ELAN file (.eaf), a VIA project (.json) or a VIA CSV (.csv)."
        )
    return READERS[path.suffix.lower()](path)
