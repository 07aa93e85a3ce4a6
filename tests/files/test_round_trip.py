"""A random table in a random dialect reads back the same; a mangled one never crashes."""

import csv
import io
from contextlib import suppress

import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from eixo.messages import InputError
from tests.files.helpers import PLOTS_CSV, columns

quick = settings(
    max_examples=150,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
LABELS = [
    "São João",
    "Maceió",
    "NA",
    "a;b",
    "c, d",
    'the "big" one',
    "Rua 12",
    "two\nlines",
    "D'Oeste",
]


@st.composite
def saved_tables(draw):
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    n_rows, n_columns = draw(st.integers(5, 30)), draw(st.integers(2, 6))
    separator, mark = draw(st.sampled_from(",;\t |")), draw(st.sampled_from(".,"))
    grouping = draw(st.sampled_from(["", "\u00a0", ".,".replace(mark, "")]))
    gap = draw(st.sampled_from(["NA", "-", "..."] + [""] * (separator != " ")))

    table, written = {}, []
    if draw(st.booleans()):
        table["município"] = ["Belém"] * 2 + random.choice(LABELS, n_rows - 2).tolist()
        written.append(table["município"])
    for position in range(n_columns):
        digits = 2 if position == 0 else draw(st.integers(0, 4))  # two digits show the mark
        values = (random.normal(size=n_rows) * 10.0 ** draw(st.integers(0, 7))).round(digits)
        absent = (random.random(n_rows) < 0.15) & (np.arange(n_rows) != position) & (position > 0)
        marks = str.maketrans({".": mark, ",": grouping})
        texts = [f"{value:,.{digits}f}".translate(marks) for value in values]
        table[f"medição {position}"] = np.where(absent, None, values).tolist()
        written.append(np.where(absent, gap, texts).tolist())

    stream = io.StringIO()
    writer = csv.writer(
        stream,
        delimiter=separator,
        quoting=draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
        lineterminator=draw(st.sampled_from(["\n", "\r\n"])),
    )
    writer.writerows(draw(st.sampled_from([[], [["Relatório de 2024"]], [["Título"], []]])))
    writer.writerows([list(table), *zip(*written, strict=True)])
    writer.writerows(draw(st.sampled_from([[], [[]], [["Fonte: própria"], ["* estimativa"]]])))
    encoding = draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    return table, stream.getvalue().encode(encoding)


@quick
@given(saved_tables())
def test_round_trip(read_text, case):
    table, content = case
    assert columns(read_text(content)) == table


PIECES = [
    *',,,;;\t \n\n\n"\r-.%#',
    "1",
    "2.5",
    "3,5",
    "1.234",
    "2020",
    "inf",
    "a",
    "é",
    "Total",
    "year",
    "NA",
    "\0",
]
OPTIONS = [
    {},
    {},
    {},
    {"header": 2},
    {"header": "none"},
    {"transpose": True},
    {"matrix": True},
    {"first_line": 2},
    {"totals": "drop"},
    {"years": "labels"},
]


@quick
@given(
    st.sampled_from(
        [
            "",
            PLOTS_CSV,
            "1,.5,.2\n.5,1,.3\n.2,.3,1\n",
            "year;a;b;Total\n2019;1;2;3\n2020;4;-;4\nTotal;5;2;7\n",
        ]
    ),
    st.lists(st.tuples(st.integers(0, 60), st.sampled_from(PIECES)), max_size=15),
    st.sampled_from(OPTIONS),
)
def test_mangled_text_is_read_or_refused(read_text, content, insertions, options):
    for at, piece in insertions:
        content = content[:at] + piece + content[at:]
    with suppress(InputError):
        for note in read_text(content, **options).notes:
            assert str(note)
