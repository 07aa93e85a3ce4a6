"""The examples in the docstrings of the public messages run as written."""

import doctest

import pytest

from eixo.messages import errors, languages


@pytest.mark.parametrize("module", [errors, languages])
def test_the_examples(module):
    outcome = doctest.testmod(module)
    assert outcome.attempted > 0
    assert outcome.failed == 0
