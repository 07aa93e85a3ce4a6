"""Write a small file and read it back."""

from eixo.messages import InputError
from eixo.tables.files.reader import read_file
from eixo.tables.files.records import ReadOptions

PLOTS = {"site": ["north", "south", "east"], "ph": [5.5, 6.25, 7.125], "clay": [31, 12, 44]}
PLOTS_CSV = "site,ph,clay\nnorth,5.5,31\nsouth,6.25,12\neast,7.125,44\n"


def read(path, **options):
    return read_file(path, ReadOptions(**options))


def columns(reading):
    return reading.frame.to_dict(as_series=False)


def said(reading):
    return "\n".join(map(str, reading.notes))


def refusal(reader, *arguments, **options):
    """The message of the error that reading raises, now or when the column is analysed."""
    try:
        reading = reader(*arguments, **options)
    except InputError as error:
        return str(error)
    assert reading.unreadable, f"read without complaint: {columns(reading)}"
    return str(next(iter(reading.unreadable.values())))
