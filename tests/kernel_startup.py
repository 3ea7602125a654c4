"""Each kernel of a test run starts with this. See the threshold in the top conftest.py."""

import gc

gc.set_threshold(200_000)
del gc
