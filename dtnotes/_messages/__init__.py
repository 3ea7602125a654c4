"""The message catalogue: every word that dtnotes shows, in English and Chinese.

`en/<area>.toml` and `zh/<area>.toml` hold the templates, and `say("<area>.<name>", ...)` picks one.
A template may hold `{placeholders}`, `$maths$`, `**strong**` and `` `code` ``. Values put into it
are never searched for markup, which is what keeps a user's text as text.
"""

from .catalogue import LANGUAGES, language, set_language, speaking
from .spans import Code, Math, Span, Strong
from .text import Joined, Text, plain, say, spans, suggestion

__all__ = [
    "LANGUAGES",
    "Code",
    "Joined",
    "Math",
    "Span",
    "Strong",
    "Text",
    "language",
    "plain",
    "say",
    "set_language",
    "spans",
    "speaking",
    "suggestion",
]
