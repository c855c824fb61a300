"""The pyqtgraph items that draw each kind of plot, for the screen and for exports alike."""
