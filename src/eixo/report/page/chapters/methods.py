"""A paragraph for a paper, and the way to run the analysis again."""

import platform
from collections.abc import Iterator
from importlib.metadata import version

import numpy as np

from eixo.messages import _, ngettext
from eixo.messages.wording import LONGEST_LIST
from eixo.model.fit import Fit
from eixo.model.time_order import time_order
from eixo.report.page.analyses import Analyses
from eixo.report.page.blocks import Aside, Block, Chapter, Code, Heading, Quote
from eixo.report.parts.bootstrap import Intervals
from eixo.report.parts.cross_validation import Prediction
from eixo.report.parts.retention import rule_title
from eixo.report.parts.rotation import Rotated
from eixo.stats.outliers import Outliers
from eixo.stats.variables import proportions

LIBRARIES = ("numpy", "scipy", "pandas", "polars")


def methods(study: Analyses, source_code: str) -> Chapter:
    sentences = [*_matrix(study.fit), *_treatment(study.fit), *_count(study), *_checks(study)]
    sentences.append(_("The analysis was run with eixo {version}.", version=version("eixo")))
    versions = [f"eixo {version('eixo')}", f"Python {platform.python_version()}"]
    versions += [f"{library} {version(library)}" for library in LIBRARIES]
    body: list[Block] = [
        Quote(" ".join(sentences)),
        Heading(_("To reproduce this report")),
        Code(source_code),
        Aside(
            _(
                "Made with {versions}. Random draws have fixed seeds, so the same data gives the "
                "same numbers.",
                versions=versions,
            )
        ),
    ]
    guide = _("The paragraph is ready for a paper. Add where the data came from.")
    return Chapter("methods", _("Methods"), guide, body)


def _matrix(fit: Fit) -> Iterator[str]:
    variables = ngettext("{count:,} variable", "{count:,} variables", len(fit.variables))
    if fit.center is None:
        if fit.scaled or np.allclose(fit.std, 1):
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
    values = {"variables": variables, "n": fit.n_rows, "divisor": "n - 1" if fit.ddof else "n"}
    if fit.scaled:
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


def _transform_title(transform: str) -> str:
    return {
        "log": _("the natural logarithm"),
        "log1p": "log(1 + x)",
        "sqrt": _("the square root"),
        "hellinger": _("the Hellinger transformation"),
        "clr": _("the centred log-ratio"),
        "snv": _("the standard normal variate"),
    }[transform]


def _treatment(fit: Fit) -> Iterator[str]:
    if fit.transform is not None:
        yield _(
            "Before centring, {name} was applied to the values.",
            name=_transform_title(fit.transform),
        )
    if fit.column_weights is not None:
        yield _("The variables were given unequal weights.")
    if fit.effective_rows is not None and fit.effective_rows < (fit.n_rows or 0) - 1e-6:
        yield _("Observations were weighted (effective size {n:,.1f}).", n=fit.effective_rows)
    if fit.robust:
        yield _("Observations that a robust search found outlying were left out of the fit.")
    if fit.imputed is not None:
        yield ngettext(
            "Missing cells ({cells:,}) were imputed by regularised iterative PCA with {count} "
            "component.",
            "Missing cells ({cells:,}) were imputed by regularised iterative PCA with {count} "
            "components.",
            fit.imputed.axes.shape[1],
            cells=fit.imputed.cells,
        )
    if (data := fit.data) is None:
        return
    has_gaps = len(data.incomplete) or (fit.streamed is not None and fit.streamed.has_gaps)
    if has_gaps and fit.imputed is None:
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


def _count(study: Analyses) -> Iterator[str]:
    fit = study.fit
    if fit.chosen_count is None and study.retention.recommendation.count == 0:
        yield _("No component held clearly more variance than chance would give it.")
        return
    yield ngettext(
        "The first component was retained, explaining {share:.1%} of the variance.",
        "The first {count:,} components were retained, explaining {share:.1%} of the variance.",
        study.count,
        share=float(proportions(fit)[: study.count].sum()),
    )
    prediction = study.asked(Prediction)
    if prediction and fit.chosen_by == "target":
        yield _(
            "That is the fewest whose prediction of {name!q} came within one standard error of "
            "the best.",
            name=prediction.validation.target,
        )
    elif fit.chosen_by == "rotation":
        yield _("That is the fewest that can be rotated.")
    elif fit.chosen_by not in (None, "target", "recommended"):
        yield _("The number was chosen by the rule {rule!q}.", rule=rule_title(str(fit.chosen_by)))
    elif (fit.chosen_count is None or fit.chosen_by == "recommended") and len(fit.variables) > 1:
        yield from _recommended_by(study)


def _recommended_by(study: Analyses) -> Iterator[str]:
    """A rule is named only if the table of rules gives it the same count."""
    basis, verdicts = study.retention.recommendation.basis, study.rules.verdicts()
    agreeing = [rule for rule, verdict in verdicts.items() if verdict.count == study.count]
    if basis == "kaiser":
        yield _("The number was chosen by Kaiser's rule.")
    elif basis == "cliff":
        yield _("The number was chosen at the last clear drop of the scree.")
    elif basis == "reconstruction" and basis in agreeing:
        yield _("The number was chosen by cross-validation of the cells.")
    elif basis == "parallel" and basis in agreeing:
        yield _("The number was chosen by parallel analysis.")
    elif basis != "saved":
        yield _(
            "The number is the one that eixo recommends, from the eigenvalues that chance would "
            "give, the drops of the scree and cross-validation together."
        )
    if time_order(study.fit) is not None:
        yield _("The serial dependence of the observations was allowed for.")


def _checks(study: Analyses) -> Iterator[str]:
    if rotated := study.asked(Rotated):
        how = {"count": rotated.rotation.fit.n_components, "method": rotated.rotation.method}
        if rotated.rotation.normalized:
            yield _("The first {count} were rotated by {method}, with Kaiser normalisation.", **how)
        else:
            yield _("The first {count} were rotated by {method}, without normalisation.", **how)
    if isinstance(intervals := study.intervals, Intervals):
        yield _(
            "Percentile intervals at {level:.0%} were obtained from {draws:,} bootstrap resamples "
            "of {n:,} observations, and those of eigenvalues were extended to allow for bias.",
            level=intervals.bootstrap.level,
            draws=intervals.bootstrap.draws,
            n=intervals.fit.n_rows,
        )
        if n_blocks := intervals.bootstrap.n_blocks:
            yield _("The observations were resampled in {count:,} blocks.", count=n_blocks)
        if study.fit.imputed is not None:
            yield _("Each resample was estimated from its measured cells, by the EM algorithm.")
    if isinstance(outliers := study.outliers, Outliers):
        yield _(
            "Observations were screened with Hotelling's T² and the squared residual Q, at the "
            "{level:g}% level.",
            level=100 * outliers.limits.level,
        )
        if names := outliers.limits.from_bulk:
            yield _("A lognormal law was fitted to the quartiles of {names}.", names=names)
    if prediction := study.asked(Prediction):
        yield _(
            "The prediction of {name!q} from the components was assessed by {folds:,}-fold "
            "cross-validation, with the PCA refitted in each fold.",
            name=prediction.validation.target,
            folds=prediction.validation.folds,
        )
