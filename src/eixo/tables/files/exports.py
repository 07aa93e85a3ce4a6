"""Recognise the exports of DATASUS TabNet and IBGE SIDRA, which have symbols of their own."""

import re
from collections.abc import Sequence

from eixo.tables.files.rows import Row

_SIGNATURES = {
    "SIDRA": re.compile(r"Fonte: *IBGE\b|Tabela \d{2,} - |Variável - "),
    "TabNet": re.compile(
        r"Per[ií]odo: ?(\w{3}/)?\d{4}"
        r"|(?i:Fonte:.*(Ministério da Saúde|DATASUS|TabNet|\bMS/|\bSINAN|\bSINASC|/SUS\b))"
    ),
}


def recognise_export(head: Sequence[Row], tail: Sequence[Row], separator: str | None) -> str | None:
    """The system that wrote the table, by its titles and source line."""
    remarks = [row.filled()[0] for row in (*head, *tail) if len(row.filled()) <= 2]
    for system, signature in _SIGNATURES.items():
        if any(map(signature.match, remarks)):
            return system
    if separator == ";" and head and tail and _is_bare_tabnet(head, tail):
        return "TabNet"
    return None


def _is_bare_tabnet(head: Sequence[Row], tail: Sequence[Row]) -> bool:
    """With its titles cut off, a TabNet table still has both margins and never writes 0."""
    has_margins = head[0].cells[-1] == tail[-1].cells[0] == "Total"
    return has_margins and not any("0" in row.cells[1:] for row in head[1:])
