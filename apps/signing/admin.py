"""Admin screens for rule cards and join models."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.utils.decorators import method_decorator
from unfold.admin import ModelAdmin
from unfold.decorators import action, display

from apps.accounts.admin import ReadOnlyAdmin
from apps.accounts.submissions import submit_once
from apps.jobs.cluster_heartbeats import get_live_clusters
from apps.signing.forms import TrainingForm
from apps.signing.glossers import get_rule_card
from apps.signing.join_models import set_model_enabled
from apps.signing.models import JoinModel, RuleCard
from apps.signing.training.joins import request_training
from sanketvaani.errors import InputError


@admin.register(RuleCard)
class RuleCardAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "author", "created_at"]
    list_select_related = ["author"]
    fields = ["text"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("signing.add_rulecard")

    @method_decorator(submit_once)
    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        return super().add_view(request, form_url, extra_context)

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"text": get_rule_card()}

    def save_model(self, request: Any, obj: Any, form: Any, change: bool) -> None:
        obj.author = request.user
        super().save_model(request, obj, form, change)


def _build_metric_column(measure: str) -> Any:
    """Return a list column that shows the metric `measure` of a model beside the default engine's."""
    return admin.display(description=measure.replace("_", " "))(lambda model: model.format_metric(measure))


@admin.register(JoinModel)
class JoinModelAdmin(ModelAdmin):
    list_display = [
        *("signer", "status"),
        *map(_build_metric_column, ("hand_error", "edge_error", "seam_step")),
        *("compared_on", "created_at"),
    ]
    list_display_links = None
    list_filter = ["state"]
    list_select_related = ["signer"]
    list_before_template: Any = "admin/signing/join_figures.html"
    fields = ["signer", "state", "steps"]
    actions = ["switch_off", "switch_on"]
    actions_list: Any = ["train"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[JoinModel]:
        return super().get_queryset(request).defer("weights")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: JoinModel | None = None) -> bool:
        return False

    def has_train_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("signing.add_joinmodel")

    def has_switch_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("signing.change_joinmodel")

    @display(description="State", ordering="state", label={"On": "success", "Signer withdrew": "danger"})
    def status(self, model: JoinModel) -> str:
        return model.get_state_display()

    def compared_on(self, model: JoinModel) -> str:
        return (
            f"{model.figures['moments']} movements in {model.held_out} recording{pluralize(model.held_out)}"
        )

    @action(description="Train a model", url_path="train", permissions=["train"], icon="model_training")
    def train(self, request: Any) -> HttpResponse:
        """Show the training form, and enqueue the training job when it is submitted."""
        form = TrainingForm(request.POST if request.method == "POST" else None)
        if form.is_valid():
            try:
                job = request_training(request.user, form.cleaned_data["signer"])
                return redirect("admin:jobs_job_change", job.pk)
            except InputError as error:
                form.add_error("signer", str(error))
        context = {"title": "Train a join model", "opts": self.opts, "form": form}
        context |= self.admin_site.each_context(request) | {"gpu_alive": "gpu" in get_live_clusters()}
        return render(request, "admin/signing/train_joins.html", context)

    @admin.action(description="Switch off", permissions=["switch"])
    def switch_off(self, request: HttpRequest, models: QuerySet[JoinModel]) -> None:
        self._set_models_enabled(request, models, is_enabled=False)

    @admin.action(description="Switch on again", permissions=["switch"])
    def switch_on(self, request: HttpRequest, models: QuerySet[JoinModel]) -> None:
        self._set_models_enabled(request, models, is_enabled=True)

    def _set_models_enabled(self, request: Any, models: QuerySet[JoinModel], is_enabled: bool) -> None:
        """Enable or disable each of `models`, and report each result as a message."""
        for model in models:
            try:
                set_model_enabled(request.user, model, is_enabled)
                messages.success(
                    request, f"{model} is {'on' if is_enabled else 'off'}. Existing videos are unchanged."
                )
            except InputError as error:
                messages.error(request, str(error))
