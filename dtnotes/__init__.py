"""Decision trees, worked the way a textbook would, in exact fractions."""
