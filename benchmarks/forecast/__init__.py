"""Forecasts of real series, beside statsforecast and simple rules."""
