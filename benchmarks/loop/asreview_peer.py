"""ASReview's default model on one review, for `screen.py`, which runs it in ASReview's own Python.

It reads the records, the starts and the sizes of the batches as JSON, and prints each order.
"""

import json
import sys

import numpy as np
import pandas as pd
from asreview import ActiveLearningCycle
from asreview.models.models import get_ai_config


def main() -> None:
    asked = json.load(sys.stdin)
    records, orders = pd.DataFrame(asked["records"]), []
    cycle = ActiveLearningCycle.from_meta(get_ai_config()["value"])
    rows, included = cycle.transform(records), records["included"].to_numpy()
    for start in asked["starts"]:
        read = list(start)
        for size in asked["batches"]:
            unread = np.setdiff1d(np.arange(len(records)), read)
            cycle.fit(rows[read], included[read])
            read += unread[cycle.rank(rows[unread])[:size]].tolist()
        orders.append(read)
    print(json.dumps(orders))


if __name__ == "__main__":
    main()
