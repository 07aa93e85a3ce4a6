"""Models that are built on the components and score any row: a regression, an index, clusters."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from eixo.arrays import AnyArray, BoolArray, FloatArray, IndexArray
from eixo.messages import _
from eixo.model.preprocessing import Standardisation


@dataclass(frozen=True, eq=False)
class DerivedModel:
    """A model as plain data, for the model file. Only the analysis that made it interprets it.

    It starts from the variables and not from the scores, so turning or dropping components later
    changes nothing.
    """

    axes: FloatArray  # variables × any number: a row of Z times these gives the row's coordinates
    arrays: Mapping[str, FloatArray] = field(default_factory=dict)  # all their values are finite
    facts: Mapping[str, Any] = field(default_factory=dict)  # only types that JSON can store

    def in_own_units(
        self, standardisation: Standardisation, intercepts: FloatArray
    ) -> tuple[FloatArray, FloatArray]:
        """Express `intercepts` + Z × axes as intercepts and slopes in the variables' own units."""
        slopes = standardisation.factor[:, None] * self.axes
        return intercepts - standardisation.require_center(_("scores")) @ slopes, slopes


def whole_numbers(numbers: IndexArray, missing: BoolArray) -> AnyArray:
    """Return a column of integers, with None where a row has no value."""
    return np.where(missing, None, numbers) if missing.any() else numbers  # type: ignore[call-overload]
