"""The errors whose messages are shown to users verbatim."""


class InputError(Exception):
    """The user's input is invalid. The message is one line that says why."""


class EditConflictError(InputError):
    """Another user has saved the same object since it was read."""


class StorageUnavailable(Exception):
    """The bucket is unreachable or a disk is full. No write was partial, so the work can be retried.

    It is not an `InputError`, so that no caller blames the file being processed. The message is one line.
    """
