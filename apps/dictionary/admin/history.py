"""Describes edits for the audit trail, with each field's old and new value."""

from collections.abc import Iterable
from typing import Any

from django.forms import ModelForm
from django.utils.text import Truncator


def describe_change(field: Any, before: Any, after: Any) -> str:
    """Return text such as “public from yes to no” for a change of the model field `field`."""
    return f"{field.verbose_name} from {_format_value(field, before)} to {_format_value(field, after)}"


def describe_edit(form: ModelForm, formsets: Iterable[Any]) -> str:
    """Return the audit message for a `form` and its `formsets`, which must have been saved."""
    parts = [f"Changed {change}." for change in _describe_changes(form)]
    for formset in formsets:
        kind = formset.model._meta.verbose_name
        parts += [f"Added the {kind} “{row}”." for row in formset.new_objects]
        parts += [f"Removed the {kind} “{row}”." for row in formset.deleted_objects]
        for row in formset.initial_forms:
            if row not in formset.deleted_forms:
                parts += [f"Changed the {kind}’s {change}." for change in _describe_changes(row)]
    return " ".join(parts) or "Saved with no change."


def _describe_changes(form: ModelForm) -> list[str]:
    """Return a description of each field that `form` changed."""
    fields = [field for field in form.instance._meta.concrete_fields if field.name in form.changed_data]
    return [describe_change(f, form.initial.get(f.name), f.value_from_object(form.instance)) for f in fields]


def _format_value(field: Any, value: Any) -> str:
    """Return `value` of the model field `field` as text for an audit message."""
    if value is None or value == "":
        return "nothing"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if field.is_relation:
        value = field.related_model.objects.filter(pk=value).first() or value
    else:
        value = dict(field.flatchoices).get(value, value)
    return f"“{Truncator(str(value)).chars(1000)}”"
