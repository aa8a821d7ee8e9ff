"""Who may use each URL. A new URL needs a line here, or test_every_url.py fails."""

from dataclasses import dataclass, field

NOBODY = frozenset()
ADMINISTRATOR = frozenset({"administrator"})
EDITORS = ADMINISTRATOR | {"editor"}
INTERPRETERS = ADMINISTRATOR | {"interpreter"}
ANY_ROLE = EDITORS | INTERPRETERS
STAFF = ANY_ROLE | {"roleless"}
SIGNED_IN = STAFF | {"outsider"}  # who is not staff
ANYONE = SIGNED_IN | {"anonymous"}
# The tests' typed text, glossing and upload are theirs.
ITS_EDITOR, ITS_INTERPRETER = frozenset({"editor"}), frozenset({"interpreter"})


@dataclass
class Rule:
    read: frozenset
    of: str = ""  # the thing whose id is in the address
    write: frozenset | None = None  # if it differs
    query: str = ""
    form: dict = field(default_factory=lambda: {"post": "yes"})  # which confirms a deletion
    put: bool = False
    refusal: int = 403  # a status that counts as one, besides the usual
    # Each is a form that asks for more than the screen itself does, with those who may send it.
    steps: list = field(default_factory=list)


def _expand_rules(names, *arguments, **named):
    prefix, _, names = names.rpartition(": ")
    return {prefix + name: Rule(*arguments, **named) for name in names.split()}


def _screens(model, view, add, change, delete, action=None):
    """The admin's five for a model. `action` is one of its list's, with those who may run it."""
    steps = [({"action": action[0], "_selected_action": f"{{{model}}}"}, action[1])] if action else []
    return {
        f"admin:{model}_changelist": Rule(view, steps=steps),
        f"admin:{model}_history": Rule(view, model, write=change if model == "pages_page" else None),
        f"admin:{model}_add": Rule(add),
        f"admin:{model}_change": Rule(view, model, write=change),
        f"admin:{model}_delete": Rule(delete, model),
    }


A, E, I, NO = ADMINISTRATOR, EDITORS, INTERPRETERS, NOBODY  # noqa: E741

SITE = {
    **_expand_rules("login logout choose_password admin:login admin:logout", ANYONE),
    **_expand_rules("health:: live ready", ANYONE),
    "health:metrics": Rule(NO),  # only its own token, which tests/apps/health tries
    **_expand_rules("admin:: index jsi18n password_change password_change_done", STAFF),
    "admin:search": Rule(STAFF, query="s=Hundred&extended=1"),
    "admin:app_list": Rule(I),  # of the dictionary
    "admin:autocomplete": Rule(I, query="app_label=dictionary&model_name=clip&field_name=recording"),
    "admin:view_on_site": Rule(NO, "pages_page"),
    # Who may view, add, change and delete
    **_screens("admin_logentry", A, NO, NO, NO),
    **_screens("api_delivery", A, NO, NO, NO),
    **_screens("api_token", A, A, NO, NO),
    **_screens("api_webhook", A, A, A, A),
    **_screens("auth_group", A, A, A, A),
    **_screens("auth_user", A, A, A, NO),
    **_screens("axes_accessattempt", A, NO, NO, NO),
    **_screens("dictionary_clip", I, I, I, I, ("retire", I)),
    **_screens("dictionary_gloss", I, I, I, I),
    **_screens("dictionary_recording", I, NO, I, A),
    **_screens("dictionary_region", I, I, I, I),
    **_screens("dictionary_sense", I, I, I, I),
    **_screens("dictionary_sentence", I, I, I, I),
    **_screens("dictionary_signer", I, A, A, A),
    **_screens("dictionary_signtype", I, I, I, I),
    **_screens("jobs_job", I, NO, NO, A, ("cancel", A)),
    **_screens("lessons_lesson", E, E, E, E),
    **_screens("pages_allowedhost", A, A, A, A),
    **_screens("pages_page", ANY_ROLE, E, E, A),
    **_screens("pages_section", E, E, E, A),
    **_screens("signing_joinmodel", A, NO, NO, A),
    **_screens("signing_rulecard", I, I, NO, NO),
    **_screens("studies_study", A, A, A, A),
    "admin:auth_user_password_change": Rule(A, "auth_user"),
    "admin:dictionary_clip_fetch_starter": Rule(I),
    **_expand_rules("admin:dictionary_clip_: poster video recall", I, "dictionary_clip"),
    **_expand_rules("admin:lessons_lesson_: subtitles video", E, "lessons_lesson"),
    "admin:pages_page_outline": Rule(ANY_ROLE),
    "admin:pages_page_picture": Rule(ANY_ROLE, "picture"),
    **_expand_rules("admin:pages_page_: read upload import", E),
    "admin:pages_page_dismiss_notice": Rule(STAFF),
    "admin:signing_joinmodel_train": Rule(A),
    **_expand_rules("admin:studies_study_: results table", A, "studies_study"),
    "admin:studies_study_video": Rule(A, "study_video"),
    # The pages app's own admin screens
    "pages:signing": Rule(
        ANY_ROLE,
        "pages_page",
        steps=[
            ({"revision": "{draft}", "step": step}, who)
            for step, who in [("allow-spelling", I), ("publish-when-approved", E), ("unpublish", E)]
        ],
    ),
    "pages:wanted": Rule(ANY_ROLE, form={"page": "{pages_page}"}, steps=[({"accept": "1 A"}, I)]),
    **_expand_rules("pages:: to_review takes sentences", I),
    "pages:review": Rule(I, "pages_page"),
    "pages:line": Rule(I, "line"),
    "pages:video": Rule(I, "video"),
    # The studio
    "withdrawal": Rule(A, "dictionary_signer"),
    **_expand_rules("annotating:: editor marks propose closest video", I, "dictionary_sentence"),
    "annotating:senses": Rule(I),
    **_expand_rules("searching:: search upload alike", I),
    **_expand_rules("curating:: dashboard merge_glosses merge_senses", I),
    "curating:rename": Rule(I, "dictionary_gloss"),
    **_expand_rules("exchange:: import preview sign-list", I),
    "exchange:export": Rule(I, steps=[({"kind": "corpus"}, A)]),
    "exchange:annotations": Rule(I, query="recording={dictionary_recording}&format=eaf"),
    **_expand_rules("exchange:: job download", A, "export"),
    **_expand_rules("recording:: add begin prompts webcam", I),
    "recording:discard": Rule(ITS_INTERPRETER, "upload"),
    "recording:part": Rule(ITS_INTERPRETER, "upload", query="from=0", put=True, refusal=400),
    "recording:sentences": Rule(I, "dictionary_recording"),
    "jobs:progress": Rule(NO, "jobs_job"),  # of a task that registers no rule; see PROGRESS for the others
    # Typed text, and the public site
    "signing:compose": Rule(SIGNED_IN),
    **_expand_rules("signing:: result video captions", ITS_EDITOR, "typed"),
    **_expand_rules("public:: home search dictionary", ANYONE),
    "public:section": Rule(ANYONE, "pages_section"),
    **_expand_rules("public:: page report embed video captions poster", ANYONE, "live"),
    **_expand_rules("public:: preview preview-video preview-captions preview-poster", ANY_ROLE, "pages_page"),
    **_expand_rules("public:: picture small-picture", ANY_ROLE, "picture"),  # which no live page shows
    "public:gloss": Rule(ANYONE, "dictionary_gloss"),
    **_expand_rules("public:: clip-video clip-poster", ANYONE, "dictionary_clip"),
    **_expand_rules("studies:: rate video", ANYONE, "studies_study"),  # anyone who has its link
    "public:oembed": Rule(ANYONE, query="url=http://testserver/pages/help/"),
}

# The rule of `jobs:progress` depends on the job's task.
PROGRESS = [
    Rule(ANY_ROLE, "page_job"),
    Rule(E, "lesson_job"),
    Rule(A, "study_job"),
    Rule(ITS_EDITOR, "typed_job"),
    Rule(I, "proposing"),
    Rule(I, "comparing"),
    Rule(A, "export"),
    *(Rule(ITS_INTERPRETER, job) for job in ("mark_search", "search", "upload_job")),
]

# The API authenticates by token, and ignores cookies.
API = {
    **_expand_rules("api:: root docs schema section-list sign-list", ANYONE),
    "api:gloss-list": Rule(SIGNED_IN),
    "api:gloss-detail": Rule(ITS_EDITOR, "glossing"),
    "api:page-list": Rule(ANYONE, write=E),
    "api:page-detail": Rule(ANY_ROLE, "pages_page", write=E),
    "api:page-estimate": Rule(ANY_ROLE, "pages_page"),
    **_expand_rules("api:page-: publish publish-when-approved unpublish", E, "pages_page"),
    "api:request-list": Rule(ANY_ROLE),
    "api:request-detail": Rule(ANY_ROLE, "request"),
    **_expand_rules("api:request-: cancel retry", E, "request"),
}

# The admin's redirects and its 404, which only staff reach, and our cover over "view on site".
UNNAMED = {"<path:object_id>/", "(?P<url>.*)$", "admin/r/<path:rest>"}
