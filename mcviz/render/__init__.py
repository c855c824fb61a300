"""Draws plots with pyqtgraph, for the screen and for exports alike. It needs no window."""
