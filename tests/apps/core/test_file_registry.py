"""The registry combines the apps' declarations of their stored files."""

from apps.core.file_registry import find_stale_files, get_declarations, get_directories, verify_file_integrity
from apps.core.storage import get_media_store


def write_file(name, content=b"content"):
    (path := get_media_store().root / name).parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def test_each_directory_is_declared_once_and_not_inside_one_that_is_also_listed():
    directories = get_directories()
    assert len(directories) == sum(len(app.directories) for app in get_declarations())
    for name, directory in directories.items():
        if "/" in name:
            parent = directories[name.partition("/")[0]]
            for flag in ("is_swept", "is_moved_to_bucket", "holds_required_files"):
                assert not (getattr(parent, flag) and getattr(directory, flag)), (name, flag)


def test_a_file_without_a_live_key_is_stale_only_where_its_app_declares_so(db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    for name in ("originals/ab/ab", "derived/practice/ab/ab.mp4", "derived/pages/1/a/lock", "lessons/a.mp4"):
        write_file(name)
    stale_names = ("derived/undeclared/a.jpg", "derived/exchange-uploads/ab/ab/a.csv", "lessons/1/a.mp4")
    expected = set(map(write_file, stale_names))
    assert {file.path for file in find_stale_files()} == expected


def test_a_file_is_verified_by_the_rule_of_its_directory(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    expected = {
        "originals/ab/ab": False,
        "pinned/ab/ab.safetensors": False,
        "derived/previews/ab/ab.mp4": False,
        "derived/previews/ab/ab.jpg": True,
        "derived/exchange-uploads/ab/ab/a.mp4": True,
    }
    assert {name: verify_file_integrity(path := write_file(name), path) for name in expected} == expected
