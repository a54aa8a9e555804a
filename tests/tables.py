"""Small tables whose right results can be worked out by hand."""

import numpy as np
import pandas as pd


def cell(users, converters, exposed, **columns):
    converted = (np.arange(users) < converters).astype(int)
    return pd.DataFrame({"exposed": exposed, "converted": converted, **columns})


def numbered(*cells):
    table = pd.concat(cells, ignore_index=True)
    return table.assign(user_id=np.arange(1, len(table) + 1))


def base_table(*more_cells):
    """For the treated: rates 0.06 and 0.03, amplifier 2, 60 incremental. Unadjusted: 3.33."""
    return numbered(
        cell(1000, 20, 1, segment="low", p=0.2),
        cell(4000, 40, 0, segment="low", p=0.2),
        cell(1000, 100, 1, segment="high", p=0.5),
        cell(1000, 50, 0, segment="high", p=0.5),
        *more_cells,
    )


def study(name, table, **settings):
    """A study of a table shaped like the base table. A setting of None is left out."""
    defaults = {
        "name": name,
        "table": table,
        "user_id": "user_id",
        "exposure": "exposed",
        "outcomes": ["converted"],
        "features": ["segment"],
    }
    return {key: value for key, value in (defaults | settings).items() if value is not None}
