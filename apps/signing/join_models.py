"""Applies, enables and disables each signer's learned join model."""

from collections.abc import Sequence
from dataclasses import replace

from django.contrib.auth.models import User
from django.db import transaction

from apps.core import audit
from apps.core.permissions import require_permission
from apps.core.storage import get_derived_store
from apps.signing.models import JoinModel
from sanketvaani.engine.joins.learned.interpolator import LearnedInterpolator
from sanketvaani.engine.joins.sequence import SequenceEntry
from sanketvaani.engine.selection.plan import Plan
from sanketvaani.errors import InputError


def apply_learned_joins(
    plans: Sequence[Plan], shot_lists: list[list[SequenceEntry]]
) -> list[list[SequenceEntry]]:
    """Return the shot lists with each join's engine replaced by its signer's enabled model, if any."""
    signers = {take.key: take.signer.id for plan in plans for token in plan.tokens for take in token.takes}
    enabled_models = JoinModel.objects.filter(state=JoinModel.State.ON, signer__in=set(signers.values()))
    engines = {model.signer_id: _load_engine(model) for model in enabled_models.only("signer", "key")}

    def apply_engine(shot: SequenceEntry) -> SequenceEntry:
        # Both ends of a join show one signer, but one end may be a rest pose, which is in no plan.
        if shot.join and (engine := engines.get(signers.get(shot.key) or signers[shot.join.first])):
            return replace(shot, join=replace(shot.join, engine=engine))
        return shot

    return [list(map(apply_engine, shots)) for shots in shot_lists] if engines else shot_lists


@transaction.atomic
def set_model_enabled(user: User, model: JoinModel, is_enabled: bool) -> None:
    """Enable or disable `model`. Existing videos are unchanged.

    Raise InputError unless the model is in the opposite state.
    """
    require_permission(user, "signing.change_joinmodel")
    states = JoinModel.State
    old, new = (states.OFF, states.ON) if is_enabled else (states.ON, states.OFF)
    if not JoinModel.objects.filter(pk=model.pk, state=old).update(state=new):
        raise InputError(f"{model} is not {old.label.lower()}, so it was not changed.")
    audit.record_action(
        user,
        model,
        f"Switched it {new.value}.",
        action="join_model.enable" if is_enabled else "join_model.disable",
    )


def _load_engine(model: JoinModel) -> LearnedInterpolator:
    """Return the join engine of `model`, writing its weights to derived storage on first use."""
    if not get_derived_store().fetch_file(path := get_derived_store().get_path("join-models", model.key)):
        with get_derived_store().write_file(path) as temporary_path:
            temporary_path.write_bytes(model.weights)
    return LearnedInterpolator(path, model.key)
