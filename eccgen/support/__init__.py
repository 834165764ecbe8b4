"""Plumbing: input limits, signals, the process pool and output directories."""
