"""Rule-based English inflection and spelling variants, for use without a parse."""

import re

from sanketvaani.engine.language.lexical.word_classes import make_word_set

_IRREGULAR = """be:am,is,are,was,were,been have:has,had do:did,done go:went,gone bear:bore,borne beat:beaten
become:became begin:began,begun bend:bent bind:bound bite:bit,bitten bleed:bled blow:blew,blown
break:broke,broken breed:bred bring:brought build:built burn:burnt buy:bought catch:caught
choose:chose,chosen come:came creep:crept deal:dealt die:dying dig:dug draw:drew,drawn dream:dreamt
drink:drank,drunk drive:drove,driven eat:ate,eaten fall:fell,fallen feed:fed feel:felt fight:fought
find:found flee:fled fly:flew,flown forbid:forbade,forbidden forget:forgot,forgotten
forgive:forgave,forgiven freeze:froze,frozen get:got,gotten give:gave,given grind:ground grow:grew,grown
hang:hung hear:heard hide:hid,hidden hold:held keep:kept know:knew,known lay:laid lead:led learn:learnt
leave:left lend:lent lie:lain,lying light:lit lose:lost make:made mean:meant meet:met pay:paid
ride:rode,ridden ring:rang,rung rise:rose,risen run:ran say:said see:saw,seen seek:sought sell:sold
send:sent shake:shook,shaken shine:shone shoot:shot show:shown sing:sang,sung sink:sank,sunk sit:sat
sleep:slept smell:smelt speak:spoke,spoken spell:spelt spend:spent spill:spilt spin:spun spit:spat
stand:stood steal:stole,stolen stick:stuck sting:stung strike:struck sweep:swept swell:swollen
swim:swam,swum take:took,taken teach:taught tear:tore,torn tell:told think:thought throw:threw,thrown
tie:tying undergo:underwent,undergone understand:understood wake:woke,woken wear:wore,worn
weave:wove,woven weep:wept win:won write:wrote,written child:children foot:feet goose:geese louse:lice
man:men mouse:mice tooth:teeth woman:women install:installed,installing lens:lenses virus:viruses"""
BASES = {
    form: base
    for base, forms in (entry.split(":") for entry in _IRREGULAR.split())
    for form in forms.split(",")
}
_ENDINGS = [
    *(("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"), ("men", "man")),
    *(("ed", ""), ("ed", "e"), ("ied", "y"), ("ing", ""), ("ing", "e")),
]
# They are listed, as an ending alone would make "teacher" a comparative.
_GRADABLE_ADJECTIVES = make_word_set(
    """big bright busy cheap clean clear close cold cool dark deep dirty dry early easy fast fat few great
    happy hard healthy heavy high hot large late light long loud low mild narrow near new old pale poor quick
    quiet rich safe short sick simple slow small soft soon strong sweet tall thick thin tight warm weak
    wet wide young"""
)
# British, then American. The stems are listed where a bare ending would pair FOUR with FOR.
_SPELLINGS = [
    (
        r"(.*(?:COL|FAV|FLAV|HON|HUM|LAB|NEIGHB|BEHAVI|TUM|OD|VAP|HARB|RUM|ARM))",
        "OUR",
        "OR",
        r"(|S|ITE|FUL|HOOD|ED)",
    ),
    (r"(.*(?:MET|LIT|CENT|THEAT|FIB))", "RE", "ER", r"(S?)"),
    (r"(.{3,}[ILMNRTG][IY])", "S", "Z", r"(E|ED|ER|ING|ATION)"),
    (r"(ANAL[Y]|PARAL[Y])", "S", "Z", r"(E|ED)"),
    (r"(DEFEN|OFFEN|LICEN)", "C", "S", r"(ES?)"),
    (r"(AN|LEUK|H|P|F|ORTHOP|GYN)", "AE", "E", r"(MI[AC]|MO[GRP].+|DI[AC].*|CES|STHE.+|COLOG.+)"),
    (r"(DIARRH|F|)", "OE", "E", r"(A|TUS|DEMA|SOPHAGUS|STROGEN)"),
    (r"(PROGRA)", "MME", "M", r"(S?)"),
    (r"(GR)", "E", "A", r"(Y)"),
]


def get_stems(word: str) -> set[str]:
    """Return `word` and every stem that it could be an inflection of, in lower case. Not all are real
    words.
    """
    word = word.lower()
    candidates = {word, BASES.get(word, word)}
    for ending, replacement in _ENDINGS:
        stem = word.removesuffix(ending)
        if stem != word and len(stem + replacement) >= 2:
            candidates.add(stem + replacement)
            if len(stem) > 2 and stem[-1] == stem[-2] and ending in ("ed", "ing"):
                candidates.add(stem[:-1])
    return candidates


def split_degree(word: str) -> tuple[str, str] | None:
    """Return the base and degree of a comparative or superlative ("big" and "more" for "bigger"), or None."""
    for ending, degree in (("er", "more"), ("est", "most")):
        # The stem is found as for a past tense: "bigger" as "begged".
        if word.endswith(ending) and (
            bases := get_stems(word.removesuffix(ending) + "ed") & _GRADABLE_ADJECTIVES
        ):
            return min(bases), degree
    return None


def get_spelling_variants(gloss: str) -> list[str]:
    """Return the British or American variants of `gloss`: COLOR for COLOUR, and COLOUR for COLOR."""
    return [
        match[1] + other + match[2] for pattern, other in _RESPELLINGS if (match := pattern.fullmatch(gloss))
    ]


_RESPELLINGS = [
    (re.compile(stem + one + ending), other)
    for stem, british, american, ending in _SPELLINGS
    for one, other in ((british, american), (american, british))
]
