"""A phase's charts: `figures` builds them, `plotly` and `pgfplots` draw them."""
