"""Figures for a paper."""

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from PIL import Image

import eixo
from eixo.plots.smoothing import lowess
from tests.plots.canvas import caption, decathlon, marked, render, simulated


@pytest.mark.parametrize("width", [3.5, 7])
@pytest.mark.parametrize("name", ["biplot", "biplots", "scree", "loadings", "correlations"])
def test_everything_fits_the_width_asked_for(tmp_path, name, width):
    drawn = getattr(decathlon(supplementary="Competition").plot, name)()
    eixo.save_figure(drawn, tmp_path / "figure.png", width)
    with Image.open(tmp_path / "figure.png") as image:
        pixels = np.asarray(image.convert("L"))
    assert pixels.shape[1] == 300 * width
    assert min(pixels[[0, -1]].min(), pixels[:, [0, -1]].min()) == 255


def test_the_caption_comes_back_and_the_type_is_embedded(tmp_path):
    ax = decathlon().plot.biplot()
    written = caption(ax)
    for _twice in range(2):
        assert eixo.save_figure(ax, tmp_path / "figure.pdf", 3.5, font_size=7) == written
    assert caption(ax) == ""
    assert {name.get_fontsize() for name in marked(ax, "variable")} == {7}
    assert b"/Type3" not in (tmp_path / "figure.pdf").read_bytes()


def test_refusals(tmp_path):
    with pytest.raises(eixo.EixoError, match="inches"):
        eixo.save_figure(decathlon().plot.scree(), tmp_path / "figure.pdf", 85)
    with pytest.raises(eixo.EixoError, match=r"\.pdf"):
        eixo.save_figure(decathlon().plot.scree(), tmp_path / "figure.docx")
    with pytest.raises(eixo.EixoError, match="your own Axes"):
        eixo.save_figure(
            decathlon().plot.scree(ax=pyplot.subplots()[1]), tmp_path / "figure.pdf", 3.5
        )
    assert not list(tmp_path.iterdir())


def test_a_caption_stays_on_a_small_page_of_the_callers():
    page, ax = pyplot.subplots(figsize=(3.5, 3.5), layout="constrained")
    render(decathlon().plot.biplot(scaling=2, ax=ax), dpi=page.dpi)
    assert marked(ax, "caption")[0].get_window_extent().y0 >= 0


def test_supplementary_arrows_can_be_chosen():
    result = eixo.pca(eixo.example("decathlon"), supplementary=["Rank", "Points"])
    ax = result.plot.biplot(variables=["100m", "Points"])
    render(ax)
    assert {name.get_text() for name in marked(ax, "variable")} == {"100m", "Points"}


def test_months_are_drawn_as_a_curve():
    names = [f"{year}/{month}" for year in (2019, 2020) for month in ("Jan", "Abr", "Jul", "Out")]
    ax = eixo.pca(pd.DataFrame(simulated(30, 8).to_numpy(), columns=names)).plot.loadings(1)
    assert ax.lines[-1].get_xdata().tolist() == (2019 + np.arange(8) / 4).tolist()


def test_the_curve_follows_large_rows_among_many_small_ones():
    random = np.random.default_rng(0)
    x = np.concatenate([random.uniform(0, 10, 24), random.uniform(2000, 5000, 16)])
    y = np.where(x < 10, 3 * x, x * random.normal(1, 0.05, 40))
    [curve] = lowess(x, y[:, None], np.ones(40))
    assert curve[-1, 1] == pytest.approx(x.max(), rel=0.1)
