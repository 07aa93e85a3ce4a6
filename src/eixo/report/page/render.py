"""Put the chapters in order, and write them with their style and scripts as one file."""

import re
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from eixo.messages import _, current_language, number, printable
from eixo.model.fit import Fit
from eixo.report.page.analyses import Analyses
from eixo.report.page.chapters import components, data, findings, methods, rows
from eixo.report.part import Part
from eixo.report.parts.overview import file_name
from eixo.solvers.threads import SINGLE_THREADED_BLAS

CHAPTERS = (
    findings.findings,
    data.data,
    data.correlations,
    data.scaling,
    components.variance,
    components.loadings,
    rows.biplots,
    rows.exploring,
    rows.groups,
    rows.supplements,
    rows.outliers,
    components.rotation,
    components.prediction,
)


_VALUE = (
    r"keep|drop|zero|missing|none|labels|numbers|impute|complete|hellinger|clr|snv|[.,](?= )|-?\d+"
)
_FLAG = rf"(?<=[ (])--[a-z][a-z-]*(?: (?:{_VALUE})(?![\w/]))?"


def write_page(fit: Fit, parts: Sequence[Part], source_code: str, path: Path) -> None:
    """`parts` are the analyses asked for, and `source_code` is what a user runs to get this."""
    study = Analyses(fit, parts)
    with SINGLE_THREADED_BLAS.held():  # many small products, on which threads only wait
        chapters = [chapter for write in CHAPTERS if (chapter := write(study)) is not None]
    page = (
        _templates()
        .get_template("page.html")
        .render(
            language=current_language(),
            decimal=number(0.5)[1],
            file=file_name(fit),
            headline=list(findings.headline(study)),
            chapters=[*chapters, methods.methods(study, source_code)],
            words=_words(),
        )
    )
    path.write_text(page, encoding="utf-8", errors="replace")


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
    """With options such as --no-scale set as code, so that no line breaks within one."""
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
