"""The working, as data: lists of the records in `steps`, with formulas as SymPy expressions.

`expressions` imports SymPy, and so does every module that builds a formula. Those are imported only
when something is shown.
"""
