"""The tokenization pipeline. It needs no parser."""

from sanketvaani.engine.language.tokenization.capitals import resolve_capitals
from sanketvaani.engine.language.tokenization.decades import expand_decades
from sanketvaani.engine.language.tokenization.idiom_rewriting import rewrite_idioms
from sanketvaani.engine.language.tokenization.numerals import join_numbers
from sanketvaani.engine.language.tokenization.quantities import expand_quantities
from sanketvaani.engine.language.tokenization.scanner import scan_sentence
from sanketvaani.engine.language.tokenization.symbols import expand_symbols
from sanketvaani.engine.language.tokens import Token


def tokenize_sentence(sentence: str) -> list[Token]:
    """Return the tokens of `sentence`, with numbers, units, symbols, capitals and idioms normalised."""
    tokens = expand_symbols(expand_quantities(expand_decades(join_numbers(scan_sentence(sentence)))))
    resolve_capitals(tokens)
    rewrite_idioms(tokens)
    return tokens
