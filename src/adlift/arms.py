"""The arms of a portfolio that are no single placement."""

ALL, OTHER = "(all)", "(other)"
