"""The components that a figure is drawn on."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from eixo.analyses.rotation.formulas import Rotation
from eixo.analyses.variables import formulas as variables
from eixo.arrays import FloatArray, IndexArray
from eixo.messages import EixoError, InputError, Option, _, ngettext
from eixo.model import projection
from eixo.model.components import with_components
from eixo.model.fit import Fit
from eixo.model.frames import component_names
from eixo.model.settings import as_names
from eixo.plots.text import label

Choice: TypeAlias = int | str | Iterable[int | str] | None
Source: TypeAlias = Fit | Rotation


@dataclass(frozen=True, eq=False)
class Components:
    """Some principal or rotated components. Arrays have a column for each."""

    fit: Fit
    names: tuple[str, ...]
    positions: IndexArray  # their positions among all the principal or rotated components
    shares: FloatArray  # their shares of the total variance
    loadings: FloatArray
    correlations: FloatArray
    std: FloatArray
    turn: Callable[[FloatArray], FloatArray]  # maps the fit's scores to scores on these
    principal: bool = True
    orthogonal: bool = True
    caption: tuple[str, ...] = ()

    def scores(self) -> FloatArray:
        """Compute the scores of every row of the table."""
        return self.turn(projection.scores(self.fit))

    @property
    def titles(self) -> tuple[str, ...]:
        given = self.fit.decomposition.names
        names = (f"{key}: {label(given[key])}" if key in given else key for key in self.names)
        return tuple(
            _("{name} ({share:.1%})", name=name, share=share)
            for name, share in zip(names, self.shares, strict=True)
        )


def components_of(
    source: Source | Components, choice: Choice, usual: int, counts: Sequence[int] = ()
) -> Components:
    """Choose principal or rotated components, unless the caller has already done so."""
    if isinstance(source, Components):
        return source
    if isinstance(source, Rotation):
        return rotated(source, choice, usual, counts)
    return principal(source, choice, usual, counts)


def principal(fit: Fit, choice: Choice, usual: int, counts: Sequence[int] = ()) -> Components:
    """Take the chosen principal components, or by default the first `usual` ones.

    `counts` lists the numbers of components that the figure can draw.
    """
    caption: tuple[str, ...] = ()
    if choice is None and counts and fit.n_components < max(counts):
        kept, fit = fit.n_components, _with_at_least(fit, max(counts))
        if borrowed := component_names(fit.n_components)[kept:]:
            caption = (
                ngettext(
                    "{names} is drawn for reference, and is not among the kept components.",
                    "{names} are drawn for reference, and are not among the kept components.",
                    len(borrowed),
                    names=borrowed,
                ),
            )
    names = component_names(fit.n_components)
    chosen = choose(names, choice, usual, counts)
    return Components(
        fit,
        tuple(names[position] for position in chosen),
        chosen,
        variables.proportions(fit)[chosen],
        fit.loadings[:, chosen],
        variables.correlations(fit)[:, chosen],
        np.sqrt(fit.eigenvalues[chosen]),
        lambda scores: scores[:, chosen],
        caption=caption,
    )


def rotated(
    rotation: Rotation, choice: Choice, usual: int, counts: Sequence[int] = ()
) -> Components:
    fit, chosen = rotation.fit, choose(rotation.names, choice, usual, counts)
    std = np.sqrt(np.where(fit.variances > 0, fit.variances, np.inf))
    method = {"count": fit.n_components, "method": rotation.method}
    return Components(
        fit,
        tuple(rotation.names[position] for position in chosen),
        chosen,
        rotation.variance["proportion"][chosen],
        rotation.pattern[:, chosen],
        rotation.structure[:, chosen] / std[:, None],
        np.ones(len(chosen)),
        lambda scores: rotation.turn(scores)[:, chosen],
        principal=False,
        orthogonal=not rotation.oblique,
        caption=(
            _("{count} components rotated by {method}, with Kaiser normalisation.", **method)
            if rotation.normalized
            else _(
                "{count} components rotated by {method}, without Kaiser normalisation.", **method
            ),
        ),
    )


def has_plane(fit: Fit) -> bool:
    """Tell whether there are two components to draw, kept or not."""
    return _with_at_least(fit, 2).n_components >= 2


def choose(names: Sequence[str], choice: Choice, usual: int, counts: Sequence[int]) -> IndexArray:
    """Find the positions of components given by number, from 1, or by name."""
    if counts and len(names) < min(counts):
        raise InputError(
            _(
                "This figure needs {needed} components, and the result has only {names}. Draw the "
                "loadings or the scores instead.",
                needed=min(counts),
                names=list(names),
            )
        )
    if choice is None:
        return np.arange(min(usual, len(names)))
    chosen = [_position(names, one) for one in as_names(choice)]
    if not chosen or len(set(chosen)) < len(chosen) or (counts and len(chosen) not in counts):
        needed = max(counts, default=min(usual, len(names)))
        raise InputError(
            _(
                "{option} cannot be {value!q} for this figure. Give different components, as in "
                "{example}.",
                option=Option("components"),
                value=str(choice),
                example=str(tuple(range(1, needed + 1))),
            )
        )
    return np.array(chosen)


def _position(names: Sequence[str], component: object) -> int:
    typed = str(component).strip().upper()
    for position, name in enumerate(names):
        if typed in (name, str(position + 1)):
            return position
    raise InputError(
        _(
            "{option} names {value!q}, which is not a component of this result. Choose among "
            "{names}, by name or by number from 1.",
            option=Option("components"),
            value=str(component),
            names=list(names),
        )
    )


def _with_at_least(fit: Fit, count: int) -> Fit:
    """Extend the fit to `count` components if that is possible, or else return it unchanged."""
    with suppress(EixoError):
        return with_components(fit, max(count, fit.n_components))
    return fit
