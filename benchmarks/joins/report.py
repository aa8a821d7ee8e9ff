"""Report metrics and contact sheets, on the terminal and as a web page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from django.utils.html import format_html, format_html_join
from PIL import Image, ImageDraw

from benchmarks.joins.realism import crop_signer
from sanketvaani.engine.video.frames import Frame

_CELL, _LABEL = 160, 90  # pixels


@dataclass(frozen=True)
class Section:
    title: str
    metrics: Mapping[str, Mapping[str, float]]  # by engine, then by measure
    summary: str
    sheet: Image.Image | None = None

    def build_rows(self) -> list[list[str]]:
        measures = dict.fromkeys(name for row in self.metrics.values() for name in row)
        return [
            ["", *self.metrics],
            *(
                [name, *(f"{row[name]:.4g}" if name in row else "" for row in self.metrics.values())]
                for name in measures
            ),
        ]

    def __str__(self) -> str:
        lines = (
            f"{name:28}" + "".join(f"{cell:>16}" for cell in cells) for name, *cells in self.build_rows()
        )
        return "\n".join([self.title, *lines, self.summary, ""])


def draw_contact_sheet(rows: Sequence[tuple[str, Sequence[Frame]]]) -> Image.Image:
    """Return an image with one row for each (label, frames)."""
    longest = max(len(frames) for _, frames in rows)
    sheet = Image.new("RGB", (_LABEL + longest * _CELL, len(rows) * _CELL), "white")
    for row, (name, frames) in enumerate(rows):
        ImageDraw.Draw(sheet).text((4, (row + 0.5) * _CELL), name, "black")
        for column, frame in enumerate(frames):
            image = Image.fromarray(crop_signer(frame)).resize((_CELL, _CELL))
            sheet.paste(image, (_LABEL + column * _CELL, row * _CELL))
    return sheet


def write_report(sections: Sequence[Section], directory: Path) -> Path:
    directory.mkdir(parents=True, exist_ok=True)
    page = ['<!doctype html><meta charset="utf-8"><title>Joins</title><style>td{padding:0 1em}</style>']
    for number, section in enumerate(sections, 1):
        rows = ([format_html_join("", "<td>{}", zip(row))] for row in section.build_rows())
        table = format_html_join("", "<tr>{}", rows)
        page.append(format_html("<h2>{}</h2><table>{}</table><p>{}", section.title, table, section.summary))
        if section.sheet:
            section.sheet.save(directory / f"{number}.jpg", quality=90)
            page.append(f'<p><img src="{number}.jpg" alt="Contact sheet">')
    (directory / "index.html").write_text("\n".join(page), "utf-8")
    return directory / "index.html"
