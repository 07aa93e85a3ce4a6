"""The methods of a result that write files."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from eixo.analyses.common.views import View
from eixo.api.calls import written_call
from eixo.messages import language
from eixo.workflow import Outcome, Request, analyse

if TYPE_CHECKING:
    import pandas as pd

    from eixo.model.fit import Fit
    from eixo.outputs import PathLike


class KeepingMethods(View):
    """The ways to keep a fit, with whatever is built on it."""

    @overload
    def augment(self, path: None = None, **options: Any) -> pd.DataFrame: ...

    @overload
    def augment(self, path: PathLike, *, csv: str | None = None, **options: Any) -> Path: ...

    def augment(
        self, path: PathLike | None = None, *, csv: str | None = None, **options: Any
    ) -> Any:
        """Give every row and column of your table, in its order, with the results beside it.

        The results are the scores and, if there are any, the rotated scores, the prediction, the
        index and the cluster. A row that was left out, such as a total, has none.

        Parameters
        ----------
        path : path, optional
            A `.csv`, `.parquet` or `.xlsx` file to write, in constant memory.
        csv : {"standard", "excel-br"}, optional
            By default, "excel-br" if the input has decimal commas.
        **options
            Further analyses, such as `index=`, `clusters=` or `rotate=`.

        Returns
        -------
        pandas.DataFrame or pathlib.Path
            The table or, with `path`, the file.

        Examples
        --------
        >>> import eixo
        >>> result = eixo.pca(eixo.example("students"), 1)
        >>> list(result.composite("Nota_final").augment())[-4:]
        ['Nota_final', 'PC1', 'index', 'index_group']
        """
        from eixo.report.augmented import augmented_frame, save_augmented

        fit = self._with(options)
        return augmented_frame(fit) if path is None else save_augmented(fit, path, csv)

    def save(self, path: PathLike, **options: Any) -> Path:
        """Write the model, without any of the rows, for `eixo.load` and `eixo project`.

        Parameters
        ----------
        path : path
            The file, which usually ends in `.eixo`.
        **options
            Analyses for the model to hold too, such as `index=`, `clusters=` or `target=`.

        Returns
        -------
        pathlib.Path

        Examples
        --------
        >>> import eixo
        >>> result = eixo.pca(eixo.example("students"))
        >>> eixo.load(result.save("students.eixo")).n_components
        3
        """
        from eixo.report.assemble import save_model

        return save_model(self._with(options), path)

    def _with(self, options: dict[str, Any]) -> Fit:
        return self._analysed(options).fit if options else self._fit

    def _analysed(self, options: dict[str, Any]) -> Outcome:
        return analyse(
            self._fit, Request.of({**self._fit.provenance.options, **options}, fitted=True)
        )


class WritingMethods(KeepingMethods):
    """Each file is written whole or not at all, and never over the input."""

    def save_scores(self, path: PathLike) -> Path:
        """Write the scores, in constant memory.

        Parameters
        ----------
        path : path
            A CSV file, or one that ends in `.parquet`.

        Returns
        -------
        pathlib.Path

        Examples
        --------
        >>> import eixo
        >>> result = eixo.pca(eixo.example("students"))
        >>> result.save_scores("scores.csv").name
        'scores.csv'
        """
        from eixo.analyses.scores.part import scores_of_any_rows
        from eixo.report.row_tables import save_row_sheet

        return save_row_sheet(self._fit, scores_of_any_rows(self._fit), path)

    def report(self, path: PathLike, lang: str | None = None, **options: Any) -> Path:
        """Write the report, as one HTML page that needs no network.

        Parameters
        ----------
        path : path
            The page, which ends in `.html`.
        lang : {"en", "pt-BR"}, optional
            By default, the language in use.
        **options
            The options of the analyses, as in `eixo analyze`: `color`, `rotate`, `target`, `folds`,
            `bootstrap`, `permutations`, `level`, `index`, `clusters`, `seed` and the others.

        Returns
        -------
        pathlib.Path

        Examples
        --------
        >>> import eixo
        >>> result = eixo.pca(eixo.example("students"))
        >>> result.report("report.html", "pt-BR", rotate="varimax").name
        'report.html'
        """
        call = written_call("result.report", WritingMethods.report, locals())
        from eixo.report.assemble import save_report

        with language(lang):
            return save_report(self._analysed(options), path, self._script(call))

    def export(
        self,
        folder: PathLike,
        figures: str = "png",
        *,
        lang: str | None = None,
        csv: str = "standard",
        **options: Any,
    ) -> list[Path]:
        """Write the report, every table and figure, and the model into a folder.

        Parameters
        ----------
        folder : path
            Only eixo's own earlier outputs there are replaced.
        figures : {"png", "svg", "pdf", "none"}, default "png"
            The format of the figures.
        lang : {"en", "pt-BR"}, optional
            By default, the language in use.
        csv : {"standard", "excel-br"}, default "standard"
            "excel-br" has the semicolons and decimal commas of a Brazilian Excel.
        **options
            The options of the analyses, as in `eixo analyze`: `color`, `rotate`, `target`, `folds`,
            `bootstrap`, `permutations`, `level`, `index`, `clusters`, `seed` and the others.

        Returns
        -------
        list of pathlib.Path
            The files written.

        Examples
        --------
        >>> import eixo
        >>> result = eixo.pca(eixo.example("students"))
        >>> "scores.csv" in [path.name for path in result.export("results", "none")]
        True
        """
        call = written_call("result.export", WritingMethods.export, locals())
        from eixo.report.assemble import export

        with language(lang):
            return export(self._analysed(options), folder, self._script(call), figures, csv)

    def _script(self, last_call: str) -> str:
        return f"import eixo\n\nresult = {self._fit.provenance.call}\n{last_call}"
