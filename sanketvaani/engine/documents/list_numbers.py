"""The numbering formats of lists, under the names that Word gives them."""

_ROMAN_NUMERALS = {1000: "m", 900: "cm", 500: "d", 400: "cd", 100: "c", 90: "xc", 50: "l", 40: "xl"}
_ROMAN_NUMERALS |= {10: "x", 9: "ix", 5: "v", 4: "iv", 1: "i"}
_MAX_LETTERED_NUMBER = 3999


def format_list_number(number: int, number_format: str) -> str:
    """Return `number` in `number_format`, such as "lowerRoman". An unknown format is decimal."""
    if number_format == "none":
        return ""
    if number_format.startswith("ordinal"):
        suffixes = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
        return f"{number}{suffixes.get(number % 10, 'th')}"
    if not (number_format.endswith(("Letter", "Roman")) and 1 <= number <= _MAX_LETTERED_NUMBER):
        return str(number)
    if number_format.endswith("Letter"):
        repeat_count, index = divmod(number - 1, 26)
        text = chr(ord("a") + index) * (repeat_count + 1)
    else:
        text = ""
        for value, numeral in _ROMAN_NUMERALS.items():
            count, number = divmod(number, value)
            text += numeral * count
    return text.upper() if number_format.startswith("upper") else text
