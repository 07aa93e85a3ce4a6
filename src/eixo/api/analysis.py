"""`eixo.pca`, `eixo.from_matrix` and `eixo.load`."""

import os
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from eixo import workflow
from eixo.analyses.common.views import warn_of
from eixo.api.calls import written_call
from eixo.api.result import Result
from eixo.model.settings import SEED, Settings
from eixo.options import declarations
from eixo.tables.sources import as_table

Names = Hashable | Iterable[Hashable]


def pca(
    data: Any,
    n_components: int | float | str | None = None,
    *,
    scale: bool = True,
    ddof: int = 1,
    columns: Names | None = None,
    exclude: Names = (),
    labels: Any = None,
    supplementary: Names = (),
    supplementary_rows: Names = (),
    weights: Any = None,
    column_weights: Mapping[Any, float] | None = None,
    transform: str | None = None,
    missing: str | None = None,
    robust: bool = False,
    ordered: bool | None = None,
    device: Any = None,
    seed: int = SEED,
    **read_options: Any,
) -> Result:
    """The exact principal component analysis of a table.

    Args:
        data: A path; a pandas, polars or Arrow frame; or an array of rows by columns, which may
            be sparse or on a GPU.
        n_components: How many to keep: all, a count, a share of the variance such as 0.9, or the
            name of a retention rule such as "parallel".
        scale: True analyses the correlation matrix; False, the covariance matrix.
        ddof: Variances are divided by n - ddof. 0 gives princomp's and FactoMineR's numbers.
        columns: The columns to analyse. By default, every numeric one that is not an identifier.
        exclude: Columns to leave out.
        labels: The column that names the rows, or a name for each row.
        supplementary: Columns to relate to the components, without shaping them.
        supplementary_rows: Labels of rows to score, without fitting on them.
        weights: The column of row weights, or a weight for each row. Only their ratios matter.
        column_weights: Weights by column name; 1 for the others.
        transform: Applied before centring: "log", "log1p", "sqrt", "hellinger", "clr" or "snv".
        missing: "complete" fits on the complete rows and estimates the scores of the others,
            "impute" fills the gaps, and "error" refuses them. The default is as "complete", but
            stops if those rows are under half, or if leaving out the others changes the answer.
        robust: Fit on the rows that a robust search finds regular.
        ordered: Whether the rows are in order of time, which tests and intervals then allow for.
            By default they are if dates or years label them.
        device: A GPU to move the table to, a block at a time, such as "cuda". A PyTorch or CuPy
            array is analysed where it is.
        seed: Of the random draws of a retention rule.
        **read_options: For a path, those of `eixo.read`.

    Raises:
        EixoError: With a message that names the column, row or option. It is also a ValueError.
    """
    given = locals()
    settings = Settings(**{name: given[name] for name in declarations(Settings) if name in given})
    fit = workflow.fit(as_table(data, True, labels, **read_options), settings)
    warn_of(fit.provenance.notes)
    return Result(fit.with_provenance(call=written_call("eixo.pca", pca, given)))


def from_matrix(
    matrix: Any,
    n_rows: int | None = None,
    *,
    n_components: int | float | str | None = None,
    scale: bool = False,
    **read_options: Any,
) -> Result:
    """The analysis of a covariance or correlation matrix. It has everything but rows.

    Args:
        matrix: A symmetric array or frame, or the path of one.
        n_rows: How many rows the matrix came from. Tests and some retention rules need it.
        n_components: As in `pca`.
        scale: True turns a covariance matrix into correlations first.
        **read_options: For a path, those of `eixo.read`.
    """
    call = written_call("eixo.from_matrix", from_matrix, locals())
    settings = Settings(n_components, scale, n_rows=n_rows)
    fit = workflow.fit(as_table(matrix, **read_options), settings, is_matrix=True)
    return Result(fit.with_provenance(call=call))


def load(path: str | os.PathLike[str]) -> Result:
    """A model written by `save` or `eixo analyze --save`. It has everything but rows."""
    from eixo.model.model_file import load_model

    return Result(load_model(path).with_provenance(call=written_call("eixo.load", load, locals())))
