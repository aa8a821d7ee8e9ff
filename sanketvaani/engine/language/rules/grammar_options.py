"""The points of ISL order on which descriptions disagree."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Grammar:
    modal_place: Literal["before", "after"] = "after"  # relative to the verb
    condition_place: Literal["first", "as-written"] = "first"
