"""Remembers which matrices have a booster's feature names, so that each round need not ask."""

from weakref import WeakKeyDictionary

# A booster, and the matrices that were last checked against it, share a token.
_TOKENS: WeakKeyDictionary[object, object] = WeakKeyDictionary()


def note_agreement(booster: object, matrix: object) -> None:
    """Remember that the two have the same names."""
    _TOKENS[matrix] = _TOKENS.setdefault(booster, object())


def have_agreed(booster: object, matrix: object) -> bool:
    """Return whether they were found to, and neither has changed since."""
    return _TOKENS.get(matrix, False) is _TOKENS.get(booster)


def forget_agreement(owner: object) -> None:
    """Call this when the names or types of a booster or matrix may change."""
    _TOKENS.pop(owner, None)
