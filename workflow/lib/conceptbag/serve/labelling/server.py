"""Fit the first model, take the port, and answer the labelling page until told to stop."""

import gc
import sys
from collections.abc import Callable
from contextlib import closing

from conceptbag.corpora.decisions.pile import Pile
from conceptbag.corpora.decisions.store import Store
from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.loop.batches import read_batches
from conceptbag.loop.loop import Loop
from conceptbag.serve.labelling.app import labelling_app
from conceptbag.serve.labelling.desk import Desk
from conceptbag.serve.labelling.refitting import Refitter
from conceptbag.serve.server import SECONDS_A_THREAD_RUNS, listen, quiet_server, url_of

LOOPBACK = "127.0.0.1"


def serve_pile(
    pile: Pile,
    source: ReaderInput,
    store: Store,
    make_loop: Callable[[list[str]], Loop],
    port: int,
    announce: Callable[[str], None],
) -> None:
    """`announce` gets the page's address."""
    gc.freeze()  # a collection that went through all the texts would hold up a decision
    batches = read_batches(pile, source.corrections, source.settings)
    with (
        closing(Refitter(pile, make_loop, batches)) as refitter,
        listen(LOOPBACK, port) as listener,
    ):
        server = quiet_server(labelling_app(Desk(pile, store, refitter), source))
        sys.setswitchinterval(SECONDS_A_THREAD_RUNS)
        announce(url_of(listener))
        server.run([listener])
