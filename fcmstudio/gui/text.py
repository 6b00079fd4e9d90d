"""Showing users' text as text, and numbers as people write them."""

import html
import math

from ..engine.errors import InvalidValueError


def tooltip(text: str) -> str:
    """Escape text for a tooltip, which Qt would otherwise read as HTML."""
    if not text:
        return ""
    short = max(map(len, text.splitlines() or [""])) < 70
    return f"<p style='white-space:{'pre' if short else 'pre-wrap'}'>{html.escape(text)}</p>"


def menu_text(text: str) -> str:
    """Escape text for an action, button or tab, where & marks a shortcut."""
    return " ".join(text.replace("&", "&&").split())


def number(value: float, decimals: int = 3, signed: bool = False) -> str:
    """A number for display: a real minus sign, no "-0.000", and a dash for NaN."""
    if math.isnan(value):
        return "–"
    sign = "+" if signed and round(value, decimals) else ""
    shape = ".3g" if abs(value) >= 1e9 else f",.{decimals}f"
    return format(value, f"{sign}z{shape}").replace("-", "−")


def typed_number(text: str) -> float:
    """Read a number that was typed, with either decimal mark and either minus sign."""
    try:
        value = float(text.replace("−", "-").replace(",", "."))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise InvalidValueError(f"“{text.strip()}” is not a number.")
    return value
