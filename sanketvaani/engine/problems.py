"""The problems that are reported to a sentence's reviewer."""

from dataclasses import dataclass
from enum import StrEnum


class Code(StrEnum):
    MEANING = "meaning"
    MISSING = "missing"
    SENSE = "sense"
    CRITICAL_SPELLED = "critical-spelled"
    SPELLED = "spelled"
    SIGNER_CHANGE = "signer-change"
    FALLBACK = "fallback"

    @property
    def blocking(self) -> bool:
        """Whether a problem with this code must be reviewed, as opposed to being advisory."""
        return self not in (Code.SPELLED, Code.SIGNER_CHANGE, Code.FALLBACK)


@dataclass(frozen=True)
class Problem:
    code: Code
    message: str
