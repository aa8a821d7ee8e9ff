"""Scan a sentence into tokens. Every non-space character belongs to a token."""

import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal

from sanketvaani.engine.language.lexical.alphabet import LETTERS, strip_diacritics
from sanketvaani.engine.language.lexical.word_classes import (
    MONTHS,
    NEGATORS,
    QUESTION_WORDS,
    SUBJECTS,
    WEEKDAYS,
    make_word_set,
)
from sanketvaani.engine.language.records import Kind, Span
from sanketvaani.engine.language.segmentation.markup import LIST_NUMBER
from sanketvaani.engine.language.tokenization.numerals import (
    NUMBER_WORDS,
    ORDINALS,
    make_number_token,
    spell_ordinal,
)
from sanketvaani.engine.language.tokens import Token, make_tokens

_NEGATED = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}
_NEGATIVE = re.compile(
    r"(can)not|(ca|wo|sha|ai|do|does|did|is|are|was|were|has|have|had|could|should|would|must|might|need)n'?t",
    re.I,
)
_CLITICS = {"m": "am", "re": "are", "ve": "have", "ll": "will", "d": "would", "s": "'s"}
_TAKE_IS = SUBJECTS | QUESTION_WORDS | make_word_set("that there here")
_FRACTIONS = {(1, 2): "half", (1, 4): "quarter"}
_RATIO_CUE = re.compile(
    r"(?i)\b(ratios?|dilut\w+|mix\w*|solutions?|scale|proportions?|odds|parts|titres?|concentrations?|strength)\b"
)
_BEFORE_TIME = re.compile(r"(?i)(\b(at|by|from|to|until|till|before|after|around|between|and)|\d ?[-–]) ?$")
_AFTER_TIME = re.compile(r"(?i) ?([ap]\.?m|hrs|hours|o['’]clock|noon)\b")
_SHORT_DAYS = {day[:length]: day for day in WEEKDAYS for length in (3, 4, 5)}
_ADDRESS_MARKS = {".": "dot", "@": "at", "/": "slash", "-": "dash", "_": "underscore", ":": "colon"}
_PLAIN_MARKS = str.maketrans("“”‘’ʼ´‐‑—|", "\"\"''''--–;")


def _scan_address(text: str, span: Span) -> list[Token]:
    """Return the tokens that spell out a URL or email address."""
    tokens = []
    for part in re.finditer(r"(https?://)|[A-Za-z]+|\d+|.", text):
        part_span = (span[0] + part.start(), span[0] + part.end())
        if part[1]:
            tokens.append(Token(part_span, "web", drop="address-scheme"))
        elif part[0].isdecimal():
            tokens.append(make_number_token(part_span, part[0], Kind.DIGITS))
        elif part[0].isalpha() or part[0] in _ADDRESS_MARKS:
            name = _ADDRESS_MARKS.get(part[0], part[0])
            tokens.append(Token(part_span, name, gloss=name.upper(), is_name=True))
        else:
            tokens += _scan_foreign_text(part[0], part_span)
    return tokens


def _scan_phone_number(text: str, span: Span) -> list[Token]:
    plus = make_tokens((span[0], span[0] + 1), "plus") if text[0] == "+" else []
    return [*plus, make_number_token(span, text, Kind.DIGITS)]


def _scan_digit_groups(text: str, span: Span, kind: Kind = Kind.NUMBER) -> list[Token]:
    parts = re.finditer(r"\d+", text)
    return [
        make_number_token((span[0] + part.start(), span[0] + part.end()), part[0], kind) for part in parts
    ]


def _scan_date(text: str, span: Span) -> list[Token]:
    """Return day, month and year tokens. The day is read first, as in India, unless that is no valid date."""
    day, month, year = _scan_digit_groups(text, span)
    if len(day.gloss) == 4:
        day, year = year, day
    if int(month.gloss) > 12:
        day, month = month, day
    if not 1 <= int(month.gloss) <= 12 or int(day.gloss) > 31:
        return _scan_digit_groups(text, span)
    return [day, Token(month.span, MONTHS[int(month.gloss) - 1].title(), is_name=True), year]


def _scan_time(text: str, span: Span) -> list[Token]:
    hour, minute = _scan_digit_groups(text, span)
    if minute.gloss == "0":
        return [make_number_token(span, hour.gloss)]
    return [
        hour,
        make_number_token(minute.span, text[-2:], Kind.DIGITS) if len(minute.gloss) == 1 else minute,
    ]


def _scan_time_or_ratio(match: re.Match[str]) -> list[Token]:
    """Return the tokens of text such as 1:10, choosing between a time and a ratio from its context."""
    text, span, sentence = match[0], match.span(), match.string
    is_clock_time = text[0] == "0" or text[-2] == "0" or "." in text or _AFTER_TIME.match(sentence, span[1])
    if is_clock_time:
        return _scan_time(text, span)
    left, right = _scan_digit_groups(text, span)
    as_time, as_ratio = bool(_BEFORE_TIME.search(sentence[: span[0]])), bool(_RATIO_CUE.search(sentence))
    is_ratio = int(left.gloss) > 24 or (as_ratio and not as_time)
    tokens = (
        [left, *make_tokens((left.span[1], right.span[0]), "to"), right]
        if is_ratio
        else _scan_time(text, span)
    )
    if left.gloss == "1" and as_time == as_ratio:
        tokens[0].doubt = f"“{text}” was read as a time, but it may be a ratio."
    return tokens


def _scan_height(text: str, span: Span) -> list[Token]:
    feet, inches = _scan_digit_groups(text, span)
    return [
        feet,
        *make_tokens((feet.span[1], inches.span[0]), "foot"),
        inches,
        *make_tokens((inches.span[1], span[1]), "inch"),
    ]


def _scan_year_range(text: str, span: Span) -> list[Token]:
    """Return the tokens of a year range: 2024-25 ends in 2025, but 2024-03 is not a range."""
    first, last = _scan_digit_groups(text, span)
    end = int(first.gloss) + (int(last.gloss) - int(first.gloss)) % 100
    if not 0 < end - int(first.gloss) <= 50:
        return [first, last]
    return [first, *make_tokens((first.span[1], last.span[0]), "to"), make_number_token(last.span, str(end))]


def _scan_fraction(text: str, span: Span) -> list[Token]:
    spelled = "".join(c if c.isdecimal() else " " + unicodedata.normalize("NFKC", c) for c in text)
    *integer_part, numerator, denominator = (int(part) for part in re.findall(r"\d+", spelled))
    if not integer_part and (numerator, denominator) in _FRACTIONS:
        return make_tokens(span, _FRACTIONS[numerator, denominator])
    if denominator in (2, 4):
        return [make_number_token(span, str(sum(integer_part) + Decimal(numerator) / denominator))]
    parts = [
        make_number_token(span, str(numerator)),
        *make_tokens(span, "over"),
        make_number_token(span, str(denominator)),
    ]
    return (
        [make_number_token(span, str(integer_part[0])), *make_tokens(span, "and"), *parts]
        if integer_part
        else parts
    )


def _scan_ordinal(text: str, span: Span) -> list[Token]:
    number = int(text[:-2])
    if number <= 100:
        return make_tokens(span, spell_ordinal(number))
    return [*make_tokens(span, "number"), make_number_token(span, str(number))]


def _scan_number(text: str, span: Span) -> list[Token]:
    return [make_number_token(span, text)]


def _scan_subscript(text: str, span: Span) -> list[Token]:
    return [make_number_token(span, unicodedata.normalize("NFKC", text))]


def _scan_initials(text: str, span: Span) -> list[Token]:
    return [Token(span, text.replace(".", ""))]


def _scan_word(text: str, span: Span) -> list[Token]:
    """Return the tokens of a word, splitting off "n't" and other clitics."""
    ascii_text = strip_diacritics(text.translate(_PLAIN_MARKS))
    if not ascii_text or not ascii_text.isascii():
        return _scan_foreign_text(text, span)
    start, end = span
    if negative := _NEGATIVE.fullmatch(ascii_text):
        verb = negative[1] or negative[2]
        cut = start + len(verb)
        return [Token((start, cut), _NEGATED.get(verb.lower(), verb)), Token((cut, end), "not")]
    stem, _, clitic = ascii_text.rpartition("'")
    if stem and clitic.lower() in _CLITICS and ascii_text.count("'") <= 2:
        cut = end - len(clitic) - 1
        full = _CLITICS[clitic.lower()]
        if full == "'s":
            full = "us" if stem.lower() == "let" else "is" if stem.lower() in _TAKE_IS else full
        return [*_scan_word(text[: cut - start], (start, cut)), Token((cut, end), full, is_clitic=True)]
    return _split_compound(text, span) or [Token(span, ascii_text.replace("'", ""))]


def _split_compound(text: str, span: Span) -> list[Token]:
    """Return the parts of a hyphenated number, range or negation. Return [] for others: SUGAR FREE would
    mislead.
    """
    pieces = list(re.finditer(r"[^-‐‑]+|.", text))
    tokens = [
        Token((span[0] + p.start(), span[0] + p.end()), strip_diacritics(p[0].translate(_PLAIN_MARKS)))
        for p in pieces
    ]
    words = [token.word for token in tokens[::2]]
    if len(words) == 1 or "-".join(words) in ORDINALS:
        return []
    if len(words) == 2 and all(word in _SHORT_DAYS for word in words):
        for token in tokens[::2]:
            token.text = _SHORT_DAYS[token.word].title()
        return tokens
    is_range = all(NUMBER_WORDS.get(word, 20) < 20 or word in WEEKDAYS or word in MONTHS for word in words)
    if is_range:
        return tokens
    return tokens[::2] if words[0] in NUMBER_WORDS or words[0] in NEGATORS else []


def _scan_foreign_text(text: str, span: Span) -> list[Token]:
    return [Token(span, "something", gloss=text.upper(), kind=Kind.FOREIGN)]


def _scan_symbol(text: str, span: Span) -> list[Token]:
    return [Token(span, text.translate(_PLAIN_MARKS), drop="column-rule" if text == "|" else "")]


_LATIN = f"[{LETTERS}]"
_SCRIPT = rf"(?:(?![{LETTERS}µμº])[^\W\d_]|[\u0900-\u0963\u0970-\u0dff])"
_PATTERNS: list[tuple[str, Callable[[str, Span], list[Token]]]] = [
    (
        r"(?:https?://|www\.)[!-~]*[A-Za-z0-9]"
        r"|(?:[A-Za-z0-9][A-Za-z0-9._-]{0,63}@)?(?:[a-z0-9-]{2,63}\.){1,4}(?:com|org|net|gov|edu|in|uk)\b",
        _scan_address,
    ),
    (r"(?:\d{1,2}[/.-]\d{1,2}[/.-](?:19|20)\d\d|\d{1,2}/\d{1,2}/\d\d|\d{4}-\d\d-\d\d)(?!\d)", _scan_date),
    (
        r"(?:\+\d{1,3}(?:[ -]?\d){8,11}|(?:1[ -]?8[06]0|0\d{2,4})(?:[ -]\d{2,8}){2,3}|0\d{2,4}[ -]\d{6,8}"
        r"|(?:1-)?\d{3}-\d{3}-\d{4}|\d{4} \d{4} \d{4}"
        r"|(?!\d\d000)[6-9]\d{4}[ -]\d{5}|(?!\d{5}0{5})\d{10,})(?!\d)",
        _scan_phone_number,
    ),
    (r"(?:19|20)\d\d[-–]\d\d(?![\d,.%-]\d|\d)", _scan_year_range),
    (r"[1-7]['’′] ?(?:1[01]|\d)[\"”″]", _scan_height),
    (r"\d{1,2}(?::[0-5]\d(?!\d)|\.[0-5]\d(?= ?(?i:[ap]\.?m)\b))", _scan_time),
    (r"(?:\d{1,3} ?)?[¼-¾⅐-⅞]|(?:\d{1,2} )?(?:1[/⁄][234]|2[/⁄]3|3[/⁄]4)(?![\d/]|\.\d)", _scan_fraction),
    (r"\d{1,9}(?i:st|nd|rd|th)\b", _scan_ordinal),
    (r"\d{1,3}(?:\.\d{1,3}){2,}", _scan_digit_groups),
    (r"(?:\d{1,3}(?:,\d{2,3}){0,6},\d{3}(?!\d)|\d+)(?:\.\d+)?|(?<![\w.])\.\d+", _scan_number),
    (r"[₀-₉]+", _scan_subscript),
    (r"(?:[A-Za-z]\.){1,6}[A-Za-z]\b\.?", _scan_initials),
    (rf"{_LATIN}+(?:['’ʼ´‘\-‐‑]{_LATIN}+)*", _scan_word),
    (r"[µμ][gl]\b|[<>]=|\+/-|/-|->|--+|\.{2,}|[²³º]", _scan_symbol),
    (rf"{_SCRIPT}(?:{_SCRIPT}|[\u0591-\u065f\u0e31-\u0e4e\u200c\u200d])*", _scan_foreign_text),
    (r"\S[\ufe0f\U0001f3fb-\U0001f3ff]*(?:\u200d\S\ufe0f?)*", _scan_symbol),
]
_TOKEN = re.compile("|".join(f"({pattern})" for pattern, _ in _PATTERNS))


def scan_sentence(sentence: str) -> list[Token]:
    """Return the tokens of `sentence`, with contractions, dates, times and fractions expanded."""
    tokens = []
    marker = LIST_NUMBER.match(sentence)
    if marker:
        tokens.append(Token((0, len(marker[0].rstrip())), marker[0].strip("(). "), drop="list-marker"))
    for match in _TOKEN.finditer(sentence, marker.end() if marker else 0):
        _, scanner = _PATTERNS[(match.lastindex or 0) - 1]
        tokens += _scan_time_or_ratio(match) if scanner is _scan_time else scanner(match[0], match.span())
    return tokens
