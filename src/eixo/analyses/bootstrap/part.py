"""The bootstrap in the summary, the JSON and the exports."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from eixo.analyses.bootstrap.intervals import Bootstrap, Interval
from eixo.analyses.variables.part import strongest
from eixo.arrays import AnyArray
from eixo.document.part import Drawing, Part
from eixo.document.sections import MOST_COMPONENTS_SHOWN, Grid, Section, bullets, fixed, percent
from eixo.document.sheet import Sheet
from eixo.messages import _, number
from eixo.model.fit import Fit
from eixo.model.frames import component_names

LOADINGS_SHOWN = 3


@dataclass(frozen=True)
class BootstrapPart(Part):
    fit: Fit
    bootstrap: Bootstrap

    def sections(self) -> Iterator[Section]:
        found = self.bootstrap
        names = component_names(len(found.angles))
        rows = [
            (
                name,
                interval_text(found.eigenvalues, place, lambda value: number(value, "#.4g")),
                interval_text(found.proportions, place, partial(percent, decimals=1)),
                f"{fixed(found.angles[place], 0)}°",
                _("yes") if found.stable[place] else _("no"),
            )
            for place, name in enumerate(names[:MOST_COMPONENTS_SHOWN])
        ]
        lead = _(
            "{level:g}% intervals, from {draws:,} resamples of the rows.",
            level=100 * found.level,
            draws=found.draws,
        )
        grid = Grid(("", _("Eigenvalue"), _("Variance"), _("Axis turns by"), _("Stable")), rows)
        yield Section(_("Bootstrap"), [lead, grid, *bullets(found.notes)])
        yield Section(_("Intervals of the loadings"), [self._loadings(names[:LOADINGS_SHOWN])])

    def figures(self) -> Iterator[tuple[str, Drawing]]:
        from eixo.analyses.retention.rules import retention
        from eixo.analyses.variables.loadings_figure import loadings
        from eixo.analyses.variance.scree import scree

        yield "bootstrap_scree", lambda: scree(self.fit, retention(self.fit), self.bootstrap)
        yield "bootstrap_loadings", partial(loadings, self.fit, bootstrap=self.bootstrap)

    def facts(self) -> dict[str, object]:
        found = self.bootstrap
        intervals = {
            name: vars(part)
            for name, part in (self._of_components() | self._of_variables()).items()
        }
        about = {"draws": found.draws, "level": found.level, "notes": list(map(str, found.notes))}
        return {"bootstrap": about | intervals | {"stability": stability(found)}}

    def sheets(self) -> Iterator[Sheet]:
        names = component_names(len(self.bootstrap.angles))
        columns = _columns(self._of_components()) | stability(self.bootstrap)
        yield Sheet.of("bootstrap_components", {"component": names, **columns})
        cells = {
            "variable": [str(variable) for variable in self.fit.variables] * len(names),
            "component": np.repeat(names, len(self.fit.variables)).tolist(),
        }
        yield Sheet.of("bootstrap_loadings", {**cells, **_columns(self._of_variables())})

    def _of_components(self) -> dict[str, Interval]:
        found = self.bootstrap
        return {
            "eigenvalues": found.eigenvalues,
            "proportions": found.proportions,
            "cumulative": found.cumulative,
        }

    def _of_variables(self) -> dict[str, Interval]:
        return {"loadings": self.bootstrap.loadings, "correlations": self.bootstrap.correlations}

    def _loadings(self, names: list[str]) -> Grid:
        loadings, write = self.bootstrap.loadings, partial(fixed, decimals=2)
        rows = [
            (
                str(self.fit.variables[line]),
                *(interval_text(loadings, (line, place), write) for place in range(len(names))),
            )
            for line in strongest(loadings.estimate[:, : len(names)]).tolist()
        ]
        return Grid(("", *names), rows)


def stability(found: Bootstrap) -> dict[str, AnyArray]:
    return {"angle": found.angles, "swapped": found.swapped, "stable": found.stable}


def interval_text(
    interval: Interval, place: int | tuple[int, int], write: Callable[[float], str]
) -> str:
    lower, upper = float(interval.lower[place]), float(interval.upper[place])
    return _("{lower} to {upper}", lower=write(lower), upper=write(upper))


def _columns(intervals: dict[str, Interval]) -> dict[str, AnyArray]:
    return {
        f"{name.removesuffix('s')}_{end}".removesuffix("_estimate"): values.ravel(order="F")
        for name, interval in intervals.items()
        for end, values in vars(interval).items()
    }
