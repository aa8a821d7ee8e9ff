import random

import pytest
from django.core.management import call_command
from lxml import etree

from apps.dictionary.models import Clip
from apps.studio.exchange.exporting import export_annotations
from apps.studio.exchange.importing import build_preview, import_annotations, import_file
from sanketvaani.engine.formats.annotation_files import read_annotation_file
from sanketvaani.engine.formats.marks import Mark
from sanketvaani.engine.formats.tiers import Annotation, Utterance
from sanketvaani.engine.formats.via_writer import write_via_project
from sanketvaani.errors import InputError
from tests.support.recording_factories import create_annotated_sentence, create_recording, load_annotations
from tests.support.via_files import HEADER, make_row

pytestmark = pytest.mark.usefixtures("db")

LABELS = [
    ("COLD", "illness", ""),
    ("COLD", "Weather (winter)", ""),
    ("I", "", "letter"),
    ("I", "", "lexical"),
    ("YOU", "", "pointing"),
    ("7", "", ""),
    ("=A&B<C>", "@x", "mouthing"),
    ("B(2)", "", ""),
    ("पानी", "", ""),
    ("", "", ""),
    ("", "", "no sign"),
]


@pytest.fixture
def via(tmp_path):
    def write_csv(*marks):
        (tmp_path / "a.csv").write_text(HEADER + "".join(make_row("other.mp4", *mark) for mark in marks))
        return tmp_path / "a.csv"

    return write_csv


@pytest.mark.parametrize("seed", range(3))
def test_export_then_import_keeps_everything_to_the_frame(seed, tmp_path):
    rng, source = random.Random(seed), create_recording()
    for first, text in [(10, '=SUM(1), "he" <said> & left'), (160, ""), (310, "पानी पियो।")]:
        marks = []
        for _ in range(9):
            start, face = first + rng.randrange(120), rng.choice(["", "question", "negation"])
            times = start / 25, (start + rng.randint(1, 30)) / 25
            marks.append(Mark(*times, *rng.choice(LABELS), rng.random() < 0.2, face))
        create_annotated_sentence(
            source, first / 25, (first + 150) / 25, text, marks, domain=rng.choice(["", "health"])
        )
    for suffix in ("eaf", "json", "csv"):
        path, copy = tmp_path / f"a.{suffix}", create_recording(name="copy.mp4")
        call_command("export_annotations", str(source.pk), path)
        import_annotations(None, copy, path)
        assert load_annotations(copy) == load_annotations(source)
        (plan,) = import_file(None, path, source).plans
        assert plan.describe_changes() == "marks: 27 unchanged; sentences: 3 unchanged"
    assert not Clip.objects.filter(status="draft", sense__isnull=False)


def test_an_elan_export_has_the_dictionarys_glosses_and_no_overlap_within_a_tier():
    recording = create_recording()
    create_annotated_sentence(create_recording(), 0, 5, "", [Mark(1, 2, "WATER")])
    create_annotated_sentence(
        recording, 0, 5, "Go.", [Mark(1, 2, "GO"), Mark(1.6, 3, "GO"), Mark(4, 5, "BAD")]
    )
    create_annotated_sentence(recording, 6, 9, "Oops.", [Mark(7, 8, "GO")], dropped=True)
    Clip.objects.filter(sense__gloss__name="BAD").update(status="wrong")
    root = etree.fromstring(export_annotations(recording, "eaf"))
    assert root.xpath("//*[@CV_ID='gloss']//CVE_VALUE/text()") == ["BAD", "GO", "WATER"]
    assert root.xpath("//ANNOTATION_VALUE/text()") == ["Go.", "GO", "GO"]
    assert len(root.xpath("TIER[@TIER_ID='gloss (lane 2)']/ANNOTATION")) == 1
    assert set(root.xpath("//@CVE_REF")) < set(root.xpath("//@CVE_ID"))


def test_importing_again_updates_and_leaves_what_the_file_does_not_cover(via):
    recording = create_recording()
    marks = [Mark(1, 2, "COLD", "illness", face="question"), Mark(2, 3, "TEA"), Mark(3, 4, "GO")]
    create_annotated_sentence(recording, 0, 8, "A cold.", [*marks, Mark(6, 7, "UNSURE")], approve=False)
    path = via(
        (1.08, 2, "cold"), (2, 3, "coffee"), (3, 4.2, ""), (12, 13, "you *P"), (13, 14, ""), (17, 18, "end")
    )
    before = load_annotations(recording)
    (plan,) = build_preview(read_annotation_file(path), recording, "", {}).plans
    assert plan.describe_changes() == "marks: 3 added, 3 changed, 1 left; sentences: 2 added, 1 left"
    assert load_annotations(recording) == before
    for _ in range(2):
        import_annotations(None, recording, path)
        assert [
            (str(c.sense), c.core_start, c.core_end, c.status) for c in Clip.objects.order_by("core_start")
        ] == [
            ("COLD (illness)", 1.08, 2, "in-use"),
            ("COFFEE", 2, 3, "in-use"),
            ("GO", 3, 4.2, "draft"),
            ("UNSURE", 6, 7, "draft"),
            ("YOU", 12, 13, "in-use"),
            ("None", 13, 14, "draft"),
            ("END", 17, 18, "in-use"),
        ]
        assert [(s[0], s[1], len(s[4])) for s in load_annotations(recording)] == [
            (0, 8, 4),
            (11.4, 14.6, 2),
            (16.4, 18.6, 1),
        ]
    assert Clip.objects.get(face="question").core_start == 1.08


def test_a_files_sentences_divide_an_unsplit_recording_and_its_marks(tmp_path):
    recording = create_recording()
    create_annotated_sentence(
        recording, 0, 20, "", [Mark(1, 2, "GO"), Mark(7, 8, "STOP"), Mark(15, 16, "WAIT")]
    )
    utterances = [Utterance(0, 4, "Go."), Utterance(5, 10, "Stop.")]
    (tmp_path / "a.json").write_bytes(write_via_project(Annotation("a.mp4", utterances)))
    import_annotations(None, recording, tmp_path / "a.json")
    actual = [(text, [mark.gloss for mark in marks]) for _, _, text, _, marks in load_annotations(recording)]
    assert actual == [("Go.", ["GO"]), ("Stop.", ["STOP"]), ("", ["WAIT"])]


@pytest.mark.parametrize(
    ("mark", "cause"),
    [
        ((19, 21, "late"), "past the recording's end at 20 s"),
        ((3, 2, "back"), "does not end after it starts"),
        ((3, 4, "go *XY"), "type “.XY” is not one of"),
        ((3, 4, "a" * 101), "at most 100 characters"),
    ],
)
def test_what_cannot_be_placed_stops_the_import_unless_accepted(via, mark, cause):
    recording, path = create_recording(), via((1, 2, "go"), mark)
    with pytest.raises(InputError, match=cause):
        import_annotations(None, recording, path)
    assert load_annotations(recording) == []
    assert len(import_file(None, path, recording, partly=True).unplaced) == 1
    assert recording.clips.count() == 1


@pytest.mark.parametrize(
    ("name", "seconds", "marks", "sentences"),
    [
        ("example.eaf", 8, 3, 1),
        ("example_no_annotations.eaf", 8, 0, 0),
        ("speach_test.eaf", 18, 0, 8),
        ("speach_external_cv.eaf", 98, 0, 16),
        ("via3-project.json", 480, 3, 2),
        ("via3-segments.csv", 8, 3, 1),
    ],
)
def test_real_files_import(shared, name, seconds, marks, sentences):
    recording, path = create_recording(seconds, "free.mp4"), shared / "formats" / name
    for _ in range(2):
        import_annotations(None, recording, path)
        assert (recording.clips.count(), recording.sentences.count()) == (marks, sentences)
    if marks or sentences:
        with pytest.raises(InputError, match="past the recording's end at 2 s"):
            import_annotations(None, create_recording(2, "free.mp4"), path)


def test_one_of_many_videos_must_be_chosen_where_names_differ(shared, capsys):
    recording, path = create_recording(), shared / "formats/via3-segments.csv"
    assert sum(len(video.segments) for video in read_annotation_file(path).videos) == 590
    with pytest.raises(InputError, match="annotates 178 videos"):
        import_annotations(None, recording, path)
    call_command("import_annotations", path, "--recording", "talk.mp4", "--video", "free (2).MP4")
    assert "talk.mp4: marks: 3 added" in capsys.readouterr().out
    assert recording.clips.earliest("core_start").core_start == 0.52
