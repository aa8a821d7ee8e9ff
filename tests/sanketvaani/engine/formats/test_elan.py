import pytest

from sanketvaani.engine.formats.elan import read_elan
from sanketvaani.engine.formats.tier_marks import build_annotation
from sanketvaani.engine.formats.tier_roles import guess_uses
from sanketvaani.errors import InputError


def make_aligned_annotation(name, first, last, text, more=""):
    return (
        f'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="{name}" TIME_SLOT_REF1="t{first}" '
        f'TIME_SLOT_REF2="t{last}" {more}><ANNOTATION_VALUE>{text}</ANNOTATION_VALUE>'
        "</ALIGNABLE_ANNOTATION></ANNOTATION>"
    )


def make_reference_annotation(name, parent, text, more=""):
    return (
        f'<ANNOTATION><REF_ANNOTATION ANNOTATION_ID="{name}" ANNOTATION_REF="{parent}" {more}>'
        f"<ANNOTATION_VALUE>{text}</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION>"
    )


@pytest.fixture
def read(tmp_path):
    def read(times, tiers, media="", rest="", before=""):
        slots = "".join(
            f'<TIME_SLOT TIME_SLOT_ID="t{n}" ' + ("/>" if time is None else f'TIME_VALUE="{time}"/>')
            for n, time in enumerate(times)
        )
        body = "".join(
            f'<TIER TIER_ID="{name}" PARTICIPANT="{name.partition("@")[2]}">{"".join(rows)}</TIER>'
            for name, rows in tiers.items()
        )
        (tmp_path / "a.eaf").write_text(
            f'{before}<ANNOTATION_DOCUMENT><HEADER><MEDIA_DESCRIPTOR MEDIA_URL="file:///C:/my%20talk.mp4" '
            f"{media}/></HEADER><TIME_ORDER>{slots}</TIME_ORDER>{body}{rest}</ANNOTATION_DOCUMENT>"
        )
        file = read_elan(tmp_path / "a.eaf")
        return build_annotation(file.videos[0], guess_uses(file.merge_tiers()))

    return read


def list_signs(annotation):
    return [(mark.start, mark.end, mark.gloss) for mark in annotation.marks]


def test_two_hands_make_one_mark_and_another_signers_tiers_are_left(read):
    result = read(
        [1000, 1040, 1500, 1560, 2000, 2400, 3000],
        {
            "RH-IDgloss@A": [
                make_aligned_annotation("a", 0, 2, "house"),
                make_aligned_annotation("b", 4, 5, "YOU *P"),
            ],
            "LH-IDgloss@A": [
                make_aligned_annotation("c", 1, 3, "HOUSE"),
                make_aligned_annotation("d", 4, 6, "cold (Illness)"),
            ],
            "RH-IDgloss@B": [make_aligned_annotation("e", 0, 2, "YES")],
            "Free Translation": [make_aligned_annotation("f", 0, 6, "Your house is cold.")],
        },
        'TIME_ORIGIN="10000"',
    )
    assert result.video == "my talk.mp4"
    assert list_signs(result) == [(11, 11.56, "HOUSE"), (12, 12.4, "YOU"), (12, 13, "COLD")]
    assert [(mark.type, mark.sense) for mark in result.marks] == [("", ""), ("*P", ""), ("", "illness")]
    assert [(s.start, s.end, s.text) for s in result.sentences] == [(11, 13, "Your house is cold.")]


def test_unaligned_slots_are_interpolated_and_untimed_ones_reported(read):
    rows = [
        make_aligned_annotation("a", 0, 1, "I"),
        make_aligned_annotation("b", 1, 3, "GO"),
        make_aligned_annotation("c", 3, 4, "HOME"),
        make_aligned_annotation("d", 5, 6, "LOST"),
    ]
    result = read([0, None, 100, None, 3000, None, None], {"gloss": rows})
    assert list_signs(result) == [(0, 1, "I"), (1, 2, "GO"), (2, 3, "HOME")]
    assert result.faults == ["“LOST” on the tier gloss has no time."]
    assert "estimates" in result.notes[0]


def test_references_chain_and_a_loop_of_them_ends(read):
    result = read(
        [1000, 3000],
        {
            "gloss": [
                make_reference_annotation("g1", "w1", "GO"),
                make_reference_annotation("g2", "w2", "HOME"),
                make_reference_annotation("g3", "g3", "X"),
            ],
            "parts": [
                make_reference_annotation("w2", "s", "b", 'PREVIOUS_ANNOTATION="w1"'),
                make_reference_annotation("w1", "s", "a"),
            ],
            "utterance": [make_aligned_annotation("s", 0, 1, "Go home.")],
        },
    )
    assert list_signs(result) == [(1, 2, "GO"), (2, 3, "HOME")]
    assert len(result.faults) == 1
    assert result.sentences[0].text == "Go home."


def test_vocabularies_give_values_and_a_linked_one_is_found_only_beside_the_file(read, tmp_path):
    entry = '<CV_ENTRY_ML CVE_ID="{}"><CVE_VALUE LANG_REF="eng">{}</CVE_VALUE></CV_ENTRY_ML>'.format
    rest = f"<CONTROLLED_VOCABULARY>{entry('in', 'WATER')}</CONTROLLED_VOCABULARY>"
    rest += f'<EXTERNAL_REF TYPE="ecv" VALUE="file://{tmp_path}/far/signs.ecv"/>'
    tiers = {
        "gloss": [
            make_aligned_annotation("a", 0, 1, "", 'CVE_REF="in"'),
            make_aligned_annotation("b", 1, 2, "OLD", 'CVE_REF="out"'),
        ]
    }
    (linked := tmp_path / "far/signs.ecv").parent.mkdir()
    linked.write_text(f"<CV_RESOURCE>{entry('out', 'NEW')}</CV_RESOURCE>")
    assert [mark.gloss for mark in read([0, 500, 900], tiers, rest=rest).marks] == ["WATER", "OLD"]
    linked.rename(tmp_path / "signs.ecv")
    assert [mark.gloss for mark in read([0, 500, 900], tiers, rest=rest).marks] == ["WATER", "NEW"]


@pytest.mark.parametrize(
    ("times", "text", "before", "message"),
    [
        ([0, 9], "&e;", '<!DOCTYPE a [<!ENTITY e "HELP">]>', "Entities are not read"),
        ([0, 9], "<", "", "not well-formed XML"),
        ([0, "soon"], "A", "", "damaged"),
    ],
)
def test_bad_files_are_refused(read, times, text, before, message):
    with pytest.raises(InputError, match=message):
        read(times, {"gloss": [make_aligned_annotation("a", 0, 1, text)]}, before=before)
