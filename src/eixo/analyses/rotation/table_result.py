"""What `result.table()` and `rotation.table()` give."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from eixo.analyses.common.views import SummaryMixin
from eixo.analyses.rotation import table as formulas
from eixo.analyses.rotation import table_layout as layout
from eixo.analyses.rotation.table_part import TablePart
from eixo.document.sections import Grid, Section
from eixo.model.frames import columns_frame, frame, series, variable_index
from eixo.options import require_choice
from eixo.outputs import PathLike, write_file

if TYPE_CHECKING:
    import pandas as pd

FORMATS = (".xlsx", ".html", ".txt")
_HTML_HEAD = (
    '<!doctype html><meta charset="utf-8"><style>body{font:11pt serif;max-width:46em}'
    "table{border-collapse:collapse;border-top:1px solid;border-bottom:1px solid}"
    "th{border-bottom:1px solid}th,td{padding:.15em .7em}p{font-size:9pt}</style>"
)


@dataclass(frozen=True, repr=False)
class LoadingsTable(SummaryMixin):
    """The table of loadings for a paper. `Result.table` and `Rotation.table` make it.

    The variables are sorted by the component on which they load most. Small loadings are blank,
    and a last column marks the cross-loadings. It prints as text, and shows as HTML in a notebook.

    Examples
    --------
    >>> import eixo
    >>> result = eixo.pca(eixo.example("decathlon"), exclude=["Rank", "Points"])
    >>> table = result.rotate("varimax", 2).table(cutoff=0.4)
    >>> table.loadings.count().to_dict()
    {'RC1': 4, 'RC2': 4}
    """

    _table: formulas.LoadingsTable

    @property
    def loadings(self) -> pd.DataFrame:
        """The sorted loadings of the standardised variables, with NaN under the cutoff."""
        table = self._table
        loadings = frame(table.loadings, variable_index(self._fit), table.names)
        return loadings.where(table.salient).iloc[table.order]

    @property
    def cross_loadings(self) -> pd.DataFrame:
        """True where a loading reaches the cutoff, and is not the largest of its variable."""
        table = self._table
        crossed = table.cross_loadings[table.order]
        return frame(crossed, variable_index(self._fit)[table.order], table.names)

    @property
    def communalities(self) -> pd.Series[float]:
        """h²: the share of each variable's variance that the components hold together."""
        return series(self._table.communalities, variable_index(self._fit), "communality")

    @property
    def variance(self) -> pd.DataFrame:
        """The `variance` of each component, its `proportion`, and the `cumulative` proportion."""
        return columns_frame(self._table.variance, self._table.names)

    @property
    def reliability(self) -> pd.DataFrame:
        """Cronbach's `alpha` and the `standardized_alpha` of each component's items.

        A variable is an item of the component on which it loads most, if that loading reaches the
        cutoff. `items` counts them, `variables` names them, and `reversed` names those that were
        reversed because their loading is negative.
        """
        return columns_frame(self._part().reliability(), self._table.names)

    @property
    def score_coefficients(self) -> pd.DataFrame:
        """The weights that turn the standardised variables into scores of variance 1."""
        return frame(self._table.score_coefficients, variable_index(self._fit), self._table.names)

    @property
    def residuals(self) -> pd.DataFrame:
        """The correlations less those that the components reproduce. The diagonal is 1 - h²."""
        return self._variable_by_variable(self._table.residuals)

    def to_text(self) -> str:
        """Write the table and its notes as plain text.

        Returns
        -------
        str

        Examples
        --------
        >>> import eixo
        >>> eixo.pca(eixo.example("students")).table().to_text().splitlines()[0]
        'Loadings, sorted by component'
        """
        return repr(self)

    def to_html(self) -> str:
        """Write the table and its notes as a piece of HTML.

        Returns
        -------
        str

        Examples
        --------
        >>> import eixo
        >>> "<table>" in eixo.pca(eixo.example("students")).table().to_html()
        True
        """
        return self._repr_html_()

    def save(self, path: PathLike) -> Path:
        """Write the table as a formatted workbook, a page or a text file.

        Parameters
        ----------
        path : str or path
            Its ending is `.xlsx`, `.html` or `.txt`. A word processor opens the page as a table.

        Returns
        -------
        pathlib.Path
            The file that was written.

        Examples
        --------
        >>> import eixo
        >>> eixo.pca(eixo.example("students")).table().save("table1.xlsx").name
        'table1.xlsx'
        """
        from eixo.document.xlsx import as_xlsx

        require_choice("path", suffix := Path(path).suffix.lower(), FORMATS)
        if suffix == ".xlsx":
            content = as_xlsx([layout.sheet(self._table, "loadings_table")])
        else:
            text = _HTML_HEAD + self.to_html() if suffix == ".html" else self.to_text()
            content = f"{text}\n".encode(errors="replace")
        return write_file(path, lambda file: file.write_bytes(content), self._fit.provenance.files)

    def _repr_html_(self) -> str:
        from eixo.document.notebook import as_html

        table = self._table
        body: list[str | Grid] = [layout.grid(table), " ".join(layout.notes(table))]
        return as_html([Section(layout.title(table), body)])

    def _part(self) -> TablePart:
        return TablePart(self._table)
