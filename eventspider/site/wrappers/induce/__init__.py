"""Wrapper induction: each page votes for the rules that give its values, and the best supported rules are kept."""
