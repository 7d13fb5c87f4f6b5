"""Remembers which matrices have a booster's feature names, so that each round need not ask."""

# A booster, and the matrices that were last checked against it, share a token in this attribute.
TOKEN = "_agreed_names"


def note_agreement(booster: object, matrix: object) -> None:
    """Remember that the two have the same names."""
    vars(matrix)[TOKEN] = vars(booster).setdefault(TOKEN, object())


def have_agreed(booster: object, matrix: object) -> bool:
    """Return whether they were found to, and neither has changed since."""
    return vars(matrix).get(TOKEN, False) is vars(booster).get(TOKEN)


def forget_agreement(owner: object) -> None:
    """Call this when the names or types of a booster or matrix may change."""
    vars(owner).pop(TOKEN, None)
