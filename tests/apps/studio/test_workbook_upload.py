import io

import openpyxl

from apps.accounts.roles import INTERPRETER
from tests.support.exchange_uploads import import_uploaded_files
from tests.support.recording_factories import create_role_client


def test_an_uploaded_workbook_is_read_as_the_sign_list(db):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["file", "gloss"])
    book.active.append(["missing.mp4", "COLD"])
    book.save(file)
    job = import_uploaded_files(create_role_client(INTERPRETER), {"list.xlsx": file.getvalue()})
    assert job.result["failed"] == ["missing.mp4: It is not among the uploaded files."]
