"""Which texts a study's automatic model gets as unlabelled."""

import pytest

from conceptbag.corpora.build import build_corpus
from conceptbag.corpora.corpus import read_corpus
from conceptbag.corpora.raw.sources import Source
from conceptbag.models.fitting import in_study
from conceptbag.settings.corpus import CorpusSettings
from conceptbag.settings.study import Evaluation, Preprocessing
from conceptbag.splitting.folds import make_folds
from conceptbag.text.tokenize_corpus import tokenize_corpus
from invented import make_corpus, write_table

TEXTS, LABELS = make_corpus({"a": 9, "b": 9})
OWN, OTHER = make_corpus({"a": 2}, 1)[0], make_corpus({"a": 2}, 2)[0]


@pytest.mark.parametrize(("fit_on", "test_texts"), [("training", []), ("corpus", TEXTS[::3])])
def test_test_texts_are_in_the_pool_only_if_asked_for(tmp_path, monkeypatch, fit_on, test_texts):
    parts = ["train" if row % 3 else "test" for row in range(18)]
    tables = {
        "own": ([*TEXTS, *OWN, TEXTS[0]], [*LABELS, [], [], []], [*parts, "train", "test", ""]),
        "other": ([*OTHER, TEXTS[3].upper()], [["a"]] * 3, ["", "test", "train"]),
    }
    files = [tmp_path / f"{name}.parquet" for name in tables]
    for file, (texts, labels, marks) in zip(files, tables.values(), strict=True):
        write_table(table := file.with_suffix(".csv"), texts, labels, part=marks)
        settings = CorpusSettings(path=table, text="body", labels="tags", split="part")
        build_corpus(file.stem, settings, Source([table]), file)
    usual, given = Preprocessing(), Evaluation("given")
    own, other = map(read_corpus, files)
    tokens, _ = tokenize_corpus(own, usual, None, other)
    tokens.save(tmp_path / "tokens.parquet")
    pools, fit_auto = [], in_study.fit_auto

    def watched(*arguments, **options):
        pools.append([text.strip() for text in options["unlabelled"].texts])
        return fit_auto(*arguments, **options)

    monkeypatch.setattr(in_study, "fit_auto", watched)
    documents = in_study.StudyTexts.load(files, tmp_path / "tokens.parquet")
    split = make_folds(tokens, given, 0).split("0", given, 0)
    in_study.fit_auto_on_fold(documents, split, fit_on, language="english", members=["words"])
    assert pools == [[OWN[0], OTHER[0], *test_texts]]
