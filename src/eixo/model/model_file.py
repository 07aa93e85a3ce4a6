"""The model file: a NumPy archive with a JSON header. docs/model-file.md gives the format."""

import json
import zipfile
from collections.abc import Hashable
from dataclasses import replace
from itertools import pairwise
from numbers import Integral
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from eixo.arrays import FloatArray
from eixo.messages import InputError, MissingFileError, _
from eixo.model.decomposition import MOST_ROWS
from eixo.model.derived import DerivedModel
from eixo.model.fit import Fit, RowSource, from_flat_record
from eixo.model.preprocessing import GapFilling
from eixo.model.transforms import TRANSFORMS
from eixo.outputs import PathLike
from eixo.tables.replay import require_stored_plan
from eixo.tables.table import Names

FORMAT, VERSION = "eixo model", 1
HEADER, IMPUTATION, BULK = "model.json", "imputation", "bulk"
ARRAYS = (
    *("center", "std", "factor", "spectrum", "loadings"),
    *("outline", "dispersion", "column_weights"),
)
NAMES = ("variables", "inputs", "header")
SETTINGS: dict[str, Any] = {
    "scaled": bool,
    "robust": bool,
    "complete": bool,
    "ddof": int,
    "n_rows": int | None,
    "effective_rows": int | float | None,
    "transform": str | None,
    "chosen_count": int | None,
}
# These are computed from the rows. In memory they are entries of `RowSource.remembered`.
LEARNT = ("outline", "recommended", BULK)


def write_model(fit: Fit, target: Path | BinaryIO, **learnt: Any) -> None:
    """Write a fit and its `LEARNT` values. Notes are left out, because they name rows."""
    records = (fit.decomposition, fit.preprocessing, fit.standardisation, fit.provenance)
    flat = {name: value for record in records for name, value in vars(record).items()}
    flat |= {"transform": fit.preprocessing.transform, **learnt}
    arrays = {name: flat[name] for name in ARRAYS if flat.get(name) is not None}
    header: dict[str, Any] = {
        "format": FORMAT,
        "version": VERSION,
        **{name: flat[name] for name in SETTINGS},
        **{name: _written(flat[name]) for name in NAMES},
        "arrays": list(arrays),
        "label": None if flat["label"] is None else _plain(flat["label"]),
        "label_chosen": flat["label_chosen"],
        "recommended": flat.get("recommended"),
        "names": dict(flat["names"]),
    }
    if flat["plan"]:
        header["plan"] = flat["plan"]
    # The first readers of this format refuse an unknown name in "arrays", so these are not listed.
    if (filling := fit.preprocessing.gap_filling) is not None:
        header["imputed_cells"], arrays[IMPUTATION] = filling.cells, filling.axes
    if np.any(flat.get(BULK)):
        arrays[BULK] = flat[BULK]
    for key, model in fit.derived.items():
        header.setdefault("derived", {})[key] = {"arrays": list(model.arrays), **model.facts}
        arrays |= {
            f"{key}.{name}": one for name, one in {"axes": model.axes, **model.arrays}.items()
        }
    with zipfile.ZipFile(target, "w") as archive:
        archive.writestr(zipfile.ZipInfo(HEADER), json.dumps(header, indent=1))
        for name, array in arrays.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as member:
                np.lib.format.write_array(member, np.asarray(array, "<f8"), allow_pickle=False)


def load_model(path: PathLike) -> Fit:
    file = Path(path).expanduser()
    if not file.is_file():
        raise MissingFileError(_("There is no model file {path!q}.", path=str(path)))
    try:
        fit = read_model(file, str(file))
    except InputError:
        raise
    except PermissionError as error:
        raise InputError(_("There is no permission to read {path!q}.", path=str(path))) from error
    except Exception as error:  # zipfile, json and NumPy each raise their own kinds of error
        raise InputError(
            _(
                "{path!q} is not an eixo model, or it is damaged. Save the model again, or copy "
                "it afresh.",
                path=str(path),
            )
        ) from error
    return fit.with_provenance(source=str(file.absolute()), files=(str(file.absolute()),))


def read_model(source: Path | BinaryIO, name: str) -> Fit:
    """Read what `write_model` wrote. `name` is for the message about a later version."""
    with zipfile.ZipFile(source) as archive:
        # Nothing in a model is compressed, so a small file cannot unpack to a huge one.
        _require(all(member.compress_type == zipfile.ZIP_STORED for member in archive.infolist()))
        header = json.loads(archive.read(HEADER))
        _require(header["format"] == FORMAT and header["version"] >= 1)
        if header["version"] > VERSION:
            raise InputError(
                _(
                    "{path!q} has the model format {version}, and this eixo reads formats up to "
                    "{known}. Upgrade eixo.",
                    path=name,
                    version=header["version"],
                    known=VERSION,
                )
            )
        _require(all(isinstance(header[key], kind) for key, kind in SETTINGS.items()))
        _require(set(header["arrays"]) <= set(ARRAYS))
        flat: dict[str, Any] = dict.fromkeys(ARRAYS) | {key: header[key] for key in SETTINGS}
        flat |= {key: _array(archive, key) for key in header["arrays"]}
        flat |= {key: _names(header[key]) for key in NAMES}
        flat |= {"label": header["label"], "label_chosen": bool(header.get("label_chosen"))}
        flat["recommended"], flat["plan"] = header.get("recommended"), header.get("plan", {})
        require_stored_plan(flat["plan"])
        flat["names"] = {key: str(name) for key, name in header.get("names", {}).items()}
        if (cells := header.get("imputed_cells")) is not None:
            flat["gap_filling"] = GapFilling(cells, _array(archive, IMPUTATION))
        if f"{BULK}.npy" in archive.namelist():
            flat[BULK] = _array(archive, BULK)
        stored = header.get("derived", {}).items()
        derived = {key: _derived(archive, key, facts, len(flat["std"])) for key, facts in stored}
    _require_consistent(flat)
    learnt = {key: flat[key] for key in LEARNT if flat.get(key) is not None}
    return replace(from_flat_record(flat), rows=RowSource(None, learnt), derived=derived)


def _derived(archive: zipfile.ZipFile, key: str, facts: dict[str, Any], p: int) -> DerivedModel:
    arrays = {name: _array(archive, f"{key}.{name}") for name in facts.pop("arrays")}
    axes = _array(archive, f"{key}.axes")
    _require(axes.ndim == 2 and axes.shape[0] == p and axes.shape[1] > 0)
    return DerivedModel(axes, arrays, facts)


def _array(archive: zipfile.ZipFile, name: str) -> FloatArray:
    with archive.open(f"{name}.npy") as member:
        array = np.lib.format.read_array(member, allow_pickle=False)
        _require(member.read() == b"")  # reaching the end is what checks the member's CRC
    _require(array.dtype.str == "<f8" and bool(np.isfinite(array).all()))
    return np.asarray(array, dtype=np.float64)


def _require_consistent(flat: dict[str, Any]) -> None:
    (p, k), spectrum, n_rows = flat["loadings"].shape, flat["spectrum"], flat["n_rows"]
    shapes = dict.fromkeys(("center", "std", "factor", "column_weights"), (p,))
    for name, shape in (*shapes.items(), ("dispersion", (p, p))):
        _require(flat[name] is None or flat[name].shape == shape)
    _require(len(flat["variables"]) == p and spectrum.ndim == 1 and 1 <= k <= len(spectrum) <= p)
    _require(flat["chosen_count"] is None or 1 <= flat["chosen_count"] <= k)
    _require(spectrum.min() > 0 and (flat["std"] * flat["factor"]).any() and flat["std"].min() >= 0)
    _require((outline := flat["outline"]) is None or (outline.ndim == 1 and (outline > 0).all()))
    if (filling := flat.get("gap_filling")) is not None:
        _require(isinstance(filling.cells, int) and 0 < filling.cells < MOST_ROWS)
        _require(filling.axes.shape[0] == p and filling.axes.shape[1] < len(flat["inputs"]))
        _require(filling.axes.ndim == 2 and np.abs(filling.axes).max(initial=0) <= 1 + 1e-9)
    if (bulk := flat.get(BULK)) is not None:
        _require(bulk.shape[1:] == (2, 2) and np.abs(bulk).max() < 700)
    _require(flat["recommended"] is None or flat["recommended"] in range(p + 1))
    _require(flat["ddof"] in (0, 1) and flat["transform"] in (None, *TRANSFORMS))
    _require(isinstance(flat["label"], str | int | None))
    _require((n_rows is None) == (flat["effective_rows"] is None))
    _require(all(1 <= (count or 1) <= MOST_ROWS for count in (n_rows, flat["effective_rows"])))
    if flat["center"] is not None:
        _require(n_rows is not None and n_rows >= 2)
        for part, whole in pairwise(flat[key] for key in NAMES):
            known = whole if isinstance(whole, range) else set(whole)
            _require(len(part) <= len(whole) and all(name in known for name in part))


def _require(condition: bool | np.bool_) -> None:
    if not condition:
        raise ValueError


def _written(names: Names) -> int | list[str | int]:
    """Return the names as JSON values, or just their count if the columns are only numbered."""
    return len(names) if isinstance(names, range) else [_plain(name) for name in names]


def _plain(name: Hashable) -> str | int:
    return int(name) if isinstance(name, Integral) else str(name)


def _names(written: int | list[str | int]) -> Names:
    if isinstance(written, int):
        _require(0 <= written <= 2**31)
        return range(written)
    _require(isinstance(written, list) and all(isinstance(name, str | int) for name in written))
    return tuple(written)
