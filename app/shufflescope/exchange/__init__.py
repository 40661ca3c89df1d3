"""Scenarios and runs in other forms: code and text. Private."""
