"""Check arrays as scikit-learn does, without its copies or its pass for finiteness."""

from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np
from scipy.sparse import csr_array, csr_matrix
from sklearn import get_config
from sklearn.utils.validation import check_array, validate_data

from eixo import devices
from eixo.arrays import FloatArray
from eixo.devices import HOST, Device, Host, is_device_array
from eixo.messages import InputError, Option, _
from eixo.solvers.threads import cut

SPARSE_FORMATS = ("csr", "csc")


def output_device(array: Any) -> Host:
    """Choose the device of the outputs. As in scikit-learn, a CPU tensor gives NumPy by default."""
    if not is_device_array(array):
        return HOST
    device = Device.of(array)
    on_processor = "cpu" in str(device.where).lower()
    return HOST if on_processor and not get_config()["array_api_dispatch"] else device


def require_same_device(data: Any, fitted: Any, method: str) -> None:
    """Under scikit-learn's array API setting, refuse rows from another device than the fit's."""
    if get_config()["array_api_dispatch"] and output_device(data) != output_device(fitted):
        raise InputError(
            _(
                "The rows given to {method} must use the same namespace and the same device as "
                "those given to fit(). Move them there.",
                method=method,
            )
        )


def to_host(array: Any) -> Any:
    return Device.of(array).fetch(array) if is_device_array(array) else array


def checked(estimator: Any, data: Any, *, reset: bool, fewest_rows: int = 1) -> Any:
    """Return the data as a numeric 2-D array: dense, sparse or on a device. It may hold NaN."""
    if (
        _is_plain(data)
        and data.shape[0] >= fewest_rows
        and not hasattr(estimator, "feature_names_in_")
    ):
        if reset:
            estimator.n_features_in_ = data.shape[1]
        if data.shape[1] == estimator.n_features_in_:
            return data
    if is_device_array(data):
        if output_device(data) is not HOST and data.ndim == 2 and data.shape[0] >= fewest_rows:
            return validate_data(estimator, data, reset=reset, skip_check_array=True)
        data = to_host(data)
    return validate_data(
        estimator,
        data,
        reset=reset,
        dtype=None if _holds_numbers(data) else (np.float64, np.float32),
        accept_sparse=SPARSE_FORMATS,
        ensure_all_finite=False,
        ensure_min_samples=fewest_rows,
    )


def _is_plain(data: Any) -> bool:
    """Whether this is already a 2-D float array, so that scikit-learn's checks can be skipped."""
    known = type(data) in (np.ndarray, csr_array, csr_matrix)
    return known and data.ndim == 2 and data.dtype.char in "fd" and data.shape[1] > 0


def _holds_numbers(data: Any) -> bool:
    """Whether this holds integers or booleans, which are converted in blocks to avoid a copy."""
    return isinstance(dtype := getattr(data, "dtype", None), np.dtype) and dtype.kind in "iub"


def output_type(array: Any) -> type[np.floating]:
    dtype = array.dtype  # `str` of a NumPy dtype is slow, so that case comes first
    if isinstance(dtype, np.dtype):
        return np.float32 if dtype.char == "f" else np.float64
    single = str(dtype).endswith("float32") or not Device.of(array).has_float64
    return np.float32 if single else np.float64


def refuse_not_finite(estimator: Any, array: Any) -> NoReturn:
    """Raise scikit-learn's own error for NaN or infinity, which its users and tests expect."""
    check_array(to_host(array), accept_sparse=SPARSE_FORMATS, estimator=estimator, input_name="X")
    raise InputError(_("The numbers are too large to add up. Change their unit."))


def checked_weights(given: Any, n_rows: int) -> FloatArray | None:
    if given is None:
        return None
    weights = np.asarray(to_host(given), dtype=np.float64)
    weights = np.full(n_rows, weights) if weights.ndim == 0 else weights
    if weights.shape != (n_rows,) or not np.all((weights >= 0) & (weights < np.inf)):
        raise InputError(
            _(
                "{option} takes a finite weight of zero or more for each of the {n_rows:,} rows.",
                option=Option("sample_weight"),
                n_rows=n_rows,
            )
        )
    return weights


def by_blocks(array: Any, of_block: Callable[[Any, Host], Any]) -> Any:
    """Apply a function to float64 blocks of rows, on the array's device, and keep its precision."""
    home, dtype = output_device(array), output_type(array)
    device = home if not isinstance(home, Device) or home.has_float64 else HOST
    cells = devices.DEVICE_BLOCK_CELLS // (32 if device is HOST else 1)
    answers = []
    for rows in cut(array.shape[0], max(cells // max(array.shape[1], 1), 1)):
        block = array[rows, :]
        block = block.toarray() if hasattr(block, "toarray") else block
        block = device.put(to_host(block) if device is HOST else block)
        with np.errstate(invalid="ignore"):
            answers.append(home.put(of_block(block, device), dtype))
    return answers[0] if len(answers) == 1 else home.xp.concat(answers)
