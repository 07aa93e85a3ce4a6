"""The two back ends draw the same figure from the same marks."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib import pyplot

import eixo
from eixo.plots.chart import Axis, Chart, Matrix
from eixo.plots.marks import Bars, Line, xy
from eixo.plots.mpl import figure as mpl
from eixo.plots.svg import figure as svg
from tests.plots.canvas import exported_figures, render

RESULT = eixo.pca(eixo.example("decathlon"), supplementary=["Rank", "Points", "Competition"])
FIGURES = exported_figures(RESULT)


def elements(figure):
    return ElementTree.fromstring(f"<svg>{''.join(svg.draw(figure, 'test').shapes)}</svg>")


def colours(markup):
    return set(re.findall(r"(?<!url\()#[0-9a-f]{6}\b", markup)) - {"#ffffff", "#000000", "#1f2429"}


@pytest.mark.parametrize("name", sorted(FIGURES.keys() - {"biplots", "scores_3d"}))
def test_both_have_the_same_colours_and_titles(name):
    figure = FIGURES[name]()
    ours = ElementTree.tostring(elements(figure), "unicode")
    with pyplot.rc_context({"svg.fonttype": "none"}):
        theirs = render(mpl.draw(figure), "svg").decode()
    muted = {"#5c6670"}  # only matplotlib draws the caption, which has this colour
    assert colours(ours) | muted == colours(theirs) | muted
    titles = [] if isinstance(figure, Matrix) else [figure.x.title, figure.y.title]
    assert all(title in ours and title in theirs for title in titles)


@pytest.mark.parametrize("axis", [0, 1])
def test_bars_in_svg_start_and_end_at_their_values(axis):
    bars = Bars(axis, np.array([2, 6]), np.array([3.0, -1]), ["#111111"] * 2, 4, thickness=2)
    chart = Chart([bars], Axis((0, 10)), Axis((0, 10)), (2, 2))
    unit = 2 * 72 * 1.44 / 10
    found = [
        [float(bar.get(name)) / unit for name in ("x", "y", "width", "height")]
        for bar in elements(chart).iter("rect")
    ]
    expected = [[1, 3, 2, 3], [5, 6, 2, 1]] if axis else [[4, 7, 3, 2], [3, 3, 1, 2]]
    np.testing.assert_allclose(found, expected, atol=1e-3)


def test_a_long_line_in_svg_is_thinned_and_keeps_its_peak():
    y = np.zeros(100_000)
    y[54_321] = 1
    chart = Chart([Line(xy(np.arange(len(y)), y))], Axis((0, len(y))), Axis((0, 1)), (5, 3))
    corners = elements(chart).find("polyline").get("points").split()
    assert len(corners) <= 1500
    assert sum(corner.endswith(",0.0") for corner in corners) == 1
