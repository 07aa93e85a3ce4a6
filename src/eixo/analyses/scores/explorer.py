"""The data of the interactive biplot. Each view is laid out here, and the script only draws it."""

from base64 import b64encode
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from eixo.analyses.common.page import Page
from eixo.analyses.common.sampling import with_rows
from eixo.analyses.outliers.distances import Outliers
from eixo.analyses.scores import ScoresAnalysis
from eixo.analyses.scores.colours import colours, plane
from eixo.analyses.scores.figures.arrows import NamedPoints
from eixo.analyses.scores.figures.biplot import biplot_plane, scaling_caption
from eixo.analyses.scores.figures.cloud import RowOptions, cloud_of, describe_blank, describe_marks
from eixo.analyses.scores.figures.cloud_marks import dot_style, paint
from eixo.analyses.scores.figures.colouring import Colouring, Groups, colouring
from eixo.analyses.scores.figures.components import principal
from eixo.analyses.scores.scalings import Scaling, row_coordinates
from eixo.analyses.variables.formulas import communalities
from eixo.arrays import AnyArray, IndexArray
from eixo.document.blocks import Explorer
from eixo.messages import _, printable
from eixo.model.data import Data
from eixo.model.fit import Fit
from eixo.model.projection import scores
from eixo.plots import palette
from eixo.plots.picking import largest
from eixo.plots.svg.elements import SHAPES
from eixo.plots.svg.figure import draw_key
from eixo.plots.text import labels

MOST_VALUES, VALUES_OF_MORE = 15, 8
MOST_CELLS = 700_000  # scores and values, which are most of a large page's weight
COLOURS = ("INK", "MUTED", "FAINT", "ROW_NAMES", "VARIABLES", "SUPPLEMENTARY", "VERMILION")


def explorer(page: Page) -> Explorer:
    whole = plane(page).fit
    data = whole.require_data(_("scores"))
    extra = np.union1d(page.flagged, data.supplementary_rows[: len(page.drawn)])
    rows = np.union1d(page.drawn, extra)
    sampled = page.is_sample or len(rows) < data.table.n_rows
    fit = with_rows(whole, page.drawn, extra) if sampled else whole
    components = principal(fit, None, fit.n_components)
    cloud = cloud_of(components, components.std, RowOptions(False, False))
    caption = [*describe_marks(cloud), *describe_blank(len(rows) - len(cloud.rows))]
    rows, (area, opacity) = rows[cloud.rows], dot_style(len(cloud.rows))
    colourings = list(_colourings(page, data, rows))
    # The outliers added to a sample would look like a ring in the data, unless they are coloured.
    coloured = len(colourings) - 1 if sampled and len(page.flagged) else 0
    if colouring(data, page.options(ScoresAnalysis).color, rows[:1]) is not None:
        coloured = 1
    facts = {
        "components": components.titles,
        "names": list(map(printable, data.labels.texts(rows))),
        # In standard deviations, which single precision holds whatever the units.
        "scores": _packed(scores(fit)[cloud.rows] / components.std, "<f4"),
        "units": {one.value: row_coordinates(fit, components.std, one).tolist() for one in Scaling},
        "marks": _packed(np.where(cloud.supplementary, 2, cloud.estimated), "i1"),
        "planes": dict(_planes(fit, caption)),
        "colourings": [_paint(name, one, len(rows)) for name, one in colourings],
        "coloured": coloured,
        "dot": {"radius": max(0.85 * area**0.5, 1.6), "opacity": opacity},
        "shapes": SHAPES,
        "palette": {name.lower(): getattr(palette, name) for name in COLOURS},
        **_values(whole, data, rows),
    }
    return Explorer(facts, _words() | {"sample": _sample(page) if sampled else ""})


def _planes(fit: Fit, caption: list[str]) -> Iterator[tuple[str, object]]:
    for first, second in combinations(range(fit.n_components), 2):
        components = principal(fit, (first + 1, second + 1), 2)
        for scaling in Scaling:
            laid_out = biplot_plane(components, scaling, RowOptions())
            assert laid_out.cloud is not None
            said = [*scaling_caption(scaling, laid_out.stretch), *laid_out.arrows.caption]
            said += [*laid_out.supplementary_arrows.caption, *laid_out.categories.caption, *caption]
            means = zip(laid_out.categories.names, laid_out.categories.points.tolist(), strict=True)
            layout = {
                "view": laid_out.view.corners.tolist(),
                "arrows": _arrows(laid_out.arrows, laid_out.stretch),
                "extra": _arrows(laid_out.supplementary_arrows, laid_out.stretch),
                "means": list(means),
                "circle": laid_out.circle and laid_out.stretch * laid_out.circle,
                "named": laid_out.cloud.named.tolist(),
                "caption": " ".join(said),
            }
            yield f"{first} {second} {scaling.value}", layout


def _arrows(arrows: NamedPoints, stretch: float) -> list[object]:
    return list(zip(arrows.names, (stretch * arrows.points).tolist(), strict=True))


def _colourings(page: Page, data: Data, rows: IndexArray) -> Iterator[tuple[str, Colouring]]:
    yield _("Nothing"), None
    seen = set()
    for color in colours(page):
        if (found := colouring(data, color, rows)) is not None and found.name not in seen:
            seen.add(found.name)
            yield found.name or _("The values given"), found
    if isinstance(page.outliers, Outliers):
        flagged = page.outliers.flagged[rows].astype(np.intp)
        yield _("Outliers"), Groups("", flagged, (_("Within the limits"), _("Flagged")), "")


def _paint(name: str, found: Colouring, count: int) -> dict[str, object]:
    painted = paint(found, count)
    return {
        "name": name,
        "codes": _packed(painted.codes, "i1"),
        "colours": painted.colours,
        "shapes": painted.shapes,
        "levels": found.levels if isinstance(found, Groups) else (),
        "key": draw_key(painted.key),
    }


def _values(fit: Fit, data: Data, rows: IndexArray) -> dict[str, object]:
    """Pack the rows' original values. Of many variables, only the best represented are kept."""
    count = len(fit.variables) if len(fit.variables) <= MOST_VALUES else VALUES_OF_MORE
    count = min(count, max(MOST_CELLS // len(rows) - fit.n_components, 3))
    names = [fit.variables[place] for place in np.sort(largest(communalities(fit), count)).tolist()]
    values = data.table.numbers(data.table.locate(names, "columns")).read(rows)
    rest = ""
    if count < len(fit.variables):
        rest = _(
            "The {count} best represented of {total:,} variables.",
            count=count,
            total=len(fit.variables),
        )
    with np.errstate(over="ignore"):
        return {"variables": labels(names), "values": _packed(values, "<f4"), "rest": rest}


def _packed(values: AnyArray, dtype: str) -> str:
    return b64encode(np.ascontiguousarray(values, dtype).tobytes()).decode()


def _sample(page: Page) -> str:
    assert page.fit.data is not None
    total = page.fit.data.part_of or page.fit.data.table.n_rows
    sentences = [
        _(
            "This is a random sample of {count:,} of the {total:,} rows. The search finds only the "
            "rows shown.",
            count=len(page.drawn),
            total=total,
        )
    ]
    if isinstance(page.outliers, Outliers) and len(page.flagged):
        sentences.append(
            _(
                "Flagged rows are added to it, the worst first: {count:,} of {total:,}.",
                count=len(page.flagged),
                total=page.outliers.counts[0],
            )
        )
    return " ".join(sentences)


def _words() -> dict[str, str]:
    """Translate the texts of the controls. The script fills in each `{count}` later."""
    return {
        "across": _("Across"),
        "up": _("Up"),
        "scaling": _("Scaling"),
        "distance": _("1: distance"),
        "correlation": _("2: correlation"),
        "colour": _("Colour by"),
        "search": _("Find a row"),
        "arrows": _("Arrows"),
        "zoom_in": _("Zoom in"),
        "zoom_out": _("Zoom out"),
        "reset": _("Reset"),
        "plot": _("Interactive biplot"),
        "keys": _(
            "With the plot in focus, the arrow keys move it, + and - zoom, 0 resets, and N and P "
            "go to the next and the previous row in view."
        ),
        "idle": _("Point at a row, or find one, to see its values."),
        "found": _("Rows found: {count}.", count="{count}"),
        "none": _("No row has that name."),
        "outside": _("Rows outside the view: {count}.", count="{count}"),
        "needs_script": _("The explorer needs JavaScript. The rest of the report does not."),
    }
