"""Cases that exist only as DataFrames. All have target y."""

import pandas as pd


def _b():
    return pd.DataFrame({"A": ["low", "low", "mid", "high"], "y": ["no", "no", "yes", "yes"]})


def unused_levels():
    d = _b()
    d["A"] = pd.Categorical(d["A"], ["low", "mid", "high", "huge"])
    d["y"] = pd.Categorical(d["y"], ["no", "yes", "maybe"])
    return d


def ordered():
    d = _b()
    d["A"] = pd.Categorical(d["A"], ["low", "mid", "high"], ordered=True)
    return d


def duplicate_index():
    return _b().set_axis([0, 1, 0, 1])


def integer_headers():
    return _b().rename(columns={"A": 0})


def string_dtype():
    return _b().astype("string")
