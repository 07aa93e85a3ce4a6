"""`result.report` and `--report`."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from eixo.model.fit import Fit
from eixo.outputs import PathLike, Writer, write_file
from eixo.report.assemble import standard_parts
from eixo.report.part import Part
from eixo.stats.chance import SEED
from eixo.stats.working_count import with_predicting_count, with_rotatable_count

FURTHER_TRIED = 20


def report(fit: Fit, parts: Sequence[Part], path: PathLike, source_code: str) -> Path:
    return write_file(path, page_writer(fit, parts, source_code), fit.files, [".html"])


def page_writer(fit: Fit, parts: Sequence[Part], source_code: str) -> Writer:
    from eixo.report.page.render import write_page

    return partial(write_page, fit, parts, source_code)


def script(fit: Fit, last_call: str) -> str:
    return f"import eixo\n\nresult = {fit.call}\n{last_call}"


def predicting(
    fit: Fit, target: Any, folds: int | None = None, seed: int = SEED
) -> tuple[Fit, list[Part]]:
    """The fit with the count that the target suggests, and the part that shows why."""
    from eixo.report.parts.cross_validation import Prediction
    from eixo.stats.cross_validation.validate import FOLDS, cross_validate

    found = cross_validate(fit, target, folds or FOLDS, seed=seed)
    if found.one_standard_error == 0 and fit.chosen_count is not None:
        # A count that the user chose must not hide that a larger one predicts.
        most = fit.n_components + FURTHER_TRIED
        found = cross_validate(fit, target, folds or FOLDS, most, seed=seed)
    return with_predicting_count(fit, found.one_standard_error, found.target), [Prediction(found)]


def asked_parts(
    fit: Fit, color: Any, rotate: str | None, target: Any, draws: int | None
) -> tuple[Fit, list[Part]]:
    """The usual parts and those asked for. Unlike the usual ones, these raise if they refuse."""
    from eixo.report.parts.bootstrap import Intervals
    from eixo.report.parts.rotation import Rotated
    from eixo.stats import rotation
    from eixo.stats.bootstrap.intervals import bootstrap

    fit, prediction = (fit, []) if target is None else predicting(fit, target)
    fit = fit if rotate is None else with_rotatable_count(fit)
    parts = [*standard_parts(fit, color), *prediction]
    if draws is not None:
        parts.append(Intervals(fit, bootstrap(fit, draws)))
    if rotate is not None:
        parts.append(Rotated(rotation.rotate(fit, rotate)))
    return fit, parts
