"""The labelling page's server in a thread, with a stand-in for the model, and a client of it."""

import uuid
from contextlib import closing, contextmanager

import requests

from conceptbag.cli.pile import pile_source, read_pile
from conceptbag.corpora.decisions.places import store_beside
from conceptbag.corpora.decisions.store import Store
from conceptbag.serve.labelling.app import labelling_app
from conceptbag.serve.labelling.desk import Desk
from conceptbag.serve.labelling.refitting import Offer, Outlook
from serve.served import PATIENCE, running


class InOrder:
    """Offers the texts in the file's order, and marks the word "card"."""

    is_behind = False

    def __init__(self, pile):
        offers = [Offer(row, "chosen", pile.classes()[-1:], ["card"]) for row in range(len(pile))]
        self.latest = Outlook(offers, ["Read on."])

    def tell(self, decision):
        pass


class Reader:
    """Does what the page does."""

    def __init__(self, url, find=None):
        self.url, self.find = url, find

    def get(self, path, **query):
        response = requests.get(f"{self.url}api/{path}", query, timeout=PATIENCE)
        response.raise_for_status()
        return response

    def post(self, path, body, **options):
        return requests.post(f"{self.url}api/{path}", json=body, timeout=PATIENCE, **options)

    def text(self):
        return self.get("next").json()["text"]

    def answer(self, labels, text=None, **rest):
        own = {name: (text or self.text())[name] for name in ("key", "seen", "pick")}
        return own | {"token": uuid.uuid4().hex, "labels": labels, "find": self.find} | rest

    def decide(self, labels, text=None, **rest):
        response = self.post("decide", self.answer(labels, text, **rest))
        response.raise_for_status()
        return response.json()


@contextmanager
def labelling(file, find=None, more=(), **flags):
    """Yields a reader, whose `desk` is the server's."""
    settings, source = pile_source([file], flags)
    pile = read_pile([file], flags, "english", find, more)
    with closing(Store(store_beside(file))) as store:
        store.unread()
        desk = Desk(pile, store, InOrder(pile))
        with running(labelling_app(desk, source.reader_input(None, settings))) as url:
            reader = Reader(url, find)
            reader.desk = desk
            yield reader


def stored(file):
    with closing(Store(store_beside(file))) as store:
        return store.unread()
