"""What is built on the components and applies to any row: a regression, an index, clusters."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from eixo.arrays import FloatArray


@dataclass(frozen=True, eq=False)
class DerivedModel:
    """It is plain data, which the model file stores. The analysis that made it knows its meaning.

    It starts from the variables and not from the scores, so turning or dropping components later
    changes nothing.
    """

    axes: FloatArray  # variables × any number: a row of Z times these gives the row's coordinates
    arrays: Mapping[str, FloatArray] = field(default_factory=dict)  # of finite numbers
    facts: Mapping[str, Any] = field(default_factory=dict)  # of the types that JSON has
