"""The table of a paper, in the summary, the JSON and the exports."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from eixo.analyses.rotation import table_layout as layout
from eixo.analyses.rotation.table import LoadingsTable
from eixo.document.part import Part
from eixo.document.sections import Grid, Section
from eixo.document.sheet import Sheet, by_variable
from eixo.messages import _

COMPONENTS_SIDE_BY_SIDE = 6  # in a terminal; any more go into further grids
MOST_IN_RESIDUALS = 500  # variables
LARGE_RESIDUAL = 0.05  # as SPSS counts them


@dataclass(frozen=True)
class TablePart(Part):
    """The sorted loadings, the alphas, the score coefficients and the residual correlations."""

    table: LoadingsTable

    def sections(self) -> Iterator[Section]:
        table, step = self.table, COMPONENTS_SIDE_BY_SIDE
        body: list[str | Grid] = []
        for start in range(0, len(table.names), step):
            body += [layout.grid(table, slice(start, start + step)), ""]
        yield Section(layout.title(table), [*body[:-1], " ".join(layout.notes(table))])

    def facts(self) -> dict[str, object]:
        table = self.table
        facts = {
            "cutoff": table.cutoff,
            "components": table.names,
            "order": [str(table.fit.variables[at]) for at in table.order.tolist()],
            "loadings": table.loadings,
            "cross_loadings": table.cross_loadings,
            "communalities": table.communalities,
            "variance": table.variance,
            "reliability": self.reliability(),
            "score_coefficients": table.score_coefficients,
            "residuals": table.residuals if self.has_residuals else None,
            "notes": [*layout.notes(table), self.residuals_sentence()],
        }
        return {"table": facts}

    def sheets(self) -> Iterator[Sheet]:
        table, prefix = self.table, "" if self.table.rotation is None else "rotated_"
        yield layout.sheet(table, f"{prefix}loadings_table")
        columns = self.reliability()
        for name in ("variables", "reversed"):
            columns[name] = [", ".join(names) for names in columns[name]]
        yield Sheet.of(f"{prefix}reliability", {"component": table.names, **columns})
        coefficients = table.score_coefficients
        yield by_variable(f"{prefix}score_coefficients", table.fit, coefficients, table.names)
        if self.has_residuals:
            residuals = table.residuals
            yield by_variable("residual_correlations", table.fit, residuals, table.fit.variables)

    def reliability(self) -> dict[str, Any]:
        """Give the columns of the table that has a line for each component's scale."""
        table, components = self.table, range(len(self.table.names))
        return {
            "items": np.count_nonzero(table.keys, axis=0),
            "alpha": table.reliability.alpha,
            "standardized_alpha": table.reliability.standardized_alpha,
            "variables": [list(map(str, table.items(at))) for at in components],
            "reversed": [list(map(str, table.items(at, -1))) for at in components],
        }

    @property
    def has_residuals(self) -> bool:
        """Whether the residual correlations can be had, and are few enough to write out."""
        fit = self.table.fit
        at_hand = fit.decomposition.dispersion is not None or fit.rows.exist
        return at_hand and len(fit.variables) <= MOST_IN_RESIDUALS

    def residuals_sentence(self) -> str:
        """Say how well the components reproduce the correlations."""
        if not self.has_residuals:
            return _(
                "The residual correlations are not given. They need the rows or their "
                "correlations, and at most {most} variables.",
                most=MOST_IN_RESIDUALS,
            )
        residuals = self.table.residuals
        pairs = residuals[np.triu_indices(len(residuals), 1)]
        return _(
            "Residual correlations above {limit} in size: {count:,} of {total:,}.",
            limit=LARGE_RESIDUAL,
            count=int(np.sum(np.abs(pairs) > LARGE_RESIDUAL)),
            total=int(np.sum(~np.isnan(pairs))),
        )
