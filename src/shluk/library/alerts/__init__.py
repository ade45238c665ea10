"""Alerts: deciding which stories deserve one, and delivering each once."""
