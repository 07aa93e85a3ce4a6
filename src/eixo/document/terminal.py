"""Lay out sections as text. Users' names are never read as markup or control codes."""

from collections.abc import Iterable
from io import StringIO

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from eixo.document.sections import Bullets, Grid, Section
from eixo.messages import printable

USUAL_WIDTH, LARGEST_WIDTH = 80, 100


def show(sections: Iterable[Section]) -> None:
    console = Console(highlight=False)
    if not console.is_terminal:
        console.file.write(as_text(sections, min(console.width, USUAL_WIDTH)) + "\n")
        return
    console.width = min(console.width, LARGEST_WIDTH)
    _print(sections, console)


def as_text(sections: Iterable[Section], width: int = USUAL_WIDTH) -> str:
    text = StringIO()
    _print(sections, Console(file=text, width=width, color_system=None, force_jupyter=False))
    return "\n".join(line.rstrip() for line in text.getvalue().splitlines())


def _print(sections: Iterable[Section], console: Console) -> None:
    for index, section in enumerate(sections):
        if index:
            console.print()
        console.print(_text(section.title, "bold"))
        for block in section.body:
            console.print(_renderable(block))


def _renderable(block: str | Bullets | Grid) -> RenderableType:
    if isinstance(block, str):
        return _text(block)
    if isinstance(block, Bullets):
        table = Table.grid(padding=(0, 1))
        table.add_column()
        table.add_column(overflow="fold")
        for item in block.items:
            table.add_row("-", _text(item))
        return table
    table = Table(box=_RULE_UNDER_HEADER, show_edge=False, pad_edge=False, collapse_padding=True)
    for column, heading in enumerate(block.header):
        if column in block.text_columns:
            table.add_column(_text(heading), overflow="fold")
        else:
            table.add_column(_text(heading), justify="right", no_wrap=True)
    for row in block.rows:
        table.add_row(*map(_text, row))
    return table


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text), style=style, overflow="fold")


_RULE_UNDER_HEADER = box.Box("    \n    \n -- \n    \n    \n    \n    \n    \n", ascii=True)
