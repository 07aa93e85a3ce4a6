"""Everything that `export` and `--out` write."""

from collections.abc import Iterable
from functools import partial
from itertools import chain
from pathlib import Path

from eixo.api.reporting import page_writer
from eixo.model.fit import Fit
from eixo.outputs import PathLike, write_folder
from eixo.report.assemble import files
from eixo.report.long_tables import streamed_files
from eixo.report.part import Part
from eixo.store import write_model


def export(
    fit: Fit,
    parts: Iterable[Part],
    folder: PathLike,
    source_code: str,
    figures: str = "png",
    csv: str = "standard",
    level: float | None = None,
) -> list[Path]:
    parts = list(parts)
    page = ("report.html", page_writer(fit, parts, source_code))
    model = ("model.eixo", partial(write_model, fit))
    return write_folder(
        folder,
        chain(streamed_files(fit, level, csv), files(parts, figures, csv), [page, model]),
        inputs=fit.files,
    )
