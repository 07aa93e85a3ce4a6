"""Small public tables to try eixo on. README.md, beside them, gives their credit."""

from pathlib import Path

from eixo.messages import InputError, _

EXAMPLES = ("students", "decathlon")


def example(name: str) -> Path:
    """Return the path of a small table that comes with eixo.

    Parameters
    ----------
    name : {"students", "decathlon"}
        "students" has the attendance, hours of study and final mark of a few students, with columns
        named in Portuguese. "decathlon" has 41 performances in the ten events, with each one's
        rank, points and competition.

    Returns
    -------
    pathlib.Path
        A CSV file, which `eixo.pca` and `eixo.read` take.

    Examples
    --------
    >>> import eixo
    >>> eixo.example("students").name
    'students.csv'
    >>> eixo.pca(eixo.example("decathlon")).n_rows
    41
    """
    if name not in EXAMPLES:
        raise InputError(
            _("There is no example {name!q}. There are {names!q}.", name=name, names=EXAMPLES)
        )
    return Path(__file__).with_name(f"{name}.csv")
