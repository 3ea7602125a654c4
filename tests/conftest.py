import matplotlib
import pytest
from hypothesis import settings
from ipywidgets import Widget
from matplotlib import pyplot

from dtnotes import set_language, set_notation

matplotlib.use("agg")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def clean_slate():
    yield
    set_language("en")
    set_notation("li_hang")
    pyplot.close("all")
    Widget.close_all()  # or ipywidgets keeps each, with its trees and figures
