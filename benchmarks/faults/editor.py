"""A simulated editor that keeps the workers busy. Each round has a new signer, so nothing is cached."""

import io
import itertools
import math
import random
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Event

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q

from apps.dictionary.importing.queueing import enqueue_import
from apps.dictionary.models import Recording, Sentence, Signer
from apps.jobs import queue
from apps.jobs.models import Job
from apps.jobs.task_names import TaskName
from apps.pages.actions.publish import publish_when_approved
from apps.pages.actions.request_signing import request_signing
from apps.pages.actions.save_draft import Content, create_page
from apps.pages.models import Page, Section
from apps.studio.recordings.uploads import begin_upload, receive_part
from benchmarks.faults.footage import build_unique_clip
from benchmarks.faults.ledger import Ledger, retry_during_outage, wait_until
from sanketvaani.engine.documents.markdown import read_markdown

LISTED_GLOSSES, UPLOADED_GLOSS = ("WATER", "SCHOOL", "DOCTOR", "CHILD"), "MEDICINE"
SENTENCES_PER_PAGE = 11


@dataclass
class Editor:
    user: User
    directory: Path
    rng: random.Random
    ledger: Ledger

    def run_rounds(self, stop: Event) -> None:
        """Import a new signer's clips and request a page with them, repeatedly, until `stop` is set.

        One signer's page renders while the next signer's clips are imported.
        """
        for number in itertools.count(1):
            name = f"signer-{number}"
            signer = retry_during_outage(partial(self._ensure_signer, name))
            retry_during_outage(partial(self._import_sign_list, signer))
            retry_during_outage(partial(self._upload_clip, signer))
            # No timeout, as faults may delay the import for as long as they continue.
            wait_until(self._retry_and_check_done, f"the clips of {name}", math.inf)
            retry_during_outage(partial(self._create_page, signer, self._generate_text()))
            if stop.is_set():
                break
        wait_until(self._retry_and_check_done, "the last page")

    def _retry_and_check_done(self) -> bool:
        """Retry failed import and render jobs, and return whether all of them are done."""
        jobs = Job.objects.filter(Q(title__startswith="Import") | Q(task__endswith="render_request"))
        for job in jobs.filter(state=Job.State.FAILED):
            self.ledger.retried[job.error] += 1
            queue.retry_job(job)
        return not jobs.exclude(state=Job.State.DONE).exists()

    def _ensure_signer(self, name: str) -> Signer:
        terms = {"is_practice": True, "permission": Signer.Permission.LICENCE, "terms": "Drawn"}
        return Signer.objects.get_or_create(name=name, defaults=terms)[0]

    def _import_sign_list(self, signer: Signer) -> None:
        if Job.objects.filter(title=(title := f"Import {signer.name}")).exists():
            return
        (directory := self.directory / signer.name).mkdir(exist_ok=True)
        for gloss in LISTED_GLOSSES:
            (directory / f"{gloss}.mp4").write_bytes(build_unique_clip(gloss, signer.name, self.directory))
        rows = [f"{gloss}.mp4,{gloss},{signer.name}" for gloss in LISTED_GLOSSES]
        (directory / "signs.csv").write_text("\n".join(["file,gloss,signer", *rows]))
        enqueue_import(TaskName.IMPORT_SIGNS, title, path=str(directory / "signs.csv"))

    def _upload_clip(self, signer: Signer) -> None:
        name, clip = f"{signer.name}.mp4", build_unique_clip(UPLOADED_GLOSS, signer.name, self.directory)
        if Job.objects.filter(title=f"Import {name}").exists():
            return
        upload = begin_upload(
            self.user, signer, name=name, size=len(clip), modified=0, split="none", label=UPLOADED_GLOSS
        )
        if not upload.job:
            receive_part(upload, upload.received, io.BytesIO(clip[upload.received :]))

    def _generate_text(self) -> str:
        orders = list(itertools.permutations([*LISTED_GLOSSES, UPLOADED_GLOSS], 3))
        return "\n\n".join(
            f"{', '.join(words).capitalize()}." for words in self.rng.sample(orders, SENTENCES_PER_PAGE)
        )

    @transaction.atomic
    def _create_page(self, signer: Signer, text: str) -> None:
        """Create the signer's page, request its signing, schedule it, and add a sentence to annotate."""
        if Page.objects.filter(slug=signer.name).exists():
            return
        content = Content("Water", body=read_markdown(text).body)
        page = create_page(self.user, Section.objects.earliest("id"), content, signer.name)
        Page.objects.filter(pk=page.pk).update(signer=signer)
        assert page.draft
        request_signing(self.user, page)
        publish_when_approved(self.user, page.draft)
        recording = Recording.objects.filter(signer=signer).earliest("id")
        Sentence.objects.create(recording=recording, text="To annotate", start=0, end=recording.seconds)
