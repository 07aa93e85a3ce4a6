"""Put any row in the cluster whose centre is nearest. This is all that a saved model needs."""

from numbers import Integral

import numpy as np

from eixo.arrays import AnyArray, FloatArray, IndexArray
from eixo.messages import InputError, _
from eixo.model.derived import DerivedModel, whole_numbers
from eixo.model.fit import Fit
from eixo.model.projection import coordinates_on
from eixo.options import whole_number
from eixo.solvers.threads import cut

KEY, COLUMN = "clusters", "cluster"
BLOCK_CELLS = 2**16


def require_count(option: str, count: object) -> int:
    if count is not True and isinstance(count, Integral) and int(count) == 1:
        raise InputError(_("One cluster would hold every row. Ask for 2 or more."))
    return whole_number(option, count, 2)


def centres_of(model: DerivedModel) -> FloatArray:
    """Give the centres, as clusters × components."""
    centres = model.arrays.get("centres", np.empty(0))
    if centres.shape[1:] != model.axes.shape[1:] or len(centres) == 0:
        raise InputError(_("The model's clusters are damaged. Save the model again."))
    return centres


def nearest(centres: FloatArray, at: FloatArray) -> IndexArray:
    """Find each point's nearest centre, by position."""
    found, halves = np.empty(len(at), dtype=np.intp), np.sum(centres**2, axis=1) / 2
    for block in cut(len(at), max(BLOCK_CELLS // len(centres), 1)):
        closeness = at[block] @ centres.T
        closeness -= halves
        found[block] = closeness.argmax(axis=1)
    return found


def assign(model: DerivedModel, coordinates: FloatArray) -> IndexArray:
    """Give each row its cluster's number, from 1. A row with no value gets 0."""
    return np.where(np.isnan(coordinates[:, 0]), 0, nearest(centres_of(model), coordinates) + 1)


def own_numbers(model: DerivedModel, fit: Fit) -> IndexArray:
    """Give the cluster of every row that the fit has in memory."""
    return assign(model, coordinates_on(fit, model.axes))


def as_column(numbers: IndexArray) -> AnyArray:
    return whole_numbers(numbers, numbers == 0)
