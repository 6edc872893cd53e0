"""The ants of a search, as a table."""

import json

import pandas as pd

_COLUMNS = ["kind", "score", "second_score", "chosen", "attributes", "left_out", "constructed"]


def ants_of(findings: str, best: list[float]) -> pd.DataFrame:
    """A searched setting's column is `param_NAME`, as in scikit-learn's `cv_results_`."""
    found = json.loads(findings)
    index = pd.RangeIndex(1, len(found["ants"]) + 1, name="ant")
    ants = pd.DataFrame([ant | {"chosen": ant["is_chosen"]} for ant in found["ants"]], index=index, columns=_COLUMNS)
    ants = ants.astype({"score": float, "second_score": float})
    ants.insert(2, "best", best)
    ants = ants.join(pd.DataFrame([ant["settings"] for ant in found["ants"]], index=index).add_prefix("param_"))
    ants.attrs["metric"] = found["metric"]
    return ants
