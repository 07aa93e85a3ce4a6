"""The elements of the HTML report, beyond the summary's paragraphs, bullets and grids."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from eixo.document.part import Part
from eixo.document.sections import Bullets, Grid, Section
from eixo.plots.chart import Chart, Matrix
from eixo.plots.svg.figure import Drawing, draw

Cell: TypeAlias = tuple[int, int]


@dataclass(frozen=True)
class Figure:
    title: str
    drawing: Drawing

    @classmethod
    def of(cls, title: str, chart: Chart | Matrix) -> "Figure":
        return cls(title, draw(chart, title))


@dataclass(frozen=True)
class Table:
    title: str
    grid: Grid
    tints: Mapping[Cell, str] = field(default_factory=dict)
    intervals: Mapping[Cell, str] = field(default_factory=dict)  # in small type, under the value


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Aside:
    """A remark in small type, such as why something is left out."""

    text: str


@dataclass(frozen=True)
class Meanings:
    """For each component, a leading sentence and the details."""

    entries: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Quote:
    """A paragraph to copy."""

    text: str


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Explorer:
    """The interactive biplot: the data that its script draws, and the texts of its controls."""

    data: Mapping[str, object]
    words: Mapping[str, str]


@dataclass(frozen=True)
class SideBySide:
    figures: Sequence[Figure]


Block: TypeAlias = (
    str
    | Bullets
    | Figure
    | Table
    | Heading
    | Aside
    | Meanings
    | Quote
    | Code
    | Explorer
    | SideBySide
)


@dataclass(frozen=True)
class Chapter:
    anchor: str
    title: str
    guide: str  # a text on how to read the chapter
    body: Sequence[Block]


@dataclass(frozen=True)
class Addition:
    """More blocks for a chapter that an earlier analysis opened."""

    anchor: str
    body: Sequence[Block]


@dataclass(frozen=True)
class Headline:
    """A number at the top of the page, and what it counts."""

    value: str
    meaning: str


@dataclass(frozen=True)
class Caution:
    """Something to be careful about, for the end of the findings."""

    text: str


@dataclass(frozen=True)
class Method:
    """A sentence of the methods paragraph."""

    text: str


PageItem: TypeAlias = Chapter | Addition | Headline | Caution | Method
FINDINGS = "findings"  # the anchor of the first chapter


def blocks_of(source: Part | Iterable[Section]) -> list[Block]:
    """Turn sections of the summary into blocks of the report. A table gets its section's title."""
    sections = source.sections() if isinstance(source, Part) else source
    blocks: list[Block] = []
    for section in sections:
        for block in section.body:
            if isinstance(block, Grid):
                blocks.append(Table(section.title, _without_blank_end(block)))
            elif isinstance(block, str) and blocks and isinstance(blocks[-1], str):
                blocks[-1] += f" {block}"  # consecutive lines are joined into one paragraph
            else:
                blocks.append(block)
    return blocks


def _without_blank_end(grid: Grid) -> Grid:
    """Drop the last column if it has neither a heading nor any text."""
    if grid.header[-1] or any(row[-1] for row in grid.rows):
        return grid
    return Grid(grid.header[:-1], [row[:-1] for row in grid.rows], grid.text_columns)
