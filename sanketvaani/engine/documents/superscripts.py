"""Raised and lowered text as plain characters. Flattened, ten cubed would read as 103."""

import re

from sanketvaani.engine.documents.runs import Run

CONTEXT_LENGTH = 40  # characters of `before` and `after` that are used

_RAISED = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_RINGS = "0oOº°˚∘"
_SCALE = r"\s*(?:[CF]|(?i:celsius|centigrade|fahrenheit)|(?<!\s)[cf])\b"
_TEMPERATURE = re.compile(rf"(?:\s*(?:[-–—]|to|and)\s*[+−-]?\s*[\d.]+\s*[{_RINGS}])?{_SCALE}")
_POWER_OF_TEN = re.compile(r"(?:(?P<times>[x×*·⋅]\s*)|(?<![\d.,]))10$")
_POWER_BASE = re.compile(r"(?<![^\W\d])(?:[cdkmµμn]?m|ft|in|yd|sec|met(?:re|er)s?|inch|[^\W\d])$")
_DENOMINATOR = re.compile(r"\s?[/⁄]\s?([2-8])(?![\d.,]?\d)")
_POWER_OR_FOOTNOTE = "This raised text may be a power or a footnote mark."


def read_superscript(before: str, text: str, after: str) -> Run:
    """Return the run for raised `text`. `before` and `after` are the plain text around it on its line."""
    core = text.strip()
    if not core:
        return {"text": text}
    leading, _, trailing = text.partition(core)
    run = _read_raised((before + leading)[-CONTEXT_LENGTH:], core, (trailing + after)[:CONTEXT_LENGTH])
    return run | {"text": leading + run["text"] + trailing}


def read_subscript(before: str, text: str, after: str = "") -> Run:
    """Return the run for lowered `text`. It stays plain, as in B12, unless it would join a number."""
    if before[-1:].isdigit() and text[:1].isdigit():
        return {"text": text.translate(_LOWERED), "uncertain": "These digits are lowered after a number."}
    return {"text": text + " " * (text[-1:].isdigit() and after[:1].isdigit())}


def _read_raised(before: str, text: str, after: str) -> Run:
    follows_number = before.rstrip()[-1:].isdigit()
    if text[0] in _RINGS and (degree := _read_degree(before, text, after)):
        return degree
    if text.lower() in ("st", "nd", "rd", "th") or not any(map(str.isalnum, text)):
        return {"text": text}
    if text == "TM":
        return {"text": "™"}
    space = " " * before[-1:].isdigit()
    denominator = _DENOMINATOR.match(after)
    if denominator and len(text) == 1 and "0" < text < denominator[1] and not before[-1:].isalpha():
        return {"text": space + text}
    if re.fullmatch(r"\d[/⁄]\d|[¼-¾⅐-⅞]", text):
        doubt = {"uncertain": "This raised fraction may be a power."} if follows_number else {}
        return {"text": space + text, **doubt}
    if re.fullmatch(r"[+−–-]?[0-9]+|[0-9]+[+−–-]", text):
        doubt = {} if _is_unambiguous(before, text) else {"uncertain": _POWER_OR_FOOTNOTE}
        return {"text": text.translate(_RAISED), **doubt}
    if re.fullmatch(r"[a-z]|\d+(?:\s*[,–-]\s*\d+)+", text):
        text = f"[{text}]"
    if text[0] in "[(" and text[-1] in "])":
        is_beside_number = follows_number or after[:1].isdigit()
        return {"text": text, "uncertain": _POWER_OR_FOOTNOTE} if is_beside_number else {"text": text}
    if before[-1:].isdigit() or (before[-1:].isalpha() and any(map(str.isdigit, text))):
        return {"text": f"^({text})", "uncertain": _POWER_OR_FOOTNOTE}
    return {"text": text + " " * (text[-1].isdigit() and after[:1].isdigit())}


def _read_degree(before: str, text: str, after: str) -> Run | None:
    if text[1:].strip() not in ("", "C", "F", "c", "f"):
        return None
    degree = {"text": "°" + text[1:]}
    if _TEMPERATURE.match(text[1:] + after):
        return degree
    if not before.rstrip()[-1:].isdigit():
        return {"text": text} if before.endswith("N") else None
    return degree | {"uncertain": "A raised zero was read as a degree sign."} if text == "0" else degree


def _is_unambiguous(before: str, number: str) -> bool:
    """Return whether the raised `number` is clearly a power, a charge, or a mark that joins no number."""
    if power := _POWER_OF_TEN.search(before):
        return bool(power["times"]) or number not in ("1", "2")
    if before.rstrip()[-1:].isdigit() or (before[-1:].isspace() and before.strip()):
        return False
    # The glosser signs a raised 2 or 3 as "squared" or "cubed", which is wrong for a footnote mark.
    return number not in ("2", "3") or not before.strip() or bool(_POWER_BASE.search(before))
