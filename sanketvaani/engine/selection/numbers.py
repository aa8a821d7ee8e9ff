"""Decompose a number into the number signs that a dictionary has."""

from collections.abc import Container, Sequence

POINT = "POINT"

_SCALES = ((10**7, "CRORE"), (10**5, "LAKH"), (1000, "THOUSAND"), (100, "HUNDRED"))


def get_possible_parts(number: str) -> set[str]:
    """Return every key that `split_number` may look up for `number`."""
    integer_part = number.partition(".")[0]
    runs = {
        integer_part[start : start + length] for length in (1, 2, 3) for start in range(len(integer_part))
    }
    return {number, integer_part, POINT, *number, *runs, *(name for _, name in _SCALES)}


def split_number(number: str, recorded: Container[str]) -> list[str]:
    """Return the keys that sign `number`, given the `recorded` keys.

    It uses the number's own sign, or else crores, lakhs, thousands and hundreds, or else single digits.
    """
    if number in recorded:
        return [number]
    integer_part, point, fraction = number.partition(".")
    if point:
        return [*split_number(integer_part, recorded), POINT, *fraction]
    return (None if integer_part.startswith("0") else _split_by_scales(int(integer_part), recorded)) or list(
        integer_part
    )


def _split_by_scales(value: int, recorded: Container[str]) -> list[str] | None:
    """Return the keys for `value` using scale words, or None if one of those is not in `recorded`."""
    if str(value) in recorded:
        return [str(value)]
    for size, name in _SCALES:
        count, rest = divmod(value, size)
        if count:
            head, tail = _split_by_scales(count, recorded), _split_by_scales(rest, recorded) if rest else []
            return None if name not in recorded or head is None or tail is None else [*head, name, *tail]
    return list(str(value))  # 24 is 2 4, since 20 4 would be read as 204


def join_number_parts(parts: Sequence[str]) -> str:
    """Return the number that `parts` spell: the inverse of `split_number`."""
    if POINT in parts[1:-1]:
        index = parts.index(POINT, 1)
        return f"{join_number_parts(parts[:index])}.{''.join(parts[index + 1 :])}"
    for size, name in _SCALES:
        if name in parts[1:]:
            index = len(parts) - 1 - parts[::-1].index(name)
            head, tail = join_number_parts(parts[:index]), join_number_parts(parts[index + 1 :]) or "0"
            if head.isdecimal() and tail.isdecimal():
                return str(int(head) * size + int(tail))
    return "".join(parts)
