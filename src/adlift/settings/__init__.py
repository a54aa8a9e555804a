"""The vars, as typed models that are checked once."""

from adlift.settings.relations import Csv, Expression, Relation
from adlift.settings.studies import LogStudy, Study, TableStudy
from adlift.settings.whole import Settings, read_settings

__all__ = [
    "Csv",
    "Expression",
    "LogStudy",
    "Relation",
    "Settings",
    "Study",
    "TableStudy",
    "read_settings",
]
