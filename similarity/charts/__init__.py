"""Results as figures: Plotly, Altair or plain HTML."""
