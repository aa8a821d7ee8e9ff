"""Closed classes of English words, in lower case."""


def make_word_set(words: str) -> frozenset[str]:
    """Return the set of the whitespace-separated `words`."""
    return frozenset(words.split())


ARTICLES = make_word_set("a an the")
BE = make_word_set("be am is are was were been being")
DO = make_word_set("do does did")
HAVE = make_word_set("have has had having")
MODALS = make_word_set("can could may might must should would shall ought")
AUXILIARIES = BE | DO | HAVE | MODALS | {"will"}

PREDICATE_NEGATORS = make_word_set("not never")
NEGATORS = PREDICATE_NEGATORS | make_word_set("no none nothing nobody nowhere neither nor without")
CONDITIONS = make_word_set("if unless until till except whether otherwise")
# NOT stays in front of these: "not always safe" is not "always not safe".
NEGATED_IN_PLACE = make_word_set("always only just all every everyone everything necessarily more less both")

COORDINATORS = make_word_set("and or but nor")
SUBORDINATORS = make_word_set("if unless because although though while whereas whether when whenever")
QUESTION_WORDS = make_word_set("what where when why who whom whose which how")
SUBJECTS = make_word_set("i you he she it we they")
POSSESSIVES = make_word_set("my your his her its our their")
DETERMINERS = ARTICLES | POSSESSIVES | make_word_set("this that these those any some each every all")
PRONOUNS = SUBJECTS | make_word_set("me him her us them yourself anyone someone anything something")
PARTICLES = make_word_set("up down out off away back on in over around through")
PREPOSITIONS = make_word_set(
    """about above across after against among around as at before behind below between by during for from in
    inside into near of on onto outside over per since than through till to towards under until with within
    without"""
)
FUNCTION_WORDS = (
    (AUXILIARIES | NEGATORS | CONDITIONS | COORDINATORS | SUBORDINATORS | QUESTION_WORDS)
    | (DETERMINERS | PRONOUNS | PARTICLES | PREPOSITIONS)
    | make_word_set("there then so please")
)

MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
WEEKDAYS = make_word_set("monday tuesday wednesday thursday friday saturday sunday")
DURATIONS = make_word_set("second minute hour day week fortnight month year")

# Nouns that a letter or a Roman numeral may label: vitamin A, class IX.
LABELLED = make_word_set(
    """vitamin vitamins hepatitis influenza group type grade class standard std section option plan letter
    part stage phase chapter block ward form schedule unit figure table"""
)

# One person can do these to another, so only the order of the signs says who did.
REVERSIBLE = make_word_set(
    """abuse advise ask attack beat bite bully give help hit hurt kill offer pay punish scratch show sting
    teach tell threaten touch"""
)

# Verbs that open instructions, and that the parser often takes for nouns there.
INSTRUCTIONS = make_word_set(
    """add answer apply ask avoid bathe bend boil book break breathe bring brush burn call change check
    chew choose circle clean click close colour complete contact cook copy cough count cover crush cut
    dial discuss draw dress drink drive dry eat exercise feed fill find finish fold follow freeze gargle
    get give go heat help hit hold iron keep label lean learn leave lick lift light list listen look make
    mark match measure mix name note open phone pick pinch place play pour practise press protect pull
    push put read record remove repeat report rest return rinse rub scratch see shake share show sign sip
    sit sleep smoke sneeze soak speak spit spray squeeze stand start stay stir stop store study swallow
    swim switch take talk tell test text throw tick touch treat try turn use visit wait walk wash watch
    water wear wipe wrap write"""
)
