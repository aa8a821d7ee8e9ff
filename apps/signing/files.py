"""The stored files of sentence videos, typed texts and trained models, and their use of footage."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db.models import Q, QuerySet

from apps.core.file_registry import AppFiles, StoreDirectory
from apps.core.storage import get_derived_store
from apps.dictionary.models import Clip, Signer
from apps.dictionary.preparation import build_recipe, build_rest_recipe
from apps.jobs.models import ACTIVE_STATES
from apps.signing.models import Approval, JoinModel, SentenceVideo, TypedText
from apps.signing.pinned import find_unused_pieces, get_pinned_path, hash_piece
from apps.signing.stored_plan import StoredPlan
from apps.signing.training.glosser import get_model_path
from apps.signing.training.joins import withdraw_join_models
from sanketvaani.engine.video.cards import MISSING_WORD, NOT_SIGNED, compute_card_key
from sanketvaani.engine.video.packets import PacketFile
from sanketvaani.storage.store import Store


def _verify_pinned_piece(path: Path, copy: Path) -> bool:
    """Return whether the hash of the packets in `copy` is the file name of `path`."""
    return hash_piece(PacketFile(copy).read_packets("piece")) == path.stem


class SigningFiles(AppFiles):
    directories = (
        StoreDirectory("pinned", holds_required_files=True, verify=_verify_pinned_piece),
        StoreDirectory("typed", holds_required_files=True, is_swept=True),
        StoreDirectory("glosser"),
        StoreDirectory("derived/joins"),
    )

    def get_required_files(self) -> dict[Path, str]:
        files: dict[Path, str] = {}
        for wording, pieces in SentenceVideo.objects.values_list("wording", "pieces").iterator():
            description = f"a piece of “{wording[:60]}”"
            files.update((get_pinned_path(name), description) for names in pieces.values() for name in names)
        typed_texts = TypedText.objects.filter(outcome__isnull=False).only("pk")
        return files | {text.video_path: "a typed text" for text in typed_texts}

    def get_optional_files(self) -> list[Path]:
        return [get_model_path()]

    def get_live_keys(self, paths: Sequence[Path]) -> Iterator[str]:
        for text in (MISSING_WORD, NOT_SIGNED):
            yield from (compute_card_key(text, settings.PROFILE, practice) for practice in (False, True))
        yield from JoinModel.objects.exclude(weights=b"").values_list("key", flat=True)
        yield from SentenceVideo.objects.values_list("digest", flat=True).iterator()
        typed_texts = TypedText.objects.filter(Q(outcome__isnull=False) | Q(job__state__in=ACTIVE_STATES))
        yield from (pk.hex for pk in typed_texts.values_list("pk", flat=True))

    def stop_using_footage(self, signer: Signer) -> None:
        withdraw_join_models(signer)

    def find_footage_files(self, signer: Signer) -> list[Path]:
        return [*(text.video_path for text in _get_typed_texts(signer)), *_find_misattributed_joins(signer)]

    def delete_footage_rows(self, signer: Signer) -> dict[str, int]:
        video_ids = set(_get_videos(signer).values_list("pk", flat=True))
        JoinModel.objects.filter_derived_from(signer).defer("weights").delete()
        Approval.objects.filter(video__in=video_ids).delete()
        SentenceVideo.objects.filter(pk__in=video_ids).delete()
        _get_typed_texts(signer).delete()
        return {"sentence videos": len(video_ids)}

    def delete_leftover_files(self, store: Store) -> None:
        store.delete_files(find_unused_pieces(store))
        store.delete_directory(store.root / "derived" / "joins")  # a name has only the first clip's key


def _get_videos(signer: Signer) -> QuerySet[SentenceVideo]:
    return SentenceVideo.objects.filter(clips__recording__signer=signer).distinct()


def _get_typed_texts(signer: Signer) -> QuerySet[TypedText]:
    return TypedText.objects.filter(clips__recording__signer=signer).distinct()


def _find_misattributed_joins(signer: Signer) -> list[Path]:
    """Return the joins of every signer to whom footage of `signer` was attributed when a video used it.

    Such a join can end in a frame of `signer`, although its file name has the key of the other's clip.
    """
    plans = _get_videos(signer).values_list("pk", "plan")
    video_ids = [pk for pk, plan in plans.iterator() if not _credits_signer([plan], signer)]
    outcomes = _get_typed_texts(signer).filter(outcome__isnull=False).values_list("pk", "outcome")
    text_ids = [
        pk for pk, outcome in outcomes if outcome and not _credits_signer(outcome["sentences"], signer)
    ]
    used = Clip.objects.filter(Q(videos__in=video_ids) | Q(typed_texts__in=text_ids))
    others = Clip.objects.filter(
        Q(recording__signer__in=used.values("recording__signer"))
        | Q(recording__signer__in=SentenceVideo.objects.filter(pk__in=video_ids).values("signer"))
    )
    others = others.select_related("recording__signer", "type", "sentence").defer("recording__track")
    keys = {
        recipe.key for clip in others.iterator() for recipe in (build_recipe(clip), build_rest_recipe(clip))
    }
    joins = get_derived_store().list_files(get_derived_store().root / "joins")
    return [file.path for file in joins if file.path.name.partition("-")[0] in keys]


def _credits_signer(plans: list[dict[str, Any]], signer: Signer) -> bool:
    """Return whether a token in any of the stored `plans` names `signer`."""
    names = (token.signer_names or "" for plan in plans for token in StoredPlan.from_json(plan).tokens)
    return any(f", {signer}, " in f", {name}, " for name in names)


FILES = SigningFiles()
