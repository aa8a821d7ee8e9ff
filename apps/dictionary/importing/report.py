"""The result of an import."""

from dataclasses import dataclass, field
from typing import Any


@dataclass
class ImportReport:
    """The counts and failures of an import."""

    imported: int = 0
    unchanged: int = 0
    failed: list[dict[str, str]] = field(default_factory=list)
    unnamed_count: int = 0  # the number of imported clips that have no signer name

    def add_failure(self, file: str, reason: str) -> None:
        """Record that `file` could not be imported."""
        self.failed.append({"file": file, "reason": reason})

    def to_json(self) -> dict[str, Any]:
        return {"imported": self.imported, "unchanged": self.unchanged, "failed": self.failed}
