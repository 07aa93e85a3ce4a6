"""The options of `eixo analyze` that ask how many components, how sure, and what they mean."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import click

from eixo.cli.options import take, topic
from eixo.messages import _
from eixo.model.fit import Fit
from eixo.model.streaming.streamed import in_memory_if_room
from eixo.report.part import Part
from eixo.report.parts.retention import AllRules, Recommended
from eixo.stats.chance import FEWEST_DRAWS, SEED
from eixo.stats.retention.rules import retention
from eixo.tables.table import Table

_DRAWS: dict[str, Any] = {"type": click.IntRange(min=FEWEST_DRAWS), "metavar": "[N]"}

inference_options = topic(
    "How many components, and how sure",
    click.option("--retention", is_flag=True, help="Compare the retention rules."),
    click.option("--describe", is_flag=True, help="Say what each kept component means."),
    click.option("--adequacy", is_flag=True, help="Show KMO and Bartlett's test."),
    click.option(
        "--bootstrap",
        is_flag=False,
        flag_value=1000,
        help="Give intervals, from 1,000 resamples or N.",
        **_DRAWS,
    ),
    click.option(
        "--permutations",
        is_flag=False,
        flag_value=999,
        help="Test the structure and each axis, with 999 shuffles or N.",
        **_DRAWS,
    ),
    click.option(
        "--target",
        metavar="NAME",
        help="Find the count that best predicts this column, which is not analysed.",
    ),
    click.option(
        "--folds",
        type=click.IntRange(min=2),
        metavar="N",
        help="The folds for --target. The default is 10.",
    ),
    click.option(
        "--seed",
        type=click.IntRange(min=0),
        default=SEED,
        metavar="N",
        help="The seed of random draws and folds. The default is 0.",
    ),
)


@dataclass(frozen=True)
class Inference:
    retention: bool
    describe: bool
    adequacy: bool
    bootstrap: int | None
    permutations: int | None
    target: str | None
    folds: int | None
    seed: int

    @classmethod
    def take_from(cls, options: dict[str, Any], table: Table) -> "Inference":
        """What is left in `options` is for the fit, which gets the seed and loses the target."""
        asked = take(cls, options)
        if asked.folds is not None and asked.target is None:
            raise click.UsageError(_("--folds needs a column to predict: give --target."))
        options["seed"] = asked.seed
        if asked.target is not None:
            [column] = table.locate([asked.target], "target")
            options["exclude"] = (*options["exclude"], str(table.names[column]))
        return asked

    def predicting(self, fit: Fit) -> tuple[Fit, list[Part]]:
        if self.target is None:
            return fit, []
        from eixo.api.reporting import predicting

        return predicting(fit, self.target, self.folds, self.seed)

    def added_to(self, parts: list[Part], fit: Fit) -> list[Part]:
        rules = (AllRules if self.retention else Recommended)(
            retention(in_memory_if_room(fit) if self.retention else fit, seed=self.seed)
        )
        return [
            *(rules if isinstance(part, Recommended) else part for part in parts),
            *self._more(fit),
        ]

    def _more(self, fit: Fit) -> Iterator[Part]:
        """Each is imported when asked for, so that the plain summary starts quickly."""
        if self.describe:
            from eixo.report.parts.description import Meaning

            yield Meaning(in_memory_if_room(fit))
        if self.adequacy:
            from eixo.report.parts.adequacy import Suitability
            from eixo.stats.adequacy import adequacy

            yield Suitability(fit, adequacy(fit))
        if self.bootstrap is not None:
            from eixo.report.parts.bootstrap import Intervals
            from eixo.stats.bootstrap.intervals import bootstrap

            yield Intervals(fit, bootstrap(fit, self.bootstrap, seed=self.seed))
        if self.permutations is not None:
            from eixo.report.parts.permutation import Permutations
            from eixo.stats.permutation import permutation_test

            yield Permutations(permutation_test(fit, self.permutations, self.seed))
