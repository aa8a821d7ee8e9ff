"""Create one of each object that a URL can refer to, for test_every_url.py."""

import io

from axes.models import AccessAttempt
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group, User
from PIL import Image

from apps.api.glossing import request_glosses
from apps.api.models import Delivery, Webhook
from apps.api.tokens import issue_token
from apps.dictionary.models import Clip, Region, Sentence, Signer
from apps.jobs.models import Job
from apps.jobs.task_names import TaskName
from apps.lessons.models import Lesson
from apps.pages.actions.add_picture import add_picture
from apps.pages.models import AllowedHost
from apps.signing.models import JoinModel, RuleCard
from apps.signing.typed import request_video
from apps.studies.actions import create_study, open_study
from apps.studies.rating import create_rater
from apps.studio.models import Export
from apps.studio.recordings.uploads import begin_upload
from tests.support.jobs import run_jobs

DRAFTED = "Hundred"  # only drafts have it
TYPED = "WaTeR"  # only the editor's own texts have it


def create_url_objects(staff):
    Signer.objects.update(
        is_practice=False, permission=Signer.Permission.CONSENT
    )  # or no sign could be public
    live = staff.create_published_page("# Help\n\nDrink water.")
    staff.edit_page(live, f"# Help\n\n{DRAFTED} helps.")
    page = staff.create_page(f"# {DRAFTED}")
    request = staff.render_page(page)
    typed = request_video(staff.editor, TYPED)
    study = create_study(staff.administrator, "A study", "Drink water.", ["default", "hard-cut"], "sentences")
    run_jobs()
    open_study(staff.administrator, study, [study.items.get().pk])
    create_rater(study)
    clip = Clip.objects.get(sense__gloss__name="WATER")
    Clip.objects.update(is_public=False)
    Clip.objects.filter(pk=clip.pk).update(is_public=True)
    signer, line = clip.recording.signer, page.lines.get()
    sentence = Sentence.objects.create(recording=clip.recording, text="Water.", start=0, end=1)
    webhook = Webhook.objects.create(url="http://127.0.0.1/", events=[], is_active=False)
    measures = dict.fromkeys(["hand_error", "edge_error", "seam_step"], 1)
    Image.new("RGB", (8, 8)).save(picture := io.BytesIO(), "PNG")
    spoken = {"seconds": 1, "cues": [[0, 1, DRAFTED]], "sentences": []}
    lesson = Lesson.objects.create(page=page, job=_create_job(TaskName.EXPORT_LESSON), **spoken)
    export_job = _create_job(
        TaskName.EXPORT_ARCHIVE, state=Job.State.DONE, user=staff.administrator, arguments={"kind": "corpus"}
    )
    export = Export.objects.create(
        job=export_job, kind="corpus", storage_key="0" * 40, consent_hash="out of date"
    )
    return {
        "admin_logentry": LogEntry.objects.first(),
        "api_delivery": Delivery.objects.create(webhook=webhook, event="ping", body="{}"),
        "api_token": issue_token(staff.editor, staff.editor, "A program")[0],
        "api_webhook": webhook,
        "auth_group": Group.objects.get(name="Editor"),
        "auth_user": User.objects.create(username="newcomer"),
        "axes_accessattempt": AccessAttempt.objects.create(username="x", failures_since_start=1),
        "dictionary_clip": clip,
        "dictionary_gloss": clip.sense.gloss,
        "dictionary_recording": clip.recording,
        "dictionary_region": Region.objects.create(name="Somewhere"),
        "dictionary_sense": clip.sense,
        "dictionary_sentence": sentence,
        "dictionary_signer": signer,
        "dictionary_signtype": clip.type,
        "jobs_job": _create_job("apps.dictionary.tasks.import_path"),
        "lessons_lesson": lesson,
        "lesson_job": lesson.job,
        "pages_allowedhost": AllowedHost.objects.create(name="example.org"),
        "pages_page": page,
        "pages_section": page.section,
        "signing_joinmodel": JoinModel.objects.create(
            signer=signer,
            state=JoinModel.State.LOST,
            held_out=1,
            steps=1,
            figures={"engine": measures, "default": measures, "moments": 1},
        ),
        "signing_rulecard": RuleCard.objects.create(text="Time first.", author=staff.interpreter),
        "studies_study": study,
        "study_video": study.items.get().videos.first(),
        "draft": page.draft,
        "export": export.job,
        "glossing": request_glosses(staff.editor, TYPED),
        "line": line,
        "live": live,
        "page_job": request.job,
        "picture": add_picture(staff.editor, picture.getvalue()),
        "proposing": _create_job(TaskName.PROPOSE_MARKS, arguments={"sentence": sentence.pk}),
        "request": request,
        "search": _create_job(TaskName.SEARCH_BY_SIGNING, user=staff.interpreter),
        "mark_search": _create_job(
            TaskName.SEARCH_BY_MARK,
            user=staff.interpreter,
            arguments={"sentence": sentence.pk},
        ),
        "comparing": _create_job(TaskName.FIND_LOOK_ALIKES),
        "study_job": study.job,
        "typed": typed,
        "typed_job": typed.job,
        "upload": begin_upload(staff.interpreter, signer, name="a.mp4", size=999, modified=0, split="none"),
        "upload_job": _create_job(TaskName.IMPORT_RECORDING, user=staff.interpreter),
        "video": line.video,
    }


def _create_job(task, **fields):
    return Job.objects.create(task=task, title="A job", cluster="cpu", **fields)
