"""The `settings_hash` of the history. It is stored, so its recipe may never change."""

import hashlib
from typing import Any

import yaml

from adlift.settings.studies import Study

_DEFAULTS = {
    "kind": "table",
    "learner": "lightgbm",
    "estimand": "treated",
    "null_outcomes": [],
    "segments": [],
    "chunks": 20,
    "seed": 0,
    "margin": 1,
    "randomized": False,
}


def settings_hash(study: Study, given: dict[str, Any]) -> str:
    """The same however the keys and features are ordered, and whether or not defaults are given."""
    defaults = _DEFAULTS | {"user_scores": study.click is not None}
    settings = [
        [key, sorted(study.features, key=str.lower) if key == "features" else value]
        for key, value in sorted(given.items())
        if value is not None and value != defaults.get(key)
    ]
    text = yaml.safe_dump(settings, sort_keys=True)
    return hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()
