"""The vars of the demo, which runs in this repository where no studies are set."""

from typing import Any

_FEATURES = ["page_views", "intent", "age", "mobile", "region", "visits_*"]
_USERS = {"user_id": "user_id", "exposure": "exposed", "outcomes": ["converted"]}
_PERIOD = {"start": "2026-03-01", "end": "2026-03-21", "window_days": 7}


def demo_vars() -> dict[str, Any]:
    mails = [
        {"name": name, "table": _model("users", f"campaign = '{campaign}'"), "spend": 3000}
        for name, campaign in [
            ("mail_that_works", "audience_pool"),
            ("mail_that_does_nothing", "no_effect"),
        ]
    ]
    clicks = {"name": "app_installs", "table": _model("clicks"), "click": "clicked", "item": "app"}
    logs: list[dict[str, Any]] = [
        {"name": "banner", "kind": "uplift", "placement": "banner"}
        | {"outcomes": ["purchase"], "null_outcomes": ["newsletter"]},
        {"name": "takeover_on_banner", "kind": "synergy", "placement": "takeover"}
        | {"on_top_of": "banner", "outcomes": ["purchase"]},
        {"name": "takeover_audience", "kind": "audience_expansion", "placement": "takeover"}
        | {"audience": "auto_intenders"},
    ]
    return {
        "adlift_studies": [
            *(_USERS | study | {"features": _FEATURES} for study in mails),
            *(_PERIOD | study | {"features": ["age", "region"]} for study in logs),
            _USERS | clicks | {"features": _FEATURES, "spend": 2000},
        ],
        "adlift_identities": None,
        **{
            f"adlift_{name}": _model("events", f"source = '{name}'")
            for name in ("users", "activity", "impressions", "outcomes", "audiences")
        },
    }


def _model(name: str, where: str | None = None) -> dict[str, str | None]:
    return {"package": "adlift", "ref": f"adlift_demo_{name}", "where": where}
