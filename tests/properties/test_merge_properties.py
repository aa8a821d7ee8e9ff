"""Properties of the three-way merge of page bodies."""

from hypothesis import example, given
from hypothesis import strategies as st

from sanketvaani.engine.documents.body import clean_body
from sanketvaani.engine.documents.merging import Merger
from tests.support.page_bodies import TABLE, parse_body

BLOCKS = ["## Zinc", "### Iron", "Give 5 ml.", "Give 7 ml.", "Do not:", "- a\n  - b", "- c", "3. d", TABLE]
BODIES = st.lists(st.sampled_from(BLOCKS), max_size=7).map(lambda blocks: parse_body("\n\n".join(blocks)))


@given(BODIES, BODIES)
def test_a_merge_with_no_edit_or_with_the_same_edit_gives_the_edit(base, edited):
    for theirs, mine in [(base, edited), (edited, base), (edited, edited)]:
        merger = Merger()
        assert (merger.merge_bodies(base, theirs, mine), merger.conflicts) == (edited, [])


@given(BODIES, BODIES, BODIES)
@example(*map(parse_body, ["### Iron", "## Zinc", "## Zinc\n\n### Iron\n\n### Iron"]))
def test_a_merge_is_a_valid_body_and_conflicts_for_both_editors_or_neither(base, first, second):
    forward, backward = Merger(), Merger()
    clean_body(forward.merge_bodies(base, first, second))
    clean_body(backward.merge_bodies(base, second, first))
    assert bool(forward.conflicts) == bool(backward.conflicts)
