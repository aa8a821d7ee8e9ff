"""The dictionary's stored files: originals, their owner files and prepared clips."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from apps.core.file_integrity import verify_content_hash
from apps.core.file_registry import AppFiles, StoreDirectory
from apps.dictionary.models import Clip, Recording, Signer
from apps.dictionary.originals import OWNERS_DIRECTORY, find_erasable_orphans, get_original_paths
from apps.dictionary.preparation import build_recipe, build_rest_recipe
from sanketvaani.storage.store import Store


class DictionaryFiles(AppFiles):
    directories = (
        StoreDirectory("originals", holds_required_files=True, verify=verify_content_hash),
        StoreDirectory(OWNERS_DIRECTORY),
        StoreDirectory("derived/clips"),
        StoreDirectory("derived/practice", get_key=lambda path: None, is_moved_to_bucket=False),
    )

    def get_required_files(self) -> dict[Path, str]:
        recordings = Recording.objects.only("name", "digest").iterator()
        return {recording.path: f"the original of {recording}" for recording in recordings}

    def get_live_keys(self, paths: Sequence[Path]) -> Iterator[str]:
        clips = Clip.objects.filter(recording__signer__withdrawn_at=None)
        clips = clips.select_related("recording__signer", "type", "sentence")
        for clip in clips.defer("recording__track", "recording__script").iterator():
            yield from (build_recipe(clip).key, build_rest_recipe(clip).key)

    def find_footage_files(self, signer: Signer) -> list[Path]:
        return get_original_paths(list(signer.recordings.values_list("digest", flat=True)))

    def delete_footage_rows(self, signer: Signer) -> dict[str, int]:
        recordings = signer.recordings.defer("track")
        recording_count = recordings.count()
        recordings.delete()
        Signer.objects.filter(pk=signer.pk).update(look=None)
        return {"recordings": recording_count}

    def delete_leftover_files(self, store: Store) -> None:
        store.delete_files(find_erasable_orphans(store, Signer.objects.exclude(withdrawn_at=None)))


FILES = DictionaryFiles()
