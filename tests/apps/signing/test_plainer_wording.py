"""Problems that a plainer wording adds to a stored plan."""

from apps.dictionary.lexicon import Dictionary
from apps.signing.planning import Wording, extract_edit, plan_wordings
from apps.signing.sentence_videos import render_videos


def _make_video(wording):
    dictionary = Dictionary()
    (plan,) = plan_wordings([wording], dictionary, None, None)
    return render_videos([(wording, plan)], dictionary)[0]


def test_a_changed_wording_blocks_its_video_and_a_faithful_one_keeps_its_digest(add_signs):
    add_signs("Asha", "DRINK", "WATER")
    plain = _make_video(Wording("Drink water."))
    assert _make_video(Wording("Drink water.", original="Consume water.")) == plain
    changed = _make_video(Wording("Drink water.", original="Do not drink water."))
    corrected = _make_video(
        Wording("Drink water.", edit=extract_edit(changed), original="Do not drink water.")
    )
    expected = [("meaning", "The wording drops the negation of “drink water”.")]
    for video in (changed, corrected):
        assert [
            (problem.code, problem.message) for problem in video.stored_plan.blocking_problems
        ] == expected
    assert plain.stored_plan.blocking_problems == []
