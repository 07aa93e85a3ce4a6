"""`result.report` and `--report`."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from eixo.model.fit import Fit
from eixo.outputs import PathLike, Writer, write_file
from eixo.report.assemble import standard_parts
from eixo.report.part import Part


def report(fit: Fit, parts: Sequence[Part], path: PathLike, source_code: str) -> Path:
    return write_file(path, page_writer(fit, parts, source_code), inputs=fit.files)


def page_writer(fit: Fit, parts: Sequence[Part], source_code: str) -> Writer:
    from eixo.report.page.render import write_page

    return partial(write_page, fit, parts, source_code)


def script(fit: Fit, last_call: str) -> str:
    return f"import eixo\n\nresult = {fit.call}\n{last_call}"


def asked_parts(
    fit: Fit, color: Any, rotate: str | None, target: Any, draws: int | None
) -> list[Part]:
    """The usual parts and those asked for. Unlike the usual ones, these raise if they refuse."""
    from eixo.report.parts.bootstrap import Intervals
    from eixo.report.parts.cross_validation import Prediction
    from eixo.report.parts.rotation import Rotated
    from eixo.stats import rotation
    from eixo.stats.bootstrap.intervals import bootstrap
    from eixo.stats.cross_validation.validate import cross_validate

    parts = standard_parts(fit, color)
    if draws is not None:
        parts.append(Intervals(fit, bootstrap(fit, draws)))
    if target is not None:
        parts.append(Prediction(cross_validate(fit, target)))
    if rotate is not None:
        parts.append(Rotated(rotation.rotate(fit, rotate)))
    return parts
