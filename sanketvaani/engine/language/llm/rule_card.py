"""The rule card that a site has until its interpreters write their own."""

from sanketvaani.engine.language.rules.grammar_options import Grammar


def build_default_card(grammar: Grammar) -> str:
    """Return the glossing rules for the model's prompt, following the options in `grammar`."""
    condition = "comes first" if grammar.condition_place == "first" else "stays where the English has it"
    rules = [
        "Work clause by clause. Never move a word into another clause.",
        "Time comes first. Then subject, object and verb, with the verb last.",
        "An adjective or a count follows its noun: WATER CLEAN, TABLET 2.",
        "NOT follows the verb that it negates: SWIM NOT.",
        f"A modal (CAN, MUST, SHOULD) comes {grammar.modal_place} its verb.",
        f"A clause with IF {condition}.",
        "A question word ends its clause. A yes/no question ends in QUESTION.",
        "Drop a, an, the, forms of be, tense auxiliaries and plural endings.",
        "With no time word, start with PAST for was, were or had, and with FUTURE for will be or will have.",
        "Keep every other word, in its dictionary form. Add none, and use no synonyms.",
        "Keep IF, OR, BEFORE, AFTER and UNTIL with the words that they are about.",
        "Write a number in digits beside its unit, and the unit in full: 5 MILLIGRAM. A range is 3 TO 5.",
    ]
    return "\n".join(f"- {rule}" for rule in rules)
