"""The default method, started from the communities of an earlier graph.

`update.py` has the steps, and `warm_start.py` makes a result of them.
"""
