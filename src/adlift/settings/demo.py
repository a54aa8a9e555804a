"""The vars of the demo, which runs in this repository where no studies are set."""

from typing import Any

_FEATURES = ["page_views", "intent", "age", "mobile", "region", "visits_*"]
_USERS = {"user_id": "user_id", "exposure": "exposed", "outcomes": ["converted"]}
_STORE_PLACEMENTS = ["retargeting", "run_of_site", "weekly_mail", "basket_mail", "coupon"]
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
    store: dict[str, Any] = {"name": "store", "kind": "portfolio", "placement": _STORE_PLACEMENTS}
    store |= {"outcomes": ["order"], "end": "2026-03-28", "margin": 0.3, "currency": "USD"}
    return {
        "adlift_studies": [
            _PERIOD | store | {"features": ["age"], "eligible": "world = 'store'"},
            *(_USERS | study | {"features": _FEATURES} for study in mails),
            *(
                _PERIOD | study | {"features": ["age", "region"], "eligible": "world = 'ad_log'"}
                for study in logs
            ),
            _USERS | clicks | {"features": _FEATURES, "spend": 2000},
        ],
        "adlift_identities": None,
        "adlift_complete_through": "2026-04-04",
        **{
            f"adlift_{name}": _model("events", f"source = '{name}'")
            for name in ("users", "activity", "impressions", "outcomes", "audiences")
        },
    }


def _model(name: str, where: str | None = None) -> dict[str, str | None]:
    return {"package": "adlift", "ref": f"adlift_demo_{name}", "where": where}
