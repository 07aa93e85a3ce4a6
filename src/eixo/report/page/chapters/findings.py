"""What a reader in a hurry needs: the data, the count, the meanings and the cautions."""

from collections.abc import Iterator

from eixo.messages import _, ngettext, number
from eixo.model.components import with_components
from eixo.report.document import Bullets, percent
from eixo.report.page.analyses import MOST_DESCRIBED, Analyses
from eixo.report.page.blocks import Aside, Block, Chapter, Heading, Meanings
from eixo.report.parts.cross_validation import Prediction
from eixo.report.parts.outliers import Outlying
from eixo.report.parts.overview import method_of, size_of
from eixo.stats.description import sentences
from eixo.stats.diagnostics import all_notes
from eixo.stats.outliers import Outliers
from eixo.stats.retention.recommendation import advice
from eixo.stats.variables import proportions

LITTLE = 0.5  # of the variance
MANY_FLAGGED = 2  # times as many as chance would flag
FAR_PAST = 3  # times a limit


def headline(study: Analyses) -> Iterator[tuple[str, str]]:
    """A few numbers, each with what it counts."""
    fit, count = study.fit, study.count
    if fit.n_rows is not None:
        yield number(fit.n_rows, ","), _("rows fitted")
    yield number(len(fit.variables), ","), ngettext("variable", "variables", len(fit.variables))
    if fit.chosen_count is None and study.retention.recommendation.count == 0:
        yield "0", _("components above chance")
        return
    if fit.chosen_count is None:
        yield str(count), ngettext("component recommended", "components recommended", count)
    else:
        yield number(count, ","), ngettext("component kept", "components kept", count)
    yield percent(_held(study), 1), _("of the variance explained")


def findings(study: Analyses) -> Chapter:
    fit, count = study.fit, min(study.count, MOST_DESCRIBED)
    variables = _("The variables are {names!q}.", names=list(fit.variables))
    said = sentences(study.leading if study.is_sample else study.with_groups)[:count]
    body: list[Block] = [
        Heading(_("What the data holds")),
        " ".join([size_of(fit), method_of(fit), variables]),
        Heading(_("How many components")),
        " ".join(_count(study)),
        Heading(_("What the components mean")),
        Meanings([(str(lead), " ".join(map(str, rest))) for lead, *rest in said]),
        Aside(_("In brackets are the variables' correlations with the component.")),
    ]
    if count < study.count:
        first = _(
            "These are the first {shown} of {kept:,} components.", shown=count, kept=study.count
        )
        body.append(Aside(first))
    if prediction := study.asked(Prediction):
        title = _("Predicting {name!q}", name=prediction.validation.target)
        body += [Heading(title), prediction.conclusion()]
    if cautions := list(_cautions(study)):
        body += [Heading(_("What to be careful about")), Bullets(cautions)]
    return Chapter("findings", _("Findings"), "", body)


def _held(study: Analyses) -> float:
    return float(proportions(study.fit)[: study.count].sum())


def _count(study: Analyses) -> Iterator[str]:
    recommendation, chosen = study.retention.recommendation, study.fit.chosen_count
    if chosen is None:
        yield str(recommendation.reason)
        if recommendation.count:
            yield ngettext(
                "It holds {share:.1%} of the variance.",
                "Together they hold {share:.1%} of the variance.",
                study.count,
                share=_held(study),
            )
        return
    yield ngettext(
        "{count:,} component is kept, with {share:.2%} of the variance.",
        "{count:,} components are kept, with {share:.2%} of the variance.",
        chosen,
        share=_held(study),
    )
    yield str(advice(study.source))


def _cautions(study: Analyses) -> Iterator[str]:
    fit = study.fit
    yield from (str(note) for note in fit.notes if note.warns)
    if fit.imputed is not None and fit.n_rows is not None:
        yield ngettext(
            "{count:,} cell, {share:.1%} of the table, was missing and was filled in.",
            "{count:,} cells, {share:.1%} of the table, were missing and were filled in.",
            fit.imputed.cells,
            share=fit.imputed.cells / fit.n_rows / len(fit.variables),
        )
    yield from map(
        str, all_notes(with_components(study.leading, study.described))[len(fit.notes) :]
    )
    if study.is_sample:
        yield _(
            "The table was read a part at a time. The components and the count of outliers come "
            "from all of it. The rows named, the groups and the figures of rows come from a random "
            "{count:,} rows and the worst outliers.",
            count=len(study.drawn),
        )
    if _held(study) < LITTLE:
        yield _(
            "The summary is partial: {rest:.0%} of the variance lies in the later components, so "
            "rows that are close on the first ones may still differ.",
            rest=1 - _held(study),
        )
    if study.bootstrap is not None:
        yield from map(str, study.bootstrap.notes)
    if isinstance(outliers := study.outliers, Outliers) and len(worst := outliers.worst_first()):
        flagged, judged = outliers.counts
        expected = outliers.limits.false_alarm_rate * judged
        excess = max(outliers.t2_excess[worst[0]], outliers.q_excess[worst[0]])
        if flagged > MANY_FLAGGED * expected + 1 or excess > FAR_PAST:
            look = _("Look first at {names!q}.", names=outliers.labels.texts(worst[:3]))
            yield f"{Outlying(outliers).count_sentence()} {look}"
