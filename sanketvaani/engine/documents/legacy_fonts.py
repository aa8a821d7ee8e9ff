"""Legacy Hindi fonts, which draw Devanagari but store Latin letters: "भारत" is stored as "Hkkjr"."""

import re

_FONT_NAME = re.compile(
    r"kruti|^k0\d\d|devlys|chanakya|walkman|shusha|^susha|shivaji\d|shreedev|shreelipi|^dv[bw]{0,2}tt"
    r"|^dv[bw]{0,2}(yogesh|surekh|ganesh|natraj)|apsdv|akrutidev|^agra(thin|bold|regular|$)|^amanregular"
    r"|^ajaynormal|^kundli|^naidunia|^webdunia|^bhaskar|^jagran|^amarujala|^4c(gandhi|hindi)|^xdvng"
    r"|^richa(?!rd)|^yuvraj|^preeti|^kantipur|^sanskrit(98|99)|^millenniumvarun"
)
# The commonest Hindi words (of, is, in, and, to, from...) as Kruti Dev, Chanakya and Shusha store them.
_COMMON_WORD_GROUPS = (
    "ds dh dk dks gS gSa esa vkSj ls ij fd Hkh ugha fy, fy;s ,d ;g ;k rks gks gh us dj djsa djus tks Fkk "
    "rFkk ,oa fd;k tkrk ldrk gksrk gSA gSaA osQ dhft, cPps cPpksa nsa ckn fnu vki vius bl",
    "·Ô¤ ·¤è ·¤æ ·¤ô ·¤æð ·ð¤ ãñ ãñ´ ×ð´ ¥õÚU ¥æñÚU âð ÂÚU Öè Ùãè´ çÜ° ãñÐ ç·¤",
    "kao maoM hO hOM AaOr sao BaI nahIM ilae kI",
)
_COMMON_WORDS = frozenset(word for group in _COMMON_WORD_GROUPS for word in group.split())


def is_legacy_hindi_font(name: str) -> bool:
    """Return whether `name`, with or without a PDF subset prefix ("ABCDEF+"), is a legacy Hindi font."""
    compact_name = re.sub(r"[^a-z0-9]", "", name.rpartition("+")[2].lower())
    return "unicode" not in compact_name and bool(_FONT_NAME.search(compact_name))


def is_legacy_hindi_text(text: str) -> bool:
    """Return whether `text` is Hindi in a legacy encoding, judging by its share of common Hindi words."""
    words = text.split()
    matches = [word for word in words if word.rstrip("]") in _COMMON_WORDS]
    return len(set(matches)) >= 3 and len(matches) >= 0.1 * len(words)
