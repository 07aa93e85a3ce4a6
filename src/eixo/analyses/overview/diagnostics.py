"""What a reader should know before trusting a fit."""

from collections.abc import Iterator

import numpy as np

from eixo.analyses.missing import filled_cells
from eixo.messages import Note, Option, note
from eixo.model.fit import Fit
from eixo.model.frames import component_names
from eixo.model.time_order import notes_on_time
from eixo.solvers.conventions import tied_groups

DOMINANT_SHARE = 0.8
# PC1 only measures size if it holds this share, of amounts with this coefficient of variation.
SIZE_SHARE, UNLIKE_SIZES, FEWEST_FOR_SIZE = 0.9, 0.7, 5
NEARLY_TIED = 0.1
EXACTLY_TIED = 1e-8
# Past the first few components, and below the mean eigenvalue, near ties are common and ignored.
COMPONENTS_WATCHED = 5


def all_notes(fit: Fit) -> tuple[Note, ...]:
    """Collect the decisions made on the table, then the cautions on the rows and eigenvalues."""
    on_rows = (*filled_cells.cautions(fit), *notes_on_time(fit))
    return (*fit.provenance.notes, *on_rows, *_dominance(fit), *_size(fit), *_ties(fit))


def _dominance(fit: Fit) -> Iterator[Note]:
    if fit.standardisation.scaled or len(fit.variables) < 2:
        return
    shares = fit.variances / fit.total_variance
    if shares.max() >= DOMINANT_SHARE:
        yield note(
            "The variable {name!q} dominates: it holds {share:.1%} of the variance, so PC1 is "
            "little more than that variable. {option} gives all variables the same say.",
            name=fit.variables[int(shares.argmax())],
            share=float(shares.max()),
            option=Option("scale", True),
        )


def _size(fit: Fit) -> Iterator[Note]:
    """Warn if PC1 only measures size, as in counts by state that all follow the population."""
    share, center = float(fit.spectrum[0] / fit.total_variance), fit.standardisation.center
    if share < SIZE_SHARE or fit.preprocessing.transform is not None or center is None:
        return
    are_amounts = (center > 0).all() and np.median(fit.standardisation.std / center) > UNLIKE_SIZES
    together = fit.loadings[:, 0] * np.sqrt(fit.spectrum[0]) >= SIZE_SHARE * np.sqrt(fit.variances)
    if len(fit.variables) >= FEWEST_FOR_SIZE and are_amounts and together.mean() >= SIZE_SHARE:
        yield note(
            "PC1 holds {share:.1%} of the variance and rises with nearly every variable, so it "
            "mostly measures how large each row is. To compare rows of different sizes, analyse "
            "rates or, for counts, their profiles, with {transform} and {scale}.",
            share=share,
            transform=Option("transform", "hellinger"),
            scale=Option("scale", False),
        )


def _ties(fit: Fit) -> Iterator[Note]:
    exact = [
        tied for tied in tied_groups(fit.spectrum, EXACTLY_TIED) if tied.start < fit.n_components
    ]
    for tied in exact[:COMPONENTS_WATCHED]:
        yield note(
            "{components} are tied, with the same eigenvalue, so their axes are not determined: "
            "any rotation of them fits as well.",
            components=component_names(tied.stop)[tied],
        )
    above_mean = int(np.sum(fit.spectrum > fit.total_variance / len(fit.variables)))
    watched = min(max(above_mean, 2), fit.n_components, COMPONENTS_WATCHED)
    for tied in tied_groups(fit.spectrum[: watched + 1], NEARLY_TIED):
        if not any(same.start <= tied.start and tied.stop <= same.stop for same in exact):
            yield note(
                "{components} are nearly tied (eigenvalues {values:#.3g}). Read them together: a "
                "small change in the data can turn or swap their axes.",
                components=component_names(tied.stop)[tied],
                values=fit.spectrum[tied].tolist(),
            )
