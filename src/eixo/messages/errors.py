"""The exceptions and the warning that eixo raises."""


class EixoError(Exception):
    """The base class of eixo's errors. The message says what is wrong and what to do.

    An error in a table, a file or an option is also a `ValueError`. The error for an input file
    that does not exist is also a `FileNotFoundError`.

    Examples
    --------
    >>> import eixo
    >>> try:
    ...     eixo.read("absent.csv")
    ... except eixo.EixoError as error:
    ...     print(isinstance(error, FileNotFoundError))
    True
    """


class InputError(EixoError, ValueError):
    """The table, the file or an option cannot be used as it is."""


class RowError(InputError):
    """An error in one row of a table. A file reader uses `row` to add the line number."""

    def __init__(self, message: str, row: int = 0) -> None:
        super().__init__(message)
        self.row = row


class NoRowsError(InputError):
    """A file has no data. This is tolerated when the file is one of several parts of a table."""


class MissingFileError(InputError, FileNotFoundError):
    """There is no file at the path."""


class EixoWarning(UserWarning):
    """The warning that part of the data, such as rows or numeric columns, was left out.

    A fit gives at most one such warning. Its sentences are also in the result's `notes`.

    Examples
    --------
    The third column is constant, so it cannot be standardised.

    >>> import warnings
    >>> import eixo
    >>> with warnings.catch_warnings(record=True, action="always") as caught:
    ...     result = eixo.pca([[1.5, 3, 5], [2.5, 1, 5], [4.5, 4, 5], [8.5, 1, 5]])
    >>> [warning.category.__name__ for warning in caught]
    ['EixoWarning']
    """
