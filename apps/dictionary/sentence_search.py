"""Full-text search of recorded sentences."""

import re
from functools import reduce
from operator import or_

from django.contrib.postgres.search import Lexeme, SearchQuery, SearchRank
from django.db import connection
from django.db.models import QuerySet
from django.db.models.functions import Length

from apps.dictionary.lexicon import Dictionary
from apps.dictionary.models import Sentence
from apps.dictionary.models.recordings import CONTRACTED_NOT_PATTERN, SEARCH_VECTOR

MAX_QUERY_LENGTH = 500
_MAX_STEMS = 80
# Replaces Postgres's stop words, which include NOT, BEFORE, AFTER, WHERE and MY.
_STOP_WORDS = {"a", "an", "the", "am", "is", "are", "be", "do", "does", "of", "to"}


def find_similar_sentences(text: str) -> QuerySet[Sentence]:
    """Return the usable sentences that share words with `text`: best match first, then shortest."""
    if not (stems := _extract_stems(text)):
        return Sentence.objects.none()
    query = SearchQuery(reduce(or_, map(Lexeme, stems)), config="simple")
    matching = Sentence.objects.alias(words=SEARCH_VECTOR).filter(
        words=query,
        dropped=False,
        recording__signer__withdrawn_at=None,
        recording__signer__is_practice=Dictionary().practice,
    )
    ranked = matching.order_by(SearchRank(SEARCH_VECTOR, query).desc(), Length("text"), "id")
    return ranked.select_related("recording__signer").defer("recording__track", "recording__script")


def _extract_stems(text: str) -> list[str]:
    """Return the stems of the words in `text`. A word that the stemmer would drop is kept unchanged."""
    text = re.sub(CONTRACTED_NOT_PATTERN, " not", text[:MAX_QUERY_LENGTH].replace("\0", "").lower())
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT DISTINCT coalesce((ts_lexize('english_stem', word))[1], word) "
            "FROM unnest(tsvector_to_array(to_tsvector('simple', %s))) AS word",
            [text],
        )
        stems = {stem for (stem,) in cursor}
    return sorted(stems - _STOP_WORDS or stems)[:_MAX_STEMS]
