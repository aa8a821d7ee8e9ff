import csv
import io
import json
from collections import Counter
from zipfile import ZipFile

import pytest
from django.core.management import call_command
from django.urls import reverse
from django.utils.timezone import now

from apps.accounts.roles import ADMINISTRATOR, EDITOR, INTERPRETER
from apps.core.models import AuditAction
from apps.core.storage import get_derived_store
from apps.dictionary.models import Clip, Signer
from apps.jobs.models import Job
from apps.studio.exchange.importing import import_file
from apps.studio.exchange.splits import assign_split
from sanketvaani.engine.formats.marks import Mark
from tests.support.exchange_uploads import import_uploaded_files
from tests.support.jobs import run_jobs
from tests.support.recording_factories import create_annotated_sentence, create_recording, create_role_client

pytestmark = pytest.mark.usefixtures("db")


def test_splits_are_fixed_by_the_text_alone():
    shares = Counter(assign_split(f"Sentence {number}.", "") for number in range(5000))
    assert [round(shares[split] / 500) for split in ("train", "dev", "test")] == [8, 1, 1]
    assert all(
        assign_split(f"Wash {n} hands!", "a") == assign_split(f"wash  {n}, HANDS", "b") for n in range(99)
    )


def test_the_corpus_contains_only_exportable_data(tmp_path, capsys):
    exported = create_recording(
        signer=Signer.objects.create(permission="consent", terms="In drawer 3", credit="A")
    )
    create_annotated_sentence(exported, 0, 4, "=Drink water.", [Mark(1, 2, "WATER"), Mark(2, 3, "DRINK")])
    create_annotated_sentence(exported, 4, 8, "Go.", [Mark(5, 6, "GO")], approve=False)
    create_annotated_sentence(exported, 8, 12, "Bad take.", dropped=True)
    create_annotated_sentence(exported, 12, 16, "Perhaps.", doubt="A clap was missed.")
    for fields in ({}, {"permission": "consent", "terms": "x", "withdrawn_at": now()}):
        create_annotated_sentence(create_recording(signer=Signer.objects.create(**fields)), 0, 4, "Private.")
    call_command("export_corpus", tmp_path / "a.zip")
    assert "1 with no permission on record, 1 withdrawn" in capsys.readouterr().out
    assert AuditAction.objects.get().code == "export.write"
    ZipFile(tmp_path / "a.zip").extractall(tmp_path)
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    assert manifest["signers"] == [
        {"id": exported.signer_id, "credit": "A", "permission": "consent", "licence": ""}
    ]
    assert [file.name for file in tmp_path.glob("videos/*")] == [f"{exported.digest[:16]}.mp4"]
    rows = [row for file in tmp_path.glob("*.csv") for row in csv.DictReader(file.read_text().splitlines())]
    assert {row["text"]: row["glosses"] for row in rows} == {"'=Drink water.": "WATER DRINK", "Go.": "?"}
    (plan,) = import_file(None, tmp_path / manifest["recordings"][0]["annotations"]).plans
    assert plan.describe_changes() == "marks: 3 unchanged; sentences: 3 unchanged, 1 left"


def test_originals_go_only_to_administrators_and_not_after_a_withdrawal():
    recording, export = create_recording(), reverse("exchange:export")
    create_annotated_sentence(recording, 0, 4, "Go.")
    administrator, interpreter, editor = map(create_role_client, (ADMINISTRATOR, INTERPRETER, EDITOR))
    assert interpreter.post(export, {"kind": "corpus"}).status_code == 403
    administrator.post(export, {"kind": "corpus"})
    run_jobs()
    download = reverse("exchange:download", args=[Job.objects.get().pk])
    elan = f"{reverse('exchange:annotations')}?recording={recording.pk}&format=eaf"
    assert [client.get(download).status_code for client in (interpreter, editor)] == [403, 403]
    assert (b"Go." in interpreter.get(elan).getvalue(), editor.get(elan).status_code) == (True, 403)
    assert "manifest.json" in ZipFile(io.BytesIO(administrator.get(download).getvalue())).namelist()
    Signer.objects.update(withdrawn_at=now())
    assert [administrator.get(url).status_code for url in (download, elan)] == [410, 404]
    assert not list(get_derived_store().root.glob("exports/*/*.zip"))


def test_a_sign_list_round_trips_through_the_admin(shared, tmp_path):
    client, clip = create_role_client(INTERPRETER), shared / "signs/signer-a/above.mp4"
    (outside := tmp_path / "outside.mp4").write_bytes(clip.read_bytes())
    sign_list = f"file,gloss,sense,words\nclips/a.mp4,above,place,over;on top\n{outside},FAR,,\n"
    job = import_uploaded_files(
        client, {"signs.csv": sign_list.encode(), "a.mp4": clip.read_bytes()}, "=Signer A"
    )
    assert job.result["failed"] == [f"{outside}: It is not among the uploaded files."]
    assert str(Clip.objects.get()) == "ABOVE (place) by =Signer A"
    assert not list(get_derived_store().root.glob("exchange-uploads/*/*/a.mp4"))
    assert b'''"clips/a.mp4","ABOVE","'=Signer A"''' in client.get(reverse("exchange:sign-list")).getvalue()

    Signer.objects.update(permission="licence", terms="A test")
    call_command("export_corpus", tmp_path / "signs.zip", "--signs")
    Clip.objects.get().delete()
    job = import_uploaded_files(client, {"signs.zip": (tmp_path / "signs.zip").read_bytes()})
    assert job.result == {"lines": ["1 imported, 0 unchanged, 0 failed."], "failed": []}
    assert str(Clip.objects.get()) == "ABOVE (place) by =Signer A"


def test_a_broken_zip_is_named():
    assert (
        "not a valid zip file"
        in import_uploaded_files(create_role_client(INTERPRETER), {"a.zip": b"PK"}).error
    )
