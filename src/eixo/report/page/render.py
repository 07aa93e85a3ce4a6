"""Put the chapters in order, and write them with their style and scripts as one file."""

import platform
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path, PurePath

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from eixo.document.blocks import (
    FINDINGS,
    Addition,
    Aside,
    Block,
    Caution,
    Chapter,
    Code,
    Heading,
    Headline,
    Method,
    PageItem,
    Quote,
)
from eixo.document.sections import Bullets
from eixo.messages import _, current_language, number, printable
from eixo.solvers.threads import SINGLE_THREADED_BLAS
from eixo.workflow import Outcome

LIBRARIES = ("numpy", "scipy", "pandas", "polars")

_VALUE = (
    r"keep|drop|zero|missing|none|labels|numbers|impute|complete|hellinger|clr|snv|[.,](?= )|-?\d+"
)
_FLAG = rf"(?<=[ (])--[a-z][a-z-]*(?: (?:{_VALUE})(?![\w/]))?"


def write_page(outcome: Outcome, source_code: str, path: Path) -> None:
    """Write the report. `source_code` is what a user runs to get the same report again."""
    with SINGLE_THREADED_BLAS.held():  # many small products, on which threads only wait
        items = list(outcome.page_items())
    source = outcome.fit.provenance.source
    page = _templates().get_template("page.html")
    text = page.render(
        language=current_language(),
        decimal=number(0.5)[1],
        file=source and PurePath(source).name,
        headline=[(item.value, item.meaning) for item in items if isinstance(item, Headline)],
        chapters=[*_chapters(items), _methods(items, source_code)],
        words=_words(),
    )
    path.write_text(text, encoding="utf-8", errors="replace")


def _chapters(items: Sequence[PageItem]) -> Iterator[Chapter]:
    """Yield each chapter, with what later analyses add to it."""
    additions = [item for item in items if isinstance(item, Addition)]
    if cautions := [item.text for item in items if isinstance(item, Caution)]:
        heading = Heading(_("What to be careful about"))
        additions.append(Addition(FINDINGS, [heading, Bullets(cautions)]))
    for chapter in (item for item in items if isinstance(item, Chapter)):
        added = (block for one in additions if one.anchor == chapter.anchor for block in one.body)
        yield replace(chapter, body=[*chapter.body, *added])


def _methods(items: Sequence[PageItem], source_code: str) -> Chapter:
    sentences = [item.text for item in items if isinstance(item, Method)]
    sentences.append(_("The analysis was run with eixo {version}.", version=version("eixo")))
    versions = [f"eixo {version('eixo')}", f"Python {platform.python_version()}"]
    versions += [f"{library} {version(library)}" for library in LIBRARIES]
    body: list[Block] = [
        Quote(" ".join(sentences)),
        Heading(_("To reproduce this report")),
        Code(source_code),
        Aside(
            _(
                "Made with {versions}. Random draws have fixed seeds, so the same data gives the "
                "same numbers.",
                versions=versions,
            )
        ),
    ]
    guide = _("The paragraph is ready for a paper. Add where the data came from.")
    return Chapter("methods", _("Methods"), guide, body)


def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__, "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals["inlined"] = _inlined
    templates.filters |= {
        "kind": lambda block: type(block).__name__,
        "printable": printable,
        "flags": _flags,
    }
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return templates


def _flags(text: str) -> Markup:
    """Escape a text, and set options such as --no-scale as code so that no line breaks in one."""
    return Markup(re.sub(_FLAG, r"<code>\g<0></code>", str(escape(text))))


def _inlined(name: str) -> Markup:
    return Markup((files(__package__) / "assets" / name).read_text(encoding="utf-8"))


def _words() -> dict[str, str]:
    return {
        "title": _("Principal component analysis"),
        "contents": _("Contents"),
        "guide": _("How to read this."),
        "figure": _("Figure"),
        "table": _("Table"),
        "name": _("Name"),
        "interval": _("Interval"),
        "download": _("Download CSV"),
    }
