"""Words that a plainer wording may exchange, and words that it may not."""

from sanketvaani.engine.language.lexical.word_classes import MONTHS, WEEKDAYS


def _parse_synonyms(groups: str) -> dict[str, str]:
    """Map each word of the comma-separated `groups` to the first word of its group."""
    return {word: group.split()[0] for group in groups.split(",") for word in group.split()}


# Phrases are replaced before anything else is read, the longest first.
PHRASES = {
    tuple(phrase.split()): replacement.split()
    for replacement, phrases in {
        "at-most": "at most,up to,no more than,not more than,a maximum of,maximum of,no longer than",
        "at-least": "at least,no less than,not less than,no fewer than,a minimum of,minimum of",
        "or-more": "or more,or over,or above,or older,or higher,or longer,and over,and above,and older",
        "or-less": "or less,or fewer,or under,or below,or younger,or lower,and under,and below,and younger",
        "if": "in case of,in case,in the event of,in the event that,as long as,provided that",
        "before": "prior to,ahead of",
        "immediately": "at once,right away,straight away,right now,without delay,as soon as possible",
        "when": "as soon as",
        "except": "apart from,other than",
        "avoid": "keep away from,stay away from,refrain from,abstain from,give up",
        "without": "free from,free of,instead of,rather than",
        "away": "out of reach of,out of the reach of,out of the sight and reach of",
        "less": "cut down on,cut down",
        "unnecessary": "not have to,not need to,need not,no need,not necessary,not required,not needed",
        "must": "have to,has to,need to,needs to",
        "not can": "unable to,not able to",
        "can": "able to",
        "nobody": "no one",
        "and": "as well as,not only,but also",
        "whether": "whether or not",
        "care": "look after,looking after,looks after",
        "these": "the following",
        "everywhere": "all over",
        "every 2 days": "every other day,on alternate days,alternate days",
        "2 weeks": "a fortnight",
        "12": "a dozen",
        "every day": "daily",
        "every night": "nightly",
        "every week": "weekly",
        "every month": "monthly",
        "every year": "yearly,annually",
        "2 times": "twice",
        "3 times": "thrice",
    }.items()
    for phrase in phrases.split(",")
}

SYNONYMS = _parse_synonyms(
    """tablet pill, child kid, baby infant newborn, person people individual patient, doctor physician gp,
    medicine medication drug, meal food eat, drink fluid liquid beverage, injection shot jab,
    student pupil learner, adult grown-up, woman female lady, man male, give administer, stop discontinue
    cease quit, start begin commence, close shut, vaccine vaccination immunisation immunization,
    painkiller analgesic, paracetamol acetaminophen, adrenaline epinephrine, tb tuberculosis,
    millilitre milliliter, litre liter, metre meter, centimetre centimeter, millimetre millimeter,
    kilometre kilometer, kilogram kilo, teaspoon teaspoonful, tablespoon tablespoonful, spoon spoonful,
    celsius centigrade, until till, must should ought shall, can may might could, big large, night bedtime,
    immediately urgently promptly, sick ill unwell, dangerous harmful, mouth oral orally,
    more increase raise extra greater higher additional, less fewer reduce decrease lower,
    worse worsen, better improve, often frequently, sometimes occasionally, rarely seldom"""
)

# The key is read as "not" and its value, where the other text has that value.
COMPLEMENTS = {"dangerous": "safe", "dirty": "clean", "raw": "cook", "sick": "well", "forget": "remember"}

# Each of these may be neither lost nor added. Two of one group may not swap their contexts.
CRITICAL_GROUPS = [
    frozenset(group.split())
    for group in (
        "morning afternoon evening night noon midnight",
        "today tomorrow yesterday",
        " ".join(WEEKDAYS),
        " ".join(set(MONTHS) - {"may"}),
        "more less",
        "until except only unnecessary minus double",
    )
]
# A text that has the key need not have the word itself.
IMPLIED = {
    "a.m.": {"morning"},
    "p.m.": {"afternoon", "evening", "night"},
    "tonight": {"today", "night"},
    "just": {"only"},
    "alone": {"only"},
    "plenty": {"more"},
    "exceed": {"more"},
    "limit": {"less"},
}
# Each of these may be left out, but not replaced by another of its group.
_CONTRASTS = """hot warm cold, left right, open close, start stop, high low, inside outside,
    empty full, wet dry, better worse, big small, long short, fast slow, early late,
    older younger, earlier later, upper less, up down, tight loose, thick thin,
    positive negative, mild severe, must can, always often sometimes rarely, all some,
    most least, maximum minimum, first second third fourth fifth last, next previous,
    baby child adult, man woman, boy girl, mother father, celsius fahrenheit, a.m. p.m.,
    a.m. afternoon evening night, p.m. morning, breakfast lunch dinner,
    minute hour day week month year, swallow chew spit inject inhale,
    mouth eye ear nose skin, tablet capsule syrup injection cream,
    milligram microgram gram kilogram, teaspoon tablespoon,
    red yellow green blue white black pink, sit stand lie, add remove,
    water milk juice alcohol, sugar salt, immediately later tomorrow,
    away near within"""
CONTRAST_GROUPS = [frozenset(group.split()) for group in _CONTRASTS.split(",")]
