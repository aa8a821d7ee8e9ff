"""Resolves the labels in a sign list or an annotation to a sense and a sign type."""

from collections.abc import Sequence

from apps.dictionary.models import Gloss, Sense, SignType
from sanketvaani.engine.selection.lexicon import Role
from sanketvaani.errors import InputError


def check_length(field_name: str, value: str, limit: int) -> None:
    """Raise InputError if `value` has more than `limit` characters or contains a NUL."""
    if len(value) > limit or "\0" in value:
        raise InputError(f"Its {field_name} is not text of at most {limit} characters.")


def resolve_sign_type(gloss: str, sense: str, type_name: str, types: Sequence[SignType]) -> SignType:
    """Return the type whose name or tag is `type_name` or, if that is blank, the type that `gloss`
    implies.
    """
    check_length("gloss", gloss, 100)
    check_length("sense", sense, 100)
    if type_name:
        matching = [type for type in types if type_name.lower() in (type.name.lower(), type.tag.lower())]
    else:
        is_letter = len(gloss) == 1 and sense in ("", Sense.LETTER)
        role = Role.NUMBER if gloss.isdigit() else Role.LETTER if is_letter else Role.WORD
        matching = [type for type in types if type.role == role]
    if not matching:
        raise InputError(f"Its type “{type_name}” is not one of {', '.join(type.name for type in types)}.")
    return matching[0]


def get_or_create_sense(gloss: str, label: str, type: SignType) -> Sense:
    """Get or create the sense `label` of `gloss`. A letter has its own sense, distinct from the word I."""
    label = Sense.LETTER if type.role == Role.LETTER else "" if label == Sense.LETTER else label
    return Gloss.objects.get_or_create(name=gloss)[0].senses.get_or_create(label=label)[0]
