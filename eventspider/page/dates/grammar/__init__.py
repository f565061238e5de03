"""The second step: patterns find the days, times and recurrences as they are written.

The patterns match symbols, not text. `lexer/tokens.py` has the table of symbols.
"""
