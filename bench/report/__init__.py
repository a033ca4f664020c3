"""Runs the benchmarks beside their peers, and writes the figures and plots of docs/performance.md.

`sections` declares the cases and their tables. `measure` runs them, `results` stores and merges
their figures, and `page` renders those. Only the standard library is needed.
"""
