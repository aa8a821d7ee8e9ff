"""A round trip through ELAN or VIA changes only what was edited there."""

import csv
import io
import json
from dataclasses import replace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse
from lxml import etree

from apps.consent.actions.recall_clip import recall_clip
from apps.dictionary.marks import get_marks, save_marks
from apps.dictionary.models import Clip
from apps.jobs.models import Job
from apps.studio.exchange.exporting import export_annotations
from sanketvaani.engine.formats.elan_writer import write_elan
from sanketvaani.engine.formats.marks import Mark
from sanketvaani.engine.formats.tiers import Annotation, Utterance
from sanketvaani.engine.formats.via_writer import write_via_csv, write_via_project
from tests.support.clip_factories import create_approval, get_clip
from tests.support.jobs import run_jobs
from tests.support.recording_factories import create_annotated_sentence, create_recording
from tests.support.submissions import get_form_token
from tests.support.via_files import HEADER, make_row

INITIAL = [("WATER", 1, 2, "in-use"), ("DRINK", 3, 4, "in-use"), ("GO", 11, 12, "draft")]
all_formats = pytest.mark.parametrize("suffix", ["eaf", "json", "csv"])


class AnnotationEditor:
    """Edits an exported file as ELAN or VIA does: the ids of existing annotations survive."""

    def __init__(self, path, content):
        self.path = path
        path.write_bytes(content)

    def edit_annotation(self, label, *, times=None, new_label=None, delete=False):
        edit_file = getattr(self, f"_edit_{self.path.suffix[1:]}")
        self.path.write_bytes(edit_file(label, times, new_label or label, delete))

    def _edit_eaf(self, label, times, new_label, delete):
        root = etree.parse(self.path).getroot()
        (annotation,) = root.xpath("//ALIGNABLE_ANNOTATION[ANNOTATION_VALUE=$label]", label=label)
        annotation[0].text = new_label
        for side, time in enumerate(times or (), 1):
            slot = root.find(f".//TIME_SLOT[@TIME_SLOT_ID='{annotation.get(f'TIME_SLOT_REF{side}')}']")
            slot.set("TIME_VALUE", str(round(time * 1000)))
        if delete:
            annotation.getparent().getparent().remove(annotation.getparent())
        return etree.tostring(root)

    def _edit_json(self, label, times, new_label, delete):
        project = json.loads(self.path.read_text())
        ((key, segment),) = (item for item in project["metadata"].items() if label in item[1]["av"].values())
        segment["av"] = {aid: new_label if value == label else value for aid, value in segment["av"].items()}
        segment["z"] = times or segment["z"]
        if delete:
            del project["metadata"][key]
        return json.dumps(project).encode()

    def _edit_csv(self, label, times, new_label, delete):
        rows, output = list(csv.reader(self.path.read_text().splitlines())), io.StringIO()
        (cells,) = (cells for cells in rows if f'"{label}"' in cells[4])
        cells[2:] = *(times or cells[2:4]), cells[4].replace(label, new_label)
        csv.writer(output).writerows(other for other in rows if not (delete and other is cells))
        return output.getvalue().encode()

    def set_elan_header(self, date):
        root = etree.parse(self.path).getroot()
        root.set("DATE", date)
        etree.SubElement(root.find("HEADER"), "PROPERTY", NAME="URN").text = "urn:nl-mpi-tools-elan-eaf:1"
        self.path.write_bytes(etree.tostring(root))

    def copy(self, name):
        return AnnotationEditor(self.path.with_stem(name), self.path.read_bytes())

    def run_import(self, *options):
        output = io.StringIO()
        call_command("import_annotations", self.path, *options, stdout=output)
        return output.getvalue()


@pytest.fixture
def recording(db):
    created = create_recording()
    create_annotated_sentence(created, 0, 8, "Drink water.", [Mark(1, 2, "WATER"), Mark(3, 4, "DRINK")])
    create_annotated_sentence(created, 10, 14, "Go.", [Mark(11, 12, "GO")], approve=False)
    return created


@pytest.fixture
def export(recording, tmp_path):
    return lambda suffix="eaf": AnnotationEditor(
        tmp_path / f"a.{suffix}", export_annotations(recording, suffix)
    )


def list_marks():
    clips = Clip.objects.exclude(sentence=None).order_by("core_start")
    return list(clips.values_list("sense__gloss__name", "core_start", "core_end", "status"))


def correct_on_site(label, **changes):
    sentence = get_clip(label).sentence
    marks = [replace(mark, **changes) if mark.gloss == label else mark for mark in get_marks(sentence)]
    save_marks(sentence, marks, approve=True)


@all_formats
def test_an_untouched_export_changes_nothing(recording, export, suffix):
    rows = list(Clip.objects.order_by("pk").values()), list(recording.sentences.values())
    assert export(suffix).run_import() == "talk.mp4: marks: 3 unchanged; sentences: 2 unchanged.\n"
    assert (list(Clip.objects.order_by("pk").values()), list(recording.sentences.values())) == rows


@all_formats
def test_deleted_marks_go_out_of_use_and_moved_ones_move(export, suffix, admin_user):
    file, deleted, moved = export(suffix), get_clip("WATER"), get_clip("DRINK")
    create_approval(admin_user, deleted)
    file.edit_annotation("WATER", delete=True)
    file.edit_annotation("DRINK", times=(6, 7))
    file.edit_annotation("GO", times=(12.4, 13))
    assert "still shows WATER (lexical) at 1.00-2.00 s, which is removed" in file.run_import()
    assert "marks: 2 unchanged;" in file.run_import()
    assert list_marks() == [("DRINK", 6, 7, "in-use"), ("GO", 12.4, 13, "draft")]
    assert (get_clip("DRINK").pk, get_clip("WATER").status) == (moved.pk, "retired")


@all_formats
def test_an_older_file_keeps_later_corrections(recording, export, suffix):
    file = export(suffix)
    correct_on_site("WATER", gloss="TEA")
    recording.sentences.filter(start=0).update(text="Drink tea.")
    get_clip("GO").delete()
    file.edit_annotation("WATER", times=(1.2, 2))
    assert "Conflict" not in file.run_import()
    assert list_marks() == [("TEA", 1.2, 2, "in-use"), INITIAL[1]]
    assert recording.sentences.first().text == "Drink tea."


@all_formats
def test_a_conflict_is_named_and_the_sites_value_is_kept(export, suffix):
    file = export(suffix)
    correct_on_site("WATER", gloss="TEA")
    correct_on_site("DRINK", end=4.4)
    file.edit_annotation("WATER", new_label="MILK")
    file.edit_annotation("DRINK", delete=True)
    file.edit_annotation("GO", new_label="WALK")
    for _ in range(2):
        output = file.run_import()
        assert "Conflict. The site keeps TEA (lexical) at 1.00-2.00 s. The file has MILK" in output
        assert "Conflict. The site keeps DRINK (lexical) at 3.00-4.40 s. The file lacks it." in output
        assert list_marks() == [
            ("TEA", 1, 2, "in-use"),
            ("DRINK", 3, 4.4, "in-use"),
            ("WALK", 11, 12, "in-use"),
        ]
    file.run_import("--prefer-file")
    assert [mark[0] for mark in list_marks()] == ["MILK", "WALK"]


def test_importing_a_file_again_keeps_a_correction_made_after_its_first_import(export):
    file = export()
    file.edit_annotation("WATER", new_label="MILK")
    file.run_import()
    correct_on_site("MILK", gloss="WATER")
    assert "Changed here since the file was made" in file.run_import()
    assert list_marks() == INITIAL


def test_two_copies_of_one_export_do_not_revert_each_other(export):
    first = export()
    second, third = first.copy("second"), first.copy("third")
    first.edit_annotation("WATER", new_label="MILK")
    second.edit_annotation("DRINK", new_label="SIP")
    third.edit_annotation("WATER", new_label="TEA")
    assert ["Conflict" in file.run_import() for file in (first, second, third)] == [False, False, True]
    assert [mark[0] for mark in list_marks()] == ["MILK", "SIP", "GO"]


def test_successive_elan_saves_apply_in_order(export):
    file = export()
    file.edit_annotation("WATER", new_label="TEA")
    file.set_elan_header("2026-03-01T10:00:00+05:30")
    older = file.copy("older")
    for hour, (label, new_label) in enumerate([("TEA", "MILK"), ("MILK", "JUICE")], 11):
        file.edit_annotation(label, new_label=new_label)
        file.set_elan_header(f"2026-03-01T{hour}:00:00+05:30")
        assert "Conflict" not in file.run_import()
    assert "Conflict" in older.run_import()
    assert list_marks()[0][0] == "JUICE"


def test_a_deleted_sentence_is_dropped_unless_it_holds_marks(recording, export):
    file = export()
    for label in ("Drink water.", "Go.", "GO"):
        file.edit_annotation(label, delete=True)
    assert "stays because it holds marks" in file.run_import()
    assert list(recording.sentences.values_list("dropped", flat=True)) == [False, True]
    assert list_marks() == INITIAL[:2]


def test_sentences_merged_in_the_file_keep_their_marks(recording, export):
    file = export()
    file.edit_annotation("Go.", delete=True)
    for end in (14, 15):
        file.edit_annotation("Drink water.", times=(0, end))
        file.set_elan_header(f"2026-03-01T{end}:00:00+05:30")
        file.run_import()
        kept = recording.sentences.get(dropped=False)
        assert (kept.end, kept.clips.count(), list_marks()) == (end, 3, INITIAL)


def test_a_mark_that_cannot_be_placed_is_not_read_as_deleted(export):
    file = export()
    file.edit_annotation("WATER", times=(30, 31))
    assert "Not placed" in file.run_import("--partly")
    assert list_marks() == INITIAL


@pytest.mark.parametrize("edit", [{"delete": True}, {"times": (6, 7)}, {"new_label": "TEA"}])
def test_no_import_changes_a_recalled_mark(export, admin_user, edit):
    file = export()
    recall_clip(admin_user, get_clip("WATER"))
    file.edit_annotation("WATER", **edit)
    assert "a recalled sign" in file.run_import("--prefer-file")
    assert list_marks() == [("WATER", 1, 2, "wrong"), *INITIAL[1:]]


@pytest.mark.parametrize(
    ("suffix", "write"),
    [("eaf", lambda a: write_elan(a, {})), ("json", write_via_project), ("csv", write_via_csv)],
)
def test_an_export_with_no_snapshot_approves_reverts_and_doubles_nothing(recording, tmp_path, suffix, write):
    sentences = [Utterance(0, 8, "Drink water."), Utterance(10, 14, "Go.")]
    content = write(Annotation("talk.mp4", sentences, [Mark(mark[1], mark[2], mark[0]) for mark in INITIAL]))
    file = AnnotationEditor(tmp_path / f"a.{suffix}", content)
    correct_on_site("WATER", gloss="TEA")
    file.edit_annotation("DRINK", times=(6, 7))
    assert file.run_import().count("Conflict.") == 3
    assert list_marks() == [("TEA", 1, 2, "in-use"), *INITIAL[1:]]
    file.run_import("--prefer-file")
    assert list_marks() == [INITIAL[0], ("DRINK", 6, 7, "in-use"), INITIAL[2]]


def test_a_file_made_elsewhere_is_merged_from_its_second_import(db, tmp_path):
    create_recording()
    rows = [
        make_row("talk.mp4", start, start + 1, gloss)
        for start, gloss in enumerate(["GO", "EAT", "SIT", "RUN"])
    ]
    file = AnnotationEditor(tmp_path / "a.csv", (HEADER + "".join(rows)).encode())
    file.run_import()
    correct_on_site("GO", gloss="WALK")
    file.edit_annotation("EAT", delete=True)
    file.run_import()
    assert [mark[0] for mark in list_marks()] == ["WALK", "SIT", "RUN"]


@pytest.mark.parametrize("name", ["my talk.mp4", "पानी पियो.mp4", "100%25 #1.mp4"])
def test_elan_media_urls_are_not_percent_encoded(db, tmp_path, name):
    create_annotated_sentence(named := create_recording(2, name), 0, 2, "Go.")
    media = etree.fromstring(export_annotations(named, "eaf")).find("HEADER/MEDIA_DESCRIPTOR")
    assert (media.get("MEDIA_URL"), media.get("RELATIVE_MEDIA_URL")) == (f"file:///{name}", f"./{name}")


def test_a_double_click_uploads_imports_and_exports_once(export, admin_client):
    content, import_url, export_url = (
        export().path.read_bytes(),
        reverse("exchange:import"),
        reverse("exchange:export"),
    )
    token = get_form_token(admin_client, import_url)
    (preview_url,) = {
        admin_client.post(import_url, token | {"files": SimpleUploadedFile("a.eaf", content)}).url
        for _ in range(2)
    }
    key = admin_client.get(preview_url).context["preview"].key
    for _ in range(2):
        admin_client.post(preview_url, token | {"previewed": key})
        admin_client.post(export_url, token | {"kind": "corpus", "with_sound": "on"})
        Job.objects.update(state=Job.State.DONE)
    assert Job.objects.count() == 2
    assert Job.objects.latest("pk").arguments == {"kind": "corpus", "with_sound": True}


def test_the_preview_names_a_conflict_and_can_take_the_files_value(tab, export, admin_client):
    file = export()
    correct_on_site("WATER", gloss="TEA")
    file.edit_annotation("WATER", new_label="MILK")
    file.edit_annotation("DRINK", delete=True)
    upload = SimpleUploadedFile("a.eaf", file.path.read_bytes())
    tab.goto(admin_client.post(reverse("exchange:import"), {"files": upload}).url)
    assert "The site keeps TEA" in tab.inner_text("details.caution")
    tab.get_by_label("In a conflict").check()
    with tab.expect_navigation():
        tab.get_by_role("button", name="Update the preview").click()
    tab.dblclick("#store button")
    tab.wait_for_selector("[data-status]")
    run_jobs()
    tab.get_by_role("heading", name="Done").wait_for()
    assert (list_marks(), Job.objects.count()) == ([("MILK", 1, 2, "in-use"), INITIAL[2]], 1)
