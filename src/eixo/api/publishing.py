"""`eixo.save_figure`."""

from __future__ import annotations

from functools import partial
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING

from eixo.messages import InputError, Option, _
from eixo.options import require_choice

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from eixo.outputs import PathLike

FORMATS = (".pdf", ".svg", ".eps", ".png", ".tif", ".tiff")
WIDTHS, FONT_SIZES = (2, 20), (4, 24)


def save_figure(
    figure: Axes | Figure,
    path: PathLike,
    width: float | None = None,
    *,
    font_size: float | None = None,
) -> str:
    """Save a figure for a paper, and return its caption, which is left out of it.

    Parameters
    ----------
    figure : matplotlib.axes.Axes or matplotlib.figure.Figure
        What a method of `result.plot` gave. It is changed to match the file.
    path : str or path
        A PDF, SVG, EPS, PNG or TIFF file. Fonts are embedded, and pixels are at 300 dpi.
    width : float, optional
        The width in inches, from 2 to 20, such as 3.5 for one column. By default it stays as it is.
    font_size : float, optional
        The size of the names in points, from 4 to 24. By default 8, or 6.5 under 5 inches.

    Returns
    -------
    str
        The caption, for the paper's own legend.

    Examples
    --------
    >>> import eixo
    >>> ax = eixo.pca(eixo.example("students")).plot.circle()
    >>> eixo.save_figure(ax, "figure1.pdf", width=3.5)
    "Each arrow ends at a variable's correlations with the two components."
    """
    from eixo.outputs import write_file
    from eixo.plots.mpl.canvas import Page, page_of, save
    from eixo.plots.mpl.publishing import fit_to_width, take_captions

    require_choice("path", Path(path).suffix.lower(), FORMATS)
    _require_within("width", width, *WIDTHS)
    _require_within("font_size", font_size, *FONT_SIZES)
    if not hasattr(figure, "get_figure"):
        raise InputError(_("Give the figure first, as a method of result.plot returns it."))
    page = page_of(figure)
    if not isinstance(page, Page) and (width or font_size):
        raise InputError(
            _(
                "This figure was drawn on your own Axes, so it keeps your size. Leave out "
                "{options}, or draw it without {ax}.",
                options=[Option("width"), Option("font_size")],
                ax=Option("ax"),
            )
        )
    caption = take_captions(page)
    if isinstance(page, Page):
        fit_to_width(page, width or page.get_figwidth(), font_size)
    write_file(path, partial(save, page))
    return caption


def _require_within(option: str, value: object, least: float, most: float) -> None:
    if value is not None and not (isinstance(value, Real) and least <= float(value) <= most):
        raise InputError(
            _(
                "{option} takes a number from {least} to {most}. Widths are in inches, and type "
                "is in points.",
                option=Option(option),
                least=least,
                most=most,
            )
        )
