"""The screen for reviewing and editing a recording's sentences."""

from typing import Any

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from apps.accounts.submissions import submit_once
from apps.core.admin_views import admin_permission_required, render_admin_screen
from apps.core.forms import validate_form
from apps.dictionary.models import Clip, Recording
from apps.studio.recordings.forms import SegmentEditForm, SegmentVersionForm, SentenceQueryForm
from apps.studio.recordings.segment_editing import SegmentEditor, compute_version_hash, lock_segments
from sanketvaani.errors import InputError


@admin_permission_required("dictionary.change_sentence")
@submit_once
def edit_sentences(request: Any, pk: int) -> HttpResponse:
    """Show the sentences of recording `pk`, or apply a posted edit to the selected one."""
    recording = get_object_or_404(Recording.objects.defer("track"), pk=pk, signer__withdrawn_at=None)
    selected_id = validate_form(SentenceQueryForm(request.GET))["at"] or 0
    posted_data = None
    if request.method == "POST":
        try:
            version_hash = validate_form(SegmentVersionForm(request.POST))["seen"]
            with lock_segments(request.user, recording, selected_id, version_hash) as editor:
                data = validate_form(SegmentEditForm(request.POST))
                return redirect(f"{request.path}?at={_apply_edit(editor, data)}")
        except InputError as error:
            messages.error(request, str(error))
            posted_data = request.POST
    marks = Count("clips", filter=~Q(clips__extent=Clip.Extent.SENTENCE))
    rows = list(recording.sentences.defer("scene").annotate(marks=marks).order_by("start", "id"))
    kept = [row for row in rows if not row.dropped]
    doubted = [row for row in kept if row.doubt]
    texts = {row.text for row in kept}
    return render_admin_screen(
        request,
        "studio/recordings/sentences.html",
        f"Sentences of {recording}",
        recording=recording,
        rows=rows,
        chosen=next(iter([row for row in rows if row.pk == selected_id] + doubted + rows), None),
        kept=len(kept),
        doubted=len(doubted),
        unsigned=[line["text"] for line in recording.script if line["text"] not in texts],
        seen=compute_version_hash(rows),
        typed=posted_data,
    )


def _apply_edit(editor: SegmentEditor, data: dict[str, Any]) -> int:
    """Save the fields in `data`, run the action `data["do"]`, and return the id of the sentence to show
    next.
    """
    editor.update_fields(data["text"], data["domain"], data["start"], data["end"])
    match action := data["do"]:
        case "confirm" | "confirm-onwards":
            editor.confirm_text(include_later=action != "confirm")
            doubted = [row for row in editor.later if row.doubt and not row.dropped and action == "confirm"]
            return (*doubted, editor.sentence)[0].pk
        case "drop" | "restore":
            editor.set_dropped(action == "drop")
        case "later" | "earlier":
            editor.shift_texts(later=action == "later")
        case "merge":
            editor.merge_with_next()
        case "split":
            editor.split_sentence(data["playhead"])
    return editor.sentence.pk
