"""The sentences of the methods paragraph on the table and on how it was treated."""

from collections.abc import Iterator

import numpy as np

from eixo.messages import _, ngettext
from eixo.messages.wording import LONGEST_LIST
from eixo.model.fit import Fit


def on_the_matrix(fit: Fit) -> Iterator[str]:
    variables = ngettext("{count:,} variable", "{count:,} variables", len(fit.variables))
    if fit.standardisation.center is None:
        if fit.standardisation.scaled or np.allclose(fit.standardisation.std, 1):
            yield _(
                "A principal component analysis (PCA) was performed on a correlation matrix of "
                "{variables}.",
                variables=variables,
            )
        else:
            yield _(
                "A principal component analysis (PCA) was performed on a covariance matrix of "
                "{variables}.",
                variables=variables,
            )
        if fit.n_rows is not None:
            yield _("It came from {n:,} observations.", n=fit.n_rows)
        return
    values = {
        "variables": variables,
        "n": fit.n_rows,
        "divisor": "n - 1" if fit.decomposition.ddof else "n",
    }
    if fit.standardisation.scaled:
        yield _(
            "A principal component analysis (PCA) was performed on the correlation matrix of "
            "{variables} and {n:,} observations, each variable being centred and scaled to unit "
            "variance (divisor {divisor}).",
            **values,
        )
    else:
        yield _(
            "A principal component analysis (PCA) was performed on the covariance matrix of "
            "{variables} and {n:,} observations, each variable being centred but not scaled "
            "(divisor {divisor}).",
            **values,
        )


def on_the_treatment(fit: Fit) -> Iterator[str]:
    for step in fit.preprocessing.steps:
        yield from step.methods()
    if fit.standardisation.column_weights is not None:
        yield _("The variables were given unequal weights.")
    if fit.effective_rows is not None and fit.effective_rows < (fit.n_rows or 0) - 1e-6:
        yield _("Observations were weighted (effective size {n:,.1f}).", n=fit.effective_rows)
    if fit.provenance.robust:
        yield _("Observations that a robust search found outlying were left out of the fit.")
    if (filling := fit.preprocessing.gap_filling) is not None:
        yield ngettext(
            "Missing cells ({cells:,}) were imputed by regularised iterative PCA with {count} "
            "component.",
            "Missing cells ({cells:,}) were imputed by regularised iterative PCA with {count} "
            "components.",
            filling.axes.shape[1],
            cells=filling.cells,
        )
    if (data := fit.data) is None:
        return
    if fit.rows.have_gaps and filling is None:
        yield _("Observations with missing values were left out of the fit.")
    if len(names := [column.name for column in data.supplements]) > LONGEST_LIST:
        yield _("Another {count:,} variables were treated as supplementary.", count=len(names))
    elif names:
        yield ngettext(
            "The variable {names!q} was treated as supplementary.",
            "The variables {names!q} were treated as supplementary.",
            len(names),
            names=names,
        )
    if count := len(data.supplementary_rows):
        yield ngettext(
            "{count:,} supplementary observation was projected after the fit.",
            "{count:,} supplementary observations were projected after the fit.",
            count,
        )
