"""Results as Plotly or Altair figures."""
