"""What is built on the components and applies to any row: a regression, an index, clusters."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from eixo.arrays import AnyArray, BoolArray, FloatArray, IndexArray
from eixo.messages import _
from eixo.model.preprocessing import Standardisation


@dataclass(frozen=True, eq=False)
class DerivedModel:
    """It is plain data, which the model file stores. The analysis that made it knows its meaning.

    It starts from the variables and not from the scores, so turning or dropping components later
    changes nothing.
    """

    axes: FloatArray  # variables × any number: a row of Z times these gives the row's coordinates
    arrays: Mapping[str, FloatArray] = field(default_factory=dict)  # of finite numbers
    facts: Mapping[str, Any] = field(default_factory=dict)  # of the types that JSON has

    def in_own_units(
        self, standardisation: Standardisation, intercepts: FloatArray
    ) -> tuple[FloatArray, FloatArray]:
        """The intercepts and slopes that give `intercepts` + Z × axes from the variables."""
        slopes = standardisation.factor[:, None] * self.axes
        return intercepts - standardisation.require_center(_("scores")) @ slopes, slopes


def whole_numbers(numbers: IndexArray, missing: BoolArray) -> AnyArray:
    """A column of integers, with None where a row has no value."""
    return np.where(missing, None, numbers) if missing.any() else numbers  # type: ignore[call-overload]
