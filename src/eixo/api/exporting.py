"""Everything that `export` and `--out` write."""

from collections.abc import Iterable
from functools import partial
from itertools import chain
from pathlib import Path

from eixo.model.fit import Fit
from eixo.outputs import PathLike, write_folder
from eixo.report.assemble import files
from eixo.report.part import Part
from eixo.store import write_model


def export(fit: Fit, parts: Iterable[Part], folder: PathLike, figures: str = "png") -> list[Path]:
    model = ("model.eixo", partial(write_model, fit))
    return write_folder(folder, chain(files(list(parts), figures), [model]), inputs=[fit.source])
