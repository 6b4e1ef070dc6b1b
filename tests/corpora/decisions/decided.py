"""Decisions, stored as the labelling page stores them."""

import uuid
from contextlib import closing

from conceptbag.corpora.decisions.places import store_beside
from conceptbag.corpora.decisions.store import Decision, Store


def decide(file, text, labels, title=None, **rest):
    decision = Decision(uuid.uuid4().hex, "2026-01-05T09:00:00", "1", title, text, labels, **rest)
    with closing(Store(store_beside(file))) as store, store.writing():
        store.add(decision)
    return decision
