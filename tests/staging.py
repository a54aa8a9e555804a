"""Plans the staging models without dbt, and reads them on a DuckDB in memory."""

import duckdb

from adlift.inputs.lookout import Lookout
from adlift.staging.input_views import InputViews
from adlift.staging.invocation import Invocation
from adlift.warehouse import warehouse_of


class Staged:
    def __init__(self, studies, session=None, schema="main", **variables):
        if session is None:
            session = duckdb.connect(config={"autoinstall_known_extensions": False})
            # The machine's own zone must not matter.
            session.execute("set TimeZone = 'Asia/Tokyo'")
        self.session, self.log = session, []
        warehouse = warehouse_of(session, self.log.append)
        flags = dict.fromkeys(["is_demo", "is_empty", "is_sampled"], False)
        run = Invocation(
            {"adlift_studies": studies, **variables}, {}, "", "1", "2026-01-01", **flags
        )
        views = InputViews(Lookout(warehouse, schema, {}, is_empty=False), run)
        self.problems = views.problems
        self.plans = views.plans()
        self._warehouse = warehouse

    def __getitem__(self, name):
        rows = self.session.sql(self.plans[f"adlift_stg_{name}"])
        return self._warehouse.read(rows).to_pandas()


def staged_log(relation, session=None, **variables):
    """One relation as the activity, the impressions and the outcomes of a study."""
    study = {"name": "ad", "kind": "uplift", "placement": "ad", "outcomes": "purchase"}
    logs = {f"adlift_{name}": relation for name in ("activity", "impressions", "outcomes")}
    schema = "default" if session else "main"
    period = {"last_days": 28, "window_days": 7}
    return Staged([study | period], session, schema, **logs | variables)
