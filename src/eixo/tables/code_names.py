"""What people call a column that names the rows, or their groups."""

import re
import unicodedata
from collections.abc import Hashable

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
_NOT_OXYGEN_DEMAND = (
    r"(?!(?:mg|ppm|g|kg|in|out|inf|eff|influent|effluent|[ae]fluente|total|soluble|load|removal"
    r"|inlet|outlet|raw|initial|final)\b)"
)
IDENTIFIER = re.compile(
    rf"(?:{_CODE})(?: .*)?|.*(?<! of)(?<! de)(?<!source) (?:{_CODE})|cod {_NOT_OXYGEN_DEMAND}.*"
    rf"|{_UNIT_OF_STUDY}|{_GROUP}|(?:{_UNIT_OF_STUDY}|{_GROUP}|{_THING})(?: (?:{_NUMBER})|id)"
    rf"|(?:n|{_NUMBER}) (?:da |do )?(?:{_UNIT_OF_STUDY}|registro)"
    r"|userid|geoid|pid|uid|seqn|ibge|cod(?:mun|ibge|uf)\w*|matricula|prontuario|c[od] mun.*"
    r"|barcode|redcap .*"
)
MAY_IDENTIFY = re.compile(rf"{_THING}|{_NUMBER}|.* cod|c[od] .*")
AXIS = re.compile(
    r"(?:wave ?length|wave ?number|comprimento de onda|raman shift)s?(?: .*)?|nm|cm 1|1 cm"
)
IF_FIRST = re.compile("index|indice|record|registro|case|caso|no")
# Among the measurements these are scores: how patient, a film's plot, the block design test.
IF_LEADING = re.compile(
    "patient|paciente|individual|student|plot|parcela|site|block|group|grupo|treatment|rep|day|dia"
)
_MAY_BE_A_VARIABLE = re.compile(f"{_GROUP}|{IF_LEADING.pattern}")
_CAPITAL_WITHIN_WORD = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ACCENT = re.compile("[\u0300-\u036f]")
_ABBREVIATED_CODE = re.compile(r"\bcód\b|\bcod\.", re.IGNORECASE)


def is_identifier_name(name: Hashable) -> bool:
    """Names such as `id`, `SampleID`, `Cód.` and `Plot`, but not `sample size` or `COD`."""
    return IDENTIFIER.fullmatch(words_of(name)) is not None


def is_saved_index(name: Hashable) -> bool:
    """What row names are called once a table has been saved and read again."""
    return _SAVED_INDEX.fullmatch(str(name)) is not None


def is_only_a_code_name(name: Hashable) -> bool:
    """Unlike `month` or `patient`, it would not be given to a variable anywhere in a table."""
    words = words_of(name)
    return bool(IDENTIFIER.fullmatch(words)) and not _MAY_BE_A_VARIABLE.fullmatch(words)


def words_of(name: Hashable) -> str:
    """Lower case with no accents. A name in another script stays as it is, and matches nothing."""
    text = _ABBREVIATED_CODE.sub("code ", str(name).replace("#", " no "))
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", text))
    return " ".join(re.findall(r"[^\W_]+|%", _CAPITAL_WITHIN_WORD.sub(" ", plain).lower()))
