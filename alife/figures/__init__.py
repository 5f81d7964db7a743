"""Draw plots of a batch's results, the HTML report, and films of a run.

`kinds.py` lists every kind of figure, and `plotting.py` chooses, draws and saves them. The
sub-packages hold the figures by subject, and `drawing` holds what they share.
"""
