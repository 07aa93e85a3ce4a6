"""How a file writes its numbers, as far as its layout and the options tell."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from eixo.arrays import BoolArray
from eixo.tables.files.records import ReadOptions
from eixo.tables.files.spelling import DASHES, gap_spellings

_WITHHELD = "X"  # in an export, a figure that would identify its informant


@dataclass(frozen=True)
class Conventions:
    options: ReadOptions
    separator: str | None = None  # None for a workbook
    export: str | None = None  # "TabNet" or "SIDRA"

    @property
    def gaps(self) -> frozenset[str]:
        """The texts that stand for no number."""
        return gap_spellings([*self.options.missing_texts, *([_WITHHELD] if self.export else [])])

    def keeping_as_text(self, names: Sequence[str]) -> "Conventions":
        texts = [*self.options.text_columns, *names]
        return replace(self, options=replace(self.options, text=texts))

    def kept_as_text(self, names: Sequence[str]) -> BoolArray:
        texts = set(self.options.text_columns)
        return np.array([name in texts for name in names], dtype=bool)

    @property
    def zeros(self) -> frozenset[str]:
        """The gaps that are not missing values."""
        dash = self.options.dash or ("zero" if self.export else "missing")
        return DASHES - set(self.options.missing_texts) if dash == "zero" else frozenset()
