"""Lay out sections as HTML for a notebook."""

from collections.abc import Iterable, Sequence
from html import escape

from eixo.document.sections import Bullets, Grid, Section


def as_html(sections: Iterable[Section]) -> str:
    body = "".join(
        f"<h4>{_text(section.title)}</h4>{''.join(map(_block, section.body))}"
        for section in sections
    )
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


def _block(block: str | Bullets | Grid) -> str:
    if isinstance(block, str):
        return f"<p>{_text(block)}</p>"
    if isinstance(block, Bullets):
        return f"<ul>{''.join(f'<li>{_text(item)}</li>' for item in block.items)}</ul>"
    rows = "".join(_row(row, "td", block) for row in block.rows)
    return f"<table><thead>{_row(block.header, 'th', block)}</thead><tbody>{rows}</tbody></table>"


def _row(cells: Sequence[str], tag: str, grid: Grid) -> str:
    sides = ["left" if column in grid.text_columns else "right" for column in range(len(cells))]
    inner = "".join(
        f'<{tag} style="text-align: {side}">{_text(cell)}</{tag}>'
        for cell, side in zip(cells, sides, strict=True)
    )
    return f"<tr>{inner}</tr>"


def _text(text: str) -> str:
    # Notebooks read text between two dollar signs as a formula, unless each is in its own element.
    return escape(text).replace("$", "<span>$</span>")
