"""Looks at each input, decides how its columns are read, and writes that down as SQL."""
