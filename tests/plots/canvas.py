"""Read a drawn figure back, in pixels, as a reader would see it."""

import io
from itertools import combinations

import numpy as np
import pandas as pd

import eixo
from eixo.workflow import Request, analyse


def students(**options):
    return eixo.pca(eixo.example("students"), **options)


def decathlon(**options):
    return eixo.pca(eixo.example("decathlon"), exclude=["Rank", "Points"], **options)


def simulated(n_rows, n_columns=5, seed=0):
    """Two factors and noise."""
    random = np.random.default_rng(seed)
    values = random.standard_normal((n_rows, 2)) @ random.standard_normal((2, n_columns))
    values += random.standard_normal(values.shape)
    return pd.DataFrame(values).add_prefix("measure ")


def render(drawn, format="png", **options):
    file = io.BytesIO()
    drawn.get_figure(root=True).savefig(file, format=format, **options)
    return file.getvalue()


def marked(ax, kind):
    """The visible artists of one kind, such as "arrow", "row" or "variable"."""
    return [one for one in ax.get_children() if one.get_label() == f"_{kind}" and one.get_visible()]


def exported_figures(result):
    """By name, what describes each figure that an export has."""
    parts = analyse(result._fit, Request()).parts
    return {name: draw for part in parts for name, draw in part.figures()}


def caption(ax):
    return " ".join(word for text in marked(ax, "caption") for word in text.get_text().split())


def dots(ax, kind="rows"):
    return np.vstack([np.empty((0, 2)), *(layer.get_offsets() for layer in marked(ax, kind))])


def arrow_tips(ax):
    """In pixels from the origin: the corner of each arrow's outline that is farthest from it."""
    ax.figure.draw_without_rendering()
    origin, tips = ax.transData.transform((0, 0)), []
    for arrow in marked(ax, "arrow"):
        path = arrow.get_path()
        corners = ax.transData.transform(path.vertices[path.codes != path.CLOSEPOLY]) - origin
        tips.append(corners[np.hypot(*corners.T).argmax()])
    return np.array(tips)


def degrees_between(first, second):
    return np.degrees(np.arccos(first @ second / np.hypot(*first) / np.hypot(*second)))


def labels(ax):
    return [text for kind in ("variable", "row", "group", "category") for text in marked(ax, kind)]


def boxes_as_saved(ax, format="png", **options):
    """Each label's box and the frame's, measured by the renderer that wrote the file."""
    found = {}

    def measure(event):
        found["frame"] = ax.bbox.frozen()
        texts = labels(ax) + marked(ax, "shortfall")
        found["boxes"] = [text.get_window_extent(event.renderer) for text in texts]

    listener = ax.figure.canvas.mpl_connect("draw_event", measure)
    render(ax, format, **options)
    ax.figure.canvas.mpl_disconnect(listener)
    return found["boxes"], found["frame"]


def assert_apart(ax, format="png", **options):
    boxes, frame = boxes_as_saved(ax, format, **options)
    assert boxes
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))
    assert all(frame.contains(*box.p0) and frame.contains(*box.p1) for box in boxes)


def assert_nothing_cut_off(drawn):
    page = drawn.get_figure(root=True)
    page.draw_without_rendering()
    content, paper = page.get_tightbbox(), page.bbox_inches.padded(0.02)
    assert paper.contains(*content.p0)
    assert paper.contains(*content.p1)
