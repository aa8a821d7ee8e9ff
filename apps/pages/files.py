"""The stored files of pages, which are pictures and spliced videos, and their use of footage."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from apps.core.file_integrity import verify_content_hash
from apps.core.file_registry import AppFiles, StoreDirectory, get_name_key
from apps.dictionary.models import Signer
from apps.pages.models import Line, Page, Picture
from apps.pages.playlist import get_preview_playlist, get_public_playlist


def _get_page_file_key(path: Path) -> str | None:
    """Return the key of a spliced video, or None for a lock file."""
    return None if path.full_match("*/*/lock") else get_name_key(path)


class PageFiles(AppFiles):
    directories = (
        StoreDirectory("pictures", holds_required_files=True, verify=verify_content_hash),
        StoreDirectory("derived/pages", get_key=_get_page_file_key, is_moved_to_bucket=False),
    )

    def get_required_files(self) -> dict[Path, str]:
        return {picture.path: f"picture {picture.pk}" for picture in Picture.objects.all()}

    def get_live_keys(self, paths: Sequence[Path]) -> Iterator[str]:
        yield from Picture.objects.values_list("digest", flat=True)
        page_ids = {int(path.parts[-3]) for path in paths if path.match("derived/pages/[0-9]*/*/*.mp4")}
        for page in Page.objects.filter(pk__in=page_ids).select_related("live", "draft").iterator():
            if page.live:
                yield get_public_playlist(page).version
            if page.draft:
                yield get_preview_playlist(page.draft).version

    def delete_footage_rows(self, signer: Signer) -> dict[str, int]:
        Line.objects.filter(approval__video__clips__recording__signer=signer).update(approval=None)
        Line.objects.filter(video__clips__recording__signer=signer).update(video=None)
        return {}


FILES = PageFiles()
