"""From a purchase file to recommendations, their evidence and their backtest."""
