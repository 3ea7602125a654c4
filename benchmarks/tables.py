"""The tables that the benchmarks run on."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

PUBLIC = Path(__file__).resolve().parents[2] / "shared" / "reference" / "data"
FEATURES = 20
NOISE = 0.1


def _labelled(columns: dict[str, object], signal: np.ndarray, rng: np.random.Generator) -> pd.DataFrame:
    """Two classes by the sign of the signal, with a tenth of them flipped, so that a full tree is large."""
    positive = (signal > 0) ^ (rng.random(len(signal)) < NOISE)
    return pd.DataFrame(columns | {"class": np.array(["no", "yes"], dtype=object)[positive.astype(int)]})


def categorical(rows: int, seed: int = 0, values: int = 4) -> pd.DataFrame:
    """Words, equally likely. The class depends on five of the columns."""
    rng = np.random.default_rng(seed)
    codes = rng.integers(values, size=(FEATURES, rows), dtype=np.int16)
    words = np.array([f"v{value}" for value in range(values)], dtype=object)
    x = codes[:5] - (values - 1) / 2
    columns = {f"x{number}": words[column] for number, column in enumerate(codes)}
    return _labelled(columns, x[0] + x[1] * x[2] + x[3] - x[4], rng)


def _normal(rows: int, rng: np.random.Generator) -> tuple[dict[str, object], np.ndarray]:
    # Six decimals, so that every peer reads the same numbers from a file.
    x = rng.normal(size=(FEATURES, rows)).round(6)
    return {f"x{number}": column for number, column in enumerate(x)}, x[0] + x[1] * x[2] + x[3] - x[4]


def numeric(rows: int, seed: int = 0) -> pd.DataFrame:
    """Standard normal numbers, nearly all distinct. The class depends on five of the columns."""
    rng = np.random.default_rng(seed)
    return _labelled(*_normal(rows, rng), rng)


def regression(rows: int, seed: int = 0) -> pd.DataFrame:
    """The same features, and as the target their signal with normal noise."""
    rng = np.random.default_rng(seed)
    columns, signal = _normal(rows, rng)
    return pd.DataFrame(columns | {"y": (signal + rng.normal(scale=0.5, size=rows)).round(6)})


def many_values(rows: int, seed: int = 0) -> pd.DataFrame:
    """The categorical table, with 5,000 values in each of its last two features."""
    frame, rng = categorical(rows, seed), np.random.default_rng([seed, 1])
    for name in frame.columns[-3:-1]:
        frame[name] = [f"v{value}" for value in rng.integers(5000, size=rows)]
    return frame


def many_classes(rows: int, seed: int = 0) -> pd.DataFrame:
    """The numeric features, with their signal cut into 300 classes. A tenth of the labels are random."""
    rng = np.random.default_rng(seed)
    columns, signal = _normal(rows, rng)
    label = np.clip(150 + 30 * signal, 0, 299).astype(int)
    label = np.where(rng.random(rows) < NOISE, rng.integers(300, size=rows), label)
    return pd.DataFrame(columns | {"class": [f"c{each}" for each in label]})


def generated(make: Callable[[int, int], pd.DataFrame], rows: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Rows to train on, and others to test on."""
    return make(rows, 0), make(min(rows, 20_000), 1)


def public(name: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Of every ten rows, seven to train on and three to test on."""
    frame = pd.read_csv(PUBLIC / f"{name}.csv")
    held_out = np.arange(len(frame)) % 10 >= 7
    return frame[~held_out], frame[held_out]
