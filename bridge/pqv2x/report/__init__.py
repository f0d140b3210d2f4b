"""Renders an analysis: as report.html and its figures, as verdict.csv, and in the terminal."""
