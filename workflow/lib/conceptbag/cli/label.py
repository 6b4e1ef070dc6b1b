"""`conceptbag label`: label texts in a browser, in the order that the loop chooses."""

from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from conceptbag.cli.common_options import CorpusFiles, EncoderFlag, PortFlag, SeedFlag
from conceptbag.cli.corpus_options import CorpusFlags, corpus_files, with_corpus_flags
from conceptbag.cli.language import LanguageFlag, check_language, choose_language
from conceptbag.cli.loop_options import (
    ConfidenceFlag,
    FindFlag,
    RecallFlag,
    UnusedBetaFlag,
    target_of,
)
from conceptbag.cli.pile import pile_source, read_pile
from conceptbag.cli.serve import require_extra
from conceptbag.cli.unlabelled import UnlabelledFiles, read_unlabelled
from conceptbag.corpora.decisions.places import is_store, store_beside
from conceptbag.errors import InputError
from conceptbag.settings.study import RECOGNISED


@with_corpus_flags(without=["split"])
def label(
    files: CorpusFiles,
    flags: CorpusFlags,
    find: FindFlag = None,
    recall: RecallFlag = 0.95,
    confidence: ConfidenceFlag = 0.95,
    unlabelled: UnlabelledFiles = None,
    language: LanguageFlag = RECOGNISED,
    encoder: EncoderFlag = None,
    seed: SeedFlag = 0,
    beta: UnusedBetaFlag = 1,
    cores: Annotated[
        int, typer.Option(min=1, metavar="N", help="How many cores an encoder uses.")
    ] = 1,
    port: PortFlag = 8001,
) -> None:
    """Label texts in your browser, the most useful first.

    Decisions are saved beside the file, where train and a study find them.
    """
    require_extra("The labelling page")
    from conceptbag.corpora.decisions.store import Store
    from conceptbag.loop.loop import Loop
    from conceptbag.serve.labelling.server import LOOPBACK, serve_pile
    from conceptbag.serve.server import listen

    check_language(language)
    listen(LOOPBACK, port).close()  # so that a taken port is refused before a long wait
    store = Store(_store_path(corpus_files(files, flags), flags))
    store.check_writable()
    with closing(store):
        store.unread()  # before the pile is read, so that no decision falls between the two
    if not store.path.exists() and "corrections" in flags:
        named = [name for name in flags["corrections"] if Path(name) != store.path]
        flags = flags | {"corrections": named}
    more = read_unlabelled(unlabelled, flags) if unlabelled else []
    pile = read_pile(files, flags, language, find, more)
    language, _, choices = choose_language(pile.corpus, language)
    settings, source = pile_source(files, flags)
    target = target_of(pile.find, recall, confidence)
    unread = pile.labels.count(None)
    summary = f"Read {len(pile):,} texts, of which {unread:,} are still to be labelled."
    typer.echo("\n  ".join([summary, *pile.corpus.notes, *choices]))

    def announce(url: str) -> None:
        typer.echo(f"Label at {url} until Ctrl-C. Each decision is saved in {store.path}.")

    make_loop = partial(
        Loop,
        language=language,
        vocabulary=pile.vocabulary,
        find=target,
        encoder=encoder,
        seed=seed,
        threads=cores,
    )
    serve_pile(pile, source.reader_input(None, settings), store, make_loop, port, announce)


def _store_path(files: list[Path], flags: CorpusFlags) -> Path:
    """The last store among the corrections, or else one that is beside a file, or a new one."""
    for file in files:
        if not (file.is_file() or file.is_dir()):
            raise InputError(f"{file} can be read only once. Save it as a file, and give that.")
    named = list(filter(is_store, map(Path, flags.get("corrections", ()))))
    beside = list(map(store_beside, files))
    return named[-1] if named else next(filter(Path.exists, beside), beside[0])
