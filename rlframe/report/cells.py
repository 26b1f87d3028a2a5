"""Table cells as people read them."""

from typing import Any

import pandas


def readable(table: pandas.DataFrame) -> pandas.DataFrame:
    """Every cell as text."""
    return pandas.DataFrame(
        {name: [_text(value, name) for value in column] for name, column in table.items()}
    )


def _text(value: Any, column: str) -> str:
    if isinstance(value, str):
        return value
    if pandas.isna(value):
        return ""
    if "%" in column:
        return f"{value:.1f}"
    if column == "seed":
        return str(int(value))
    return f"{value:,.0f}" if value == int(value) or abs(value) >= 1000 else f"{value:.3g}"
