"""`eixo.pca`, `eixo.from_matrix` and `eixo.load`."""

import os
from collections.abc import Hashable, Iterable, Mapping
from copy import copy
from typing import Any, Unpack

from eixo import workflow
from eixo.analyses.common.views import warn_of
from eixo.analyses.cross_validation import CrossValidationAnalysis
from eixo.api.calls import written_call
from eixo.api.result import Result
from eixo.model.settings import SEED, Settings
from eixo.options import declarations
from eixo.tables.options import MatrixKeywords, ReadKeywords, ReadOptions
from eixo.tables.sources import open_table, plain_table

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
    annotations: Any = None,
    supplementary: Names = (),
    supplementary_rows: Names = (),
    target: Any = None,
    weights: Any = None,
    column_weights: Mapping[Any, float] | None = None,
    transform: str | None = None,
    missing: str | None = None,
    robust: bool = False,
    ordered: bool | None = None,
    device: Any = None,
    seed: int = SEED,
    **read_options: Unpack[ReadKeywords],
) -> Result:
    """Compute the exact principal component analysis of a table.

    Parameters
    ----------
    data : path, frame or array
        A file or a folder of parts; a pandas, polars, Arrow or Dask frame; or an array of rows by
        columns, which may be sparse or on a GPU.
    n_components : int, float or str, optional
        How many to keep: a count, a share of the variance such as 0.9, or the name of a retention
        rule such as "parallel". By default, all.
    scale : bool, default True
        True analyses the correlation matrix, and False the covariance matrix.
    ddof : {1, 0}, default 1
        Variances are divided by n - ddof. 0 gives the numbers of princomp and FactoMineR.
    columns : names or mask, optional
        The columns to analyse. By default, every numeric one that is not an identifier.
    exclude : names or mask, optional
        Columns to leave out.
    labels : str, list or array, optional
        The column that names the rows, several such columns, or a name for each row.
    annotations : path or frame, optional
        A second table, joined by label. Its columns can colour, weigh, be supplementary or be
        the target, and are never analysed.
    supplementary : names or mask, optional
        Columns to relate to the components, without shaping them.
    supplementary_rows : labels, optional
        Rows to score, without fitting on them.
    target : str, Series or array, optional
        A column to predict, or its values. It is never among the variables, and the result then
        has `predict` and `coefficients`.
    weights : str, Series or array, optional
        The column of row weights, or a weight for each row. Only their ratios matter.
    column_weights : dict, optional
        Weights by column name. The other columns have weight 1.
    transform : {"log", "log1p", "sqrt", "hellinger", "clr", "snv"}, optional
        It is applied before centring.
    missing : {"complete", "impute", "error"}, optional
        Fit on the complete rows, fill the gaps, or refuse them. The default is the first, but it
        stops if those rows are under half, or if leaving out the others changes the answer.
    robust : bool, default False
        Fit on the rows that a robust search finds regular.
    ordered : bool, optional
        Whether the rows are in order of time, which tests and intervals then allow for. By
        default they are if dates or years label them.
    device : str, optional
        A GPU to move the table to, a block at a time, such as "cuda". A PyTorch or CuPy array is
        analysed where it is.
    seed : int, default 0
        The seed of a retention rule's draws, and of the folds for a target.
    **read_options
        Those of `eixo.read`, such as `na`, `transpose` and `pivot`.

    Returns
    -------
    Result
        Print it for a summary.

    Raises
    ------
    EixoError
        With a message that names the column, row or option. It is also a ValueError.

    Examples
    --------
    >>> import eixo
    >>> eixo.pca(eixo.example("students"), 2).eigenvalues.round(3).tolist()
    [2.814, 0.116]
    """
    given = locals()
    settings = Settings(**{name: given[name] for name in declarations(Settings) if name in given})
    reading = ReadOptions.of(read_options, given.keys() - {"read_options"})
    table = open_table(data, settings.reading(reading), streamed=True)
    if target is None:
        fit = workflow.fit(table, settings)
    else:
        options = {"target": copy(target), "seed": seed}
        request = workflow.Request(settings, (CrossValidationAnalysis(options["target"]),))
        fit = workflow.run(table, request).fit.with_provenance(options=options)
    warn_of(fit.provenance.notes)
    return Result(fit.with_provenance(call=written_call("eixo.pca", pca, given)))


def from_matrix(
    matrix: Any,
    n_rows: int | None = None,
    *,
    n_components: int | float | str | None = None,
    scale: bool = False,
    **read_options: Unpack[MatrixKeywords],
) -> Result:
    """Analyse a covariance or correlation matrix.

    Parameters
    ----------
    matrix : path, frame or array
        A symmetric matrix.
    n_rows : int, optional
        How many rows it came from. Tests and some retention rules need that.
    n_components : int, float or str, optional
        As in `pca`.
    scale : bool, default False
        True turns a covariance matrix into correlations first.
    **read_options
        Those of `eixo.read`, such as `na`, `transpose` and `pivot`.

    Returns
    -------
    Result
        It has everything but rows.

    Examples
    --------
    >>> import eixo
    >>> eixo.from_matrix([[1, 0.5], [0.5, 1]]).eigenvalues.round(3).tolist()
    [1.5, 0.5]
    """
    call = written_call("eixo.from_matrix", from_matrix, locals())
    settings = Settings(n_components, scale, n_rows=n_rows)
    reading = ReadOptions.of(read_options, ["n_rows", "n_components", "scale"])
    # A frame is checked as it is, while a file may be a triangle or as a paper prints it.
    is_file = isinstance(matrix, str | os.PathLike)
    table = open_table(matrix, reading) if is_file or read_options else plain_table(matrix)
    fit = workflow.fit(table, settings, is_matrix=True)
    return Result(fit.with_provenance(call=call))


def load(path: str | os.PathLike[str]) -> Result:
    """Open a saved model.

    Parameters
    ----------
    path : path
        A file from `Result.save` or `eixo analyze --save`.

    Returns
    -------
    Result
        It has everything but rows, and can score, judge and predict new ones.

    Examples
    --------
    >>> import eixo
    >>> path = eixo.pca(eixo.example("students")).save("students.eixo")
    >>> eixo.load(path).project(eixo.example("students")).shape
    (10, 3)
    """
    from eixo.model.model_file import load_model

    return Result(load_model(path).with_provenance(call=written_call("eixo.load", load, locals())))
