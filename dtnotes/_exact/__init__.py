"""Exact logarithmic numbers, and their rounding for display."""

from .decimals import as_meant, as_typed, decimal_text, digits_to_tell_apart, midpoint, rounded
from .number import Exact, log2, total

__all__ = [
    "Exact",
    "as_meant",
    "as_typed",
    "decimal_text",
    "digits_to_tell_apart",
    "log2",
    "midpoint",
    "rounded",
    "total",
]
