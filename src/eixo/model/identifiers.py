"""Tell numbers that name the rows, or their groups, from numbers that measure them."""

import re
import unicodedata
from collections.abc import Hashable

import numpy as np

from eixo.arrays import AnyArray, Blocks, FloatArray, IndexArray
from eixo.tables.table import Names

HEAD = 6  # rows that are enough to rule out nearly every column

_SAVED_INDEX = re.compile(r"|Unnamed: 0(?:\.\d+)?|\.\.\.1|__index_level_0__")
_CODE = "id|ident|identifier|identificador|code|codigo|geocodigo|zip|zipcode|cep|cpf|cnpj|fips"
_UNIT_OF_STUDY = (
    "sample|amostra|row|linha|obs|observation|subject|sujeito|participante?|respondente?|patient"
    "|paciente|individual|individuo|student|aluno|plot|parcela|site|ponto|station|estacao|specimen"
)
_GROUP = (
    "rep|replicate|replication|repeticao|block|bloco|treatment|trt|tratamento|trat|group|grupo"
    "|class|classe|cluster|batch|lote|month|mes|day|dia|date|timestamp"
)
# These may as well be counted or measured: trees in a plot, a price index, a cod.
_THING = "index|indice|record|registro|case|caso|tree|animal|run|item|cod|no"
_NUMBER = "no|nr|num|number|numero"
_NOT_OXYGEN_DEMAND = r"(?!(?:mg|ppm|g|kg|in|out|inf|eff|influent|effluent|total|soluble|load)\b)"
_IDENTIFIER = re.compile(
    rf"(?:{_CODE})(?: .*)?|.*(?<! of)(?<! de)(?<!source) (?:{_CODE})|cod {_NOT_OXYGEN_DEMAND}.*"
    rf"|{_UNIT_OF_STUDY}|{_GROUP}|(?:{_UNIT_OF_STUDY}|{_GROUP}|{_THING})(?: (?:{_NUMBER})|id)"
    rf"|(?:n|{_NUMBER}) (?:da |do )?(?:{_UNIT_OF_STUDY}|registro)"
    r"|userid|geoid|pid|uid|seqn|ibge|cod(?:mun|ibge|uf)\w*|matricula|prontuario|c[od] mun.*"
    r"|barcode"
)
_MAY_IDENTIFY = re.compile(rf"{_THING}|{_NUMBER}|.* cod|c[od] .*")
_AXIS = re.compile(r"(?:wave ?length|wave ?number|comprimento de onda|raman shift)s?(?: .*)?")
_IF_FIRST = re.compile("index|indice|record|registro|case|caso|no")
# Among the measurements these are scores: how patient, a film's plot, the block design test.
_IF_LEADING = re.compile(
    "patient|paciente|individual|student|plot|parcela|site|block|group|grupo|treatment|rep|day|dia"
)
_CAPITAL_WITHIN_WORD = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ACCENT = re.compile("[\u0300-\u036f]")
_ABBREVIATED_CODE = re.compile(r"\bcód\b|\bcod\.", re.IGNORECASE)


def is_identifier_name(name: Hashable) -> bool:
    """Names such as `id`, `SampleID`, `Cód.` and `Plot`, but not `sample size` or `COD`."""
    return _IDENTIFIER.fullmatch(_words(name)) is not None


def is_saved_index(name: Hashable) -> bool:
    """What row names are called once a table has been saved and read again."""
    return _SAVED_INDEX.fullmatch(str(name)) is not None


def find_identifiers(values: Blocks, names: Names, starts_table: bool) -> IndexArray:
    """Positions of saved row names, counters, wavelengths, and whole numbers named as codes."""
    head = np.asarray(values.read(slice(0, HEAD)), dtype=np.float64)
    # In a table of two columns, or of very few rows, 1, 2, 3, ... is more likely a variable.
    may_count = len(head) == HEAD and len(names) > 2
    with np.errstate(invalid="ignore"):
        counting = _counts(head) & may_count
    found = [0] if starts_table and _names_the_rows(values, names[0]) else []
    for column in np.flatnonzero(_whole(head)).tolist():
        words = _words(names[column])
        is_named = bool(_IDENTIFIER.fullmatch(words)) or is_saved_index(names[column])
        if _IF_LEADING.fullmatch(words):
            named = column == 0 or column - 1 in found
        else:
            named = is_named or (starts_table and column == 0 and bool(_IF_FIRST.fullmatch(words)))
        doubtful = may_count and (is_named or _MAY_IDENTIFY.fullmatch(words))
        if column in found or not (named or doubtful or counting[column]):
            continue
        cells = _cells(values, column)
        # The first rows of a long, sorted file may all be of one group.
        in_order = doubtful and _are_sorted(cells) and (is_named or cells[-1] > cells[0])
        if _whole(cells) and (named or in_order or _counts(cells)):
            found.append(column)
    return np.array(found, dtype=np.intp)


def _words(name: Hashable) -> str:
    """Lower case with no accents. A name in another script stays as it is, and matches nothing."""
    text = _ABBREVIATED_CODE.sub("code ", str(name).replace("#", " no "))
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", text))
    return " ".join(re.findall(r"[^\W_]+|%", _CAPITAL_WITHIN_WORD.sub(" ", plain).lower()))


def _names_the_rows(values: Blocks, name: Hashable) -> bool:
    if not _AXIS.fullmatch(_words(name)):
        return is_saved_index(name)
    cells = _cells(values, 0)
    return _are_sorted(cells) or _are_sorted(-cells)


def _cells(values: Blocks, column: int) -> FloatArray:
    return np.asarray(values.read(columns=slice(column, column + 1)), dtype=np.float64)[:, 0]


def _whole(block: AnyArray) -> AnyArray:
    return np.asarray(
        (((block == np.round(block)) & np.isfinite(block)) | np.isnan(block)).all(axis=0)
    )


def _counts(block: AnyArray) -> AnyArray:
    return np.asarray((block[1:] - block[:-1] == 1).all(axis=0))


def _are_sorted(cells: FloatArray) -> bool:
    return bool((cells[1:] >= cells[:-1]).all())
