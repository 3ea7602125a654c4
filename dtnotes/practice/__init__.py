"""Practice problems that are fair to set: small enough to work by hand, and with one right answer."""

from ._kinds import KINDS, problem
from ._problem import Problem

__all__ = ["KINDS", "Problem", "problem"]
