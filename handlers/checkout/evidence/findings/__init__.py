"""Findings: what a page quotes that the code had, and has no more. They come from history, with no model.

`since.py` finds what one change outdated, and `today.py` finds all that is wrong in a tree.
"""
