"""The signing app's models."""

from apps.signing.models.join_models import JoinModel
from apps.signing.models.rule_card import RuleCard
from apps.signing.models.sentences import Approval, ClipUse, SentenceVideo
from apps.signing.models.typed import TypedText

__all__ = ["Approval", "ClipUse", "JoinModel", "RuleCard", "SentenceVideo", "TypedText"]
