"""Register the studio's background tasks."""

from apps.jobs.registry import register_task
from apps.jobs.task_names import TaskName
from apps.studio.annotation import tasks as annotating_tasks
from apps.studio.exchange import tasks as exchange_tasks
from apps.studio.recordings import tasks as recording_tasks
from apps.studio.search import by_mark, by_signing, look_alikes

register_task(TaskName.RENDER_ANNOTATION_VIDEO, annotating_tasks.render_annotation_video)
register_task(TaskName.PROPOSE_MARKS, annotating_tasks.propose_marks)
register_task(TaskName.PREPARE_SENTENCE_CLIPS, annotating_tasks.prepare_clips)
register_task(TaskName.STORE_ANNOTATIONS, exchange_tasks.store_annotations)
register_task(TaskName.IMPORT_UPLOADED_SIGNS, exchange_tasks.import_signs)
register_task(TaskName.EXPORT_ARCHIVE, exchange_tasks.export_archive)
register_task(TaskName.IMPORT_RECORDING, recording_tasks.import_upload)
register_task(TaskName.SEARCH_BY_MARK, by_mark.search_by_mark)
register_task(TaskName.SEARCH_BY_SIGNING, by_signing.search_by_video)
register_task(TaskName.FIND_LOOK_ALIKES, look_alikes.compare_clips)
