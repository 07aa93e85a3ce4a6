"""The model file: a NumPy archive with a JSON header. docs/model-file.md gives the format."""

import json
import zipfile
from collections.abc import Hashable
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np

from eixo.arrays import FloatArray
from eixo.messages import InputError, MissingFileError, _
from eixo.model.fit import MOST_ROWS, Fit, Imputed
from eixo.model.left_out import outline
from eixo.model.transforms import TRANSFORMS
from eixo.outputs import PathLike, write_file
from eixo.stats.outliers import bulk_laws, usual_counts
from eixo.stats.retention.recommendation import recommend
from eixo.stats.working_count import working_count
from eixo.tables.table import Names

FORMAT, VERSION = "eixo model", 1
HEADER, IMPUTATION, BULK = "model.json", "imputation", "bulk"
ARRAYS = (
    *("center", "std", "factor", "spectrum", "loadings"),
    *("outline", "dispersion", "column_weights"),
)
SETTINGS: dict[str, Any] = {
    "scaled": bool,
    "robust": bool,
    "complete": bool,
    "ddof": int,
    "n_rows": int | None,
    "effective_rows": int | float | None,
    "transform": str | None,
    "chosen_count": int,
}


def save(fit: Fit, path: PathLike) -> Path:
    return write_file(path, lambda staged: write_model(fit, staged), fit.files, [".eixo"])


def write_model(fit: Fit, path: Path) -> None:
    """Notes are left out, as they name rows."""
    given = fit
    fit = fit if (values := outline(fit)) is fit.spectrum else replace(fit, outline=values)
    header: dict[str, Any] = {
        "format": FORMAT,
        "version": VERSION,
        **{name: getattr(fit, name) for name in SETTINGS},
        "chosen_count": working_count(given),
        "recommended": recommend(given).count,
        **{name: _written(getattr(fit, name)) for name in ("variables", "inputs", "header")},
        "arrays": [name for name in ARRAYS if getattr(fit, name) is not None],
        "label": None if fit.label is None else _plain(fit.label),
        "label_chosen": fit.label_chosen,
    }
    arrays = {name: getattr(fit, name) for name in header["arrays"]}
    if fit.imputed is not None:
        header["imputed_cells"], arrays[IMPUTATION] = fit.imputed.cells, fit.imputed.axes
    if (bulk := bulk_laws(given, usual_counts(given))).any():
        arrays[BULK] = bulk
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(zipfile.ZipInfo(HEADER), json.dumps(header, indent=1))
        for name, array in arrays.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as member:
                np.lib.format.write_array(member, np.asarray(array, "<f8"), allow_pickle=False)


def load(path: PathLike) -> Fit:
    file = Path(path).expanduser()
    if not file.is_file():
        raise MissingFileError(_("There is no model file {path!q}.", path=str(path)))
    try:
        with zipfile.ZipFile(file) as archive:
            return _read(archive, file)
    except InputError:
        raise
    except PermissionError as error:
        raise InputError(_("There is no permission to read {path!q}.", path=str(path))) from error
    except Exception as error:  # zipfile, json and NumPy each have their own ways to object
        raise InputError(
            _(
                "{path!q} is not an eixo model, or it is damaged. Save the model again, or copy "
                "it afresh.",
                path=str(path),
            )
        ) from error


def _read(archive: zipfile.ZipFile, file: Path) -> Fit:
    # Nothing in a model is compressed, so a small file cannot unpack to a huge one.
    _require(all(member.compress_type == zipfile.ZIP_STORED for member in archive.infolist()))
    header = json.loads(archive.read(HEADER))
    _require(header["format"] == FORMAT and header["version"] >= 1)
    if header["version"] > VERSION:
        raise InputError(
            _(
                "{path!q} has the model format {version}, and this eixo reads formats up to "
                "{known}. Upgrade eixo.",
                path=str(file),
                version=header["version"],
                known=VERSION,
            )
        )
    _require(all(isinstance(header[name], kind) for name, kind in SETTINGS.items()))
    arrays: dict[str, Any] = dict.fromkeys(ARRAYS)
    arrays.update({name: _array(archive, f"{name}.npy") for name in header["arrays"]})
    cells = header.get("imputed_cells")
    fit = Fit(
        **arrays,
        imputed=None if cells is None else Imputed(cells, _array(archive, f"{IMPUTATION}.npy")),
        **{name: header[name] for name in SETTINGS},
        variables=_names(header["variables"]),
        inputs=_names(header["inputs"]),
        header=_names(header["header"]),
        bulk=_array(archive, f"{BULK}.npy") if f"{BULK}.npy" in archive.namelist() else None,
        recommended=header.get("recommended"),
        label=header["label"],
        label_chosen=bool(header.get("label_chosen")),
        source=str(file.absolute()),
        files=(str(file.absolute()),),
    )
    _require_consistent(fit)
    return fit


def _array(archive: zipfile.ZipFile, name: str) -> FloatArray:
    with archive.open(name) as member:
        array = np.lib.format.read_array(member, allow_pickle=False)
        _require(member.read() == b"")  # reaching the end is what checks the member's CRC
    _require(array.dtype.str == "<f8" and bool(np.isfinite(array).all()))
    return np.asarray(array, dtype=np.float64)


def _require_consistent(fit: Fit) -> None:
    p, k = fit.loadings.shape
    by_variable = (fit.std, fit.factor, fit.center, fit.column_weights)
    _require(len(fit.variables) == p and all(v is None or v.shape == (p,) for v in by_variable))
    _require(fit.dispersion is None or fit.dispersion.shape == (p, p))
    _require(fit.spectrum.ndim == 1 and 1 <= (fit.chosen_count or 0) <= k <= len(fit.spectrum) <= p)
    _require(min(fit.spectrum.min(), fit.total_variance) > 0 and (fit.std >= 0).all())
    _require(fit.outline is None or (fit.outline.ndim == 1 and (fit.outline > 0).all()))
    if fit.imputed is not None:
        cells, (n_variables, count) = fit.imputed.cells, fit.imputed.axes.shape
        _require(isinstance(cells, int) and 0 < cells < MOST_ROWS and count < len(fit.inputs))
        _require(n_variables == p and np.abs(fit.imputed.axes).max(initial=0) <= 1 + 1e-9)
    _require(fit.bulk is None or (fit.bulk.shape[1:] == (2, 2) and np.abs(fit.bulk).max() < 700))
    _require(fit.recommended is None or fit.recommended in range(p + 1))
    _require(fit.ddof in (0, 1) and fit.transform in (None, *TRANSFORMS))
    _require(isinstance(fit.label, str | int | None))
    _require((fit.n_rows is None) == (fit.effective_rows is None))
    _require(all(1 <= (count or 1) <= MOST_ROWS for count in (fit.n_rows, fit.effective_rows)))
    if fit.center is not None:
        _require(fit.n_rows is not None and fit.n_rows >= 2)
        for part, whole in ((fit.variables, fit.inputs), (fit.inputs, fit.header)):
            known = whole if isinstance(whole, range) else set(whole)
            _require(len(part) <= len(whole) and all(name in known for name in part))


def _require(condition: bool | np.bool_) -> None:
    if not condition:
        raise ValueError


def _written(names: Names) -> int | list[str | int]:
    """The columns of an array are written as their count."""
    return len(names) if isinstance(names, range) else [_plain(name) for name in names]


def _plain(name: Hashable) -> str | int:
    return int(name) if isinstance(name, Integral) else str(name)


def _names(written: int | list[str | int]) -> Names:
    if isinstance(written, int):
        _require(0 <= written <= 2**31)
        return range(written)
    _require(isinstance(written, list) and all(isinstance(name, str | int) for name in written))
    return tuple(written)
