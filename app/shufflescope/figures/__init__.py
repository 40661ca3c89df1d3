"""Plotly figures as plain dicts, reduced to the size of the plot. Private."""
