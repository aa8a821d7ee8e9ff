"""Fields and validation functions that the apps' forms share."""

from typing import Any

from django import forms

from sanketvaani.errors import InputError


class IdField(forms.IntegerField):
    """A primary key, within the range of a bigint column."""

    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=2**63 - 1, **options)


class RawTextField(forms.Field):
    """Optional text, unstripped and possibly with NUL characters, for an action that cleans it itself."""

    def __init__(self) -> None:
        super().__init__(required=False)

    def to_python(self, value: Any) -> str:
        return value or ""


class OptionalTextField(forms.CharField):
    """Text that is always valid: NUL characters are removed, and it is cut to `truncate_to` characters."""

    def __init__(self, *, truncate_to: int | None = None, strip: bool = False) -> None:
        super().__init__(required=False, strip=strip)
        self.truncate_to = truncate_to

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\0", "")[: self.truncate_to]


class OptionalIdField(forms.IntegerField):
    """A row id in a query string. A missing or malformed id is cleaned to None."""

    def __init__(self) -> None:
        super().__init__(required=False, min_value=0)

    def clean(self, value: Any) -> int | None:
        try:
            return super().clean(value)
        except forms.ValidationError:
            return None


def validate_form(form: forms.Form) -> dict[str, Any]:
    """Return the form's cleaned data, or raise InputError that names each invalid field."""
    try:
        is_valid = form.is_valid()
    except RecursionError as error:
        raise InputError("The JSON is nested too deeply.") from error
    if not is_valid:
        raise InputError(" ".join(f"{form[name].label}: {errors[0]}" for name, errors in form.errors.items()))
    return form.cleaned_data


def get_valid_fields(form: forms.Form) -> dict[str, Any]:
    """Return the form's cleaned data, with None for each invalid field, for a view that ignores bad input."""
    form.is_valid()
    return {name: form.cleaned_data.get(name) for name in form.fields}
