"""The options that add outliers and a rotation to an analysis."""

from dataclasses import dataclass
from typing import Any

import click

from eixo.cli.options import topic
from eixo.messages import Option, _
from eixo.model.fit import Fit
from eixo.report.part import Part
from eixo.report.parts.rotation import Rotated
from eixo.stats.outliers import LEVEL
from eixo.stats.rotation import METHODS, rotate


class _EitherMark(click.FloatRange):
    """Takes 0,95 as well as 0.95."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        with_point: Any = str(value).replace(",", ".")
        return super().convert(with_point, param, ctx)


level_option = click.option(
    "--level",
    type=_EitherMark(0, 1, min_open=True, max_open=True),
    metavar="LEVEL",
    help="Of the limits of T² and Q. The default is 0.99.",
)
study_options = topic(
    "Outliers and rotation",
    click.option("--outliers", is_flag=True, help="Flag rows by Hotelling's T² and by Q."),
    level_option,
    click.option("--rotate", type=click.Choice(METHODS), help="Rotate the components."),
    click.option(
        "--normalize/--no-normalize",
        default=None,
        help="Kaiser's normalisation in the rotation. It is on by default.",
    ),
)


@dataclass(frozen=True)
class StudyRequest:
    outliers: bool
    level: float | None
    rotate: str | None
    normalize: bool | None

    def __post_init__(self) -> None:
        if self.normalize is not None and self.rotate is None:
            raise click.UsageError(
                _(
                    "{option} needs {other}.",
                    option=Option("normalize", self.normalize),
                    other=Option("rotate"),
                )
            )

    @property
    def outlier_level(self) -> float | None:
        """None unless outliers were asked for."""
        return self.level or (LEVEL if self.outliers else None)

    def rotation(self, fit: Fit) -> list[Part]:
        if self.rotate is None:
            return []
        return [Rotated(rotate(fit, self.rotate, normalize=self.normalize is not False))]
