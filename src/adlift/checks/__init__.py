"""Judges what SQL has measured, and says why."""
