"""Tables as CSV."""

import pandas as pd


def as_csv(table: pd.DataFrame) -> str:
    """Numbers lose nothing, and text that a spreadsheet would run as a formula gets a leading apostrophe."""
    safe = table.rename(columns=_as_text)
    for name in safe.select_dtypes(exclude=["number", "bool"]):
        risky = {text: _as_text(text) for text in safe[name].dropna().unique() if _as_text(text) != text}
        if risky:
            safe[name] = safe[name].replace(risky)
    return safe.to_csv(index=False, lineterminator="\n")


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell
