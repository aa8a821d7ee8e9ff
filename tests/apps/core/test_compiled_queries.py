from django.db import connection

from apps.core.compiled_queries import CompiledQuery, equals_any
from apps.dictionary.models import Region


def test_a_compiled_query_is_prepared_once_and_binds_each_calls_values(db):
    query = CompiledQuery(lambda: Region.objects.filter(equals_any("name", "names")).values_list("name"))
    names = [f"'; -- %s {index}" for index in range(8)]
    Region.objects.bulk_create(Region(name=name) for name in names)

    assert [query(names=[name]) for name in names] == [[(name,)] for name in names]

    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT generic_plans + custom_plans FROM pg_prepared_statements WHERE statement LIKE %s",
            ['%FROM "dictionary_region"%'],
        )
        assert cursor.fetchall() == [(len(names),)]
    assert query(names=[]) == []
