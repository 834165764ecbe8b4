"""Textbook groups and edge values. They share no code with the generator that they test."""
