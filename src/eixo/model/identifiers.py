"""Tell numbers that name the rows from numbers that measure them."""

import re
import unicodedata
from collections.abc import Hashable

import numpy as np

from eixo.arrays import AnyArray, Blocks, IndexArray
from eixo.tables.table import Names

HEAD = 6  # rows that are enough to rule out nearly every column

_UNNAMED = re.compile(r"|Unnamed: 0|\.\.\.1|__index_level_0__")
_CODE = "id|ident|identifier|identificador|code|cod|codigo|geocodigo|zip|zipcode|cep|cpf|cnpj|fips"
_COUNTED = "sample|amostra|row|linha|index|indice|obs|observation|subject|record|registro"
_NUMBER = "n|no|nr|num|number|numero"
_IDENTIFIER = re.compile(
    rf"(?:{_CODE})(?: .*)?|.*(?<! of)(?<! de) (?:{_CODE})"
    rf"|(?:{_COUNTED})(?: (?:{_NUMBER}))?|(?:{_NUMBER}) (?:da |do )?(?:{_COUNTED})"
    r"|(?:sample|row|subject|patient|user|record)id|ibge"
)
_CAPITAL_WITHIN_WORD = re.compile(r"(?<=[a-z])(?=[A-Z])")


def is_identifier_name(name: Hashable) -> bool:
    """Names such as `id`, `SampleID`, `Cód.` and `codigo_municipio`, but not `sample size`."""
    plain = unicodedata.normalize("NFKD", str(name)).encode("ascii", "ignore").decode()
    words = re.findall(r"[a-z0-9]+", _CAPITAL_WITHIN_WORD.sub(" ", plain).lower())
    return _IDENTIFIER.fullmatch(" ".join(words)) is not None


def find_identifiers(values: Blocks, names: Names, starts_table: bool) -> IndexArray:
    """Positions of an unnamed first column, row counters, and whole numbers named as codes."""
    head = np.asarray(values.read(slice(0, HEAD)), dtype=np.float64)
    found = [0] if starts_table and _UNNAMED.fullmatch(str(names[0])) else []
    # In a table of two columns, or of very few rows, 1, 2, 3, ... is more likely a variable.
    may_count = len(head) == HEAD and len(names) > 2
    with np.errstate(invalid="ignore"):
        counting = _counts(head) & may_count
    for column in np.flatnonzero(_whole(head)).tolist():
        named = is_identifier_name(names[column])
        if column not in found and (named or counting[column]):
            cells = np.asarray(values.read(columns=slice(column, column + 1)), dtype=np.float64)
            if _whole(cells)[0] and (named or _counts(cells)[0]):
                found.append(column)
    return np.array(found, dtype=np.intp)


def _whole(block: AnyArray) -> AnyArray:
    return np.asarray(
        (((block == np.round(block)) & np.isfinite(block)) | np.isnan(block)).all(axis=0)
    )


def _counts(block: AnyArray) -> AnyArray:
    return np.asarray((block[1:] - block[:-1] == 1).all(axis=0))
