"""What the report colours the rows by, and which groups it compares."""

from dataclasses import replace
from typing import Any

from eixo.analyses.common.page import Page
from eixo.analyses.common.sampling import with_rows
from eixo.analyses.scores import ScoresAnalysis
from eixo.analyses.scores.figures import colouring
from eixo.analyses.scores.figures.components import Components, principal
from eixo.messages import _
from eixo.model.fit import Fit, remember
from eixo.model.supplements import Grouping
from eixo.tables.table import Kind

MOST_CATEGORY_COLUMNS = 8


@remember
def plane(page: Page) -> Components:
    """Return the first two components, or the only one."""
    return principal(page.leading, None, 2, (1, 2))


@remember
def colours(page: Page) -> list[Any]:
    """List what rows can be coloured by: the colour asked for, supplements and any categories."""
    if (data := page.fit.data) is None:
        return []
    table, names = data.table, [column.name for column in data.supplements]
    for column in table.of_kind(Kind.CATEGORY, Kind.TEXT, Kind.BOOLEAN).tolist():
        name, most = table.names[column], min(colouring.MOST_GROUPS, len(page.drawn) / 2)
        readable = name not in table.unreadable and len(names) < MOST_CATEGORY_COLUMNS
        if readable and 1 < len(set(map(str, table.cells(column, page.drawn)))) <= most:
            names.append(name)
    color = page.options(ScoresAnalysis).color
    asked = [] if color is None or color is False else [color]
    return [*asked, *list(dict.fromkeys(names))[:MOST_CATEGORY_COLUMNS]]


@remember
def groups(page: Page) -> tuple[Any, Grouping] | None:
    """Return the first of `colours` that is categorical and not analysed, with its grouping."""
    for color in colours(page):
        assert page.fit.data is not None
        column = colouring.read(page.fit.data, color)
        if isinstance(column, Grouping) and column.name not in page.fit.variables:
            return color, column
    return None


@remember
def with_groups(page: Page) -> Fit:
    """Return `page.leading`, with the groups as the first of its supplementary columns."""
    fit, data = page.leading, page.leading.data
    if data is None or (found := groups(page)) is None:
        return fit
    _color, grouping = found
    others = (column for column in data.supplements if column.name != grouping.name)
    named = replace(grouping, name=_("Group")) if grouping.name is None else grouping
    fit = fit.with_data(replace(data, supplements=(named, *others)))
    return with_rows(fit, page.drawn) if page.is_sample else fit
