"""Identify words that may have a sense other than the one in the dictionary."""

from collections.abc import Collection, Sequence

from sanketvaani.engine.language.lexical.word_classes import FUNCTION_WORDS, make_word_set
from sanketvaani.engine.selection.lexicon import Sense

# Everyday words whose senses are unrelated, so that each has a sign of its own.
HOMONYMS = make_word_set(
    """ADDRESS APPENDIX APPLY ARM BAND BANK BAR BARK BAT BATTERY BEAM BEAR BILL BLOCK BOARD BOIL BOLT BOOT BOW
    BREAK BUG BULB CALF CAPITAL CASE CAST CELL CHARGE CHEST CHIP CLIP CLOSE CLUB COACH COLD COLON CONDUCTOR
    CONTENT CONTRACT CORN COUNTER COURSE COURT CRANE CREAM CRICKET CROSS CULTURE CURRENT CYCLE DATE DELIVERY
    DISCHARGE DRAW DRESSING DRILL DROP DRUM EXPRESS FAIR FALL FAN FAST FIGURE FILE FINE FIRM FIT FLAT FLUSH
    FLY FOOT FORM FREE GRAVE GROUND GUM HARD HOST HOT INTEREST IRON JAM JOINT KEY KIND LABOUR LAP LEAD LEAVE
    LEFT LETTER LIE LIFT LIGHT LIME LOG MARCH MARK MASS MATCH MEAN MINE MISS MOBILE MOLE MOTION MOULD MOUSE
    NAIL NET NOVEL NUT OBJECT OPERATION ORANGE ORGAN PALM PARK PASS PATCH PATIENT PERIOD PILE PITCH PLAIN
    PLANE PLANT PLOT POLE POOR POST POUND PRESENT PRESS PULSE PUPIL RACE RASH RIGHT RING ROCK ROOT ROSE ROW
    RULER SAVE SAW SCALE SCREEN SEAL SECOND SENTENCE SHEET SHOT SIGN SINK SLIP SOLE SOLUTION SOUND SPELL SPOT
    SPRING SQUASH STABLE STAFF STAGE STAMP STATE STICK STOCK STOOL STORE STRAIN STRIKE STROKE SUBJECT SUIT
    SWEET TANK TAP TEAR TEMPLE TENDER TENSE TERM TICK TIE TIP TISSUE TOAST TRAIN TRIAL TRIP TRUNK TYPE VESSEL
    VOLUME WATCH WAVE WELL YARD"""
)


def is_ambiguous_word(forms: Collection[str], gloss: str, label: str) -> bool:
    """Return whether a word with `forms` is known to have senses besides the one with `gloss` and `label`."""
    # A label says that the gloss has other senses, but that of I (pronoun) only marks a non-letter.
    labelled = bool(label) and gloss in forms and gloss.lower() not in FUNCTION_WORDS
    return labelled or not HOMONYMS.isdisjoint(forms)


def filter_candidates(key: str, senses: Sequence[Sense]) -> Sequence[Sense]:
    """Return those of `senses` that may sign `key`: its own gloss's, or else those that list it as a word.

    If `key` is ambiguous they all count, as its own gloss may have another meaning than the listed one.
    """
    own = [sense for sense in senses if sense.gloss == key]
    is_ambiguous = len(key) > 1 and any(is_ambiguous_word([key], key, sense.label) for sense in own)
    return own if own and not is_ambiguous else senses
