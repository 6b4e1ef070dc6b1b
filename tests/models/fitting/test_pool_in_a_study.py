"""Which texts a study's automatic model gets as unlabelled."""

import pytest

from conceptbag.corpora.build import build_corpus
from conceptbag.corpora.corpus import read_corpus
from conceptbag.corpora.raw.sources import Source
from conceptbag.models.fitting import in_study
from conceptbag.settings.corpus import CorpusSettings
from conceptbag.settings.study import EvaluationSettings, Preprocessing
from conceptbag.splitting.folds import make_folds
from conceptbag.splitting.parting import Parting
from conceptbag.splitting.parts import TrainingPart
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
    usual, given = Preprocessing(), EvaluationSettings("given")
    own, other = map(read_corpus, files)
    tokens, chosen = tokenize_corpus(own, usual, None, other)
    pools, fit_auto = [], in_study.fit_auto

    def watched(*arguments, **options):
        pools.append([text.strip() for text in options["unlabelled"].texts])
        return fit_auto(*arguments, **options, members=["words"])

    monkeypatch.setattr(in_study, "fit_auto", watched)
    parting = Parting(tokens, make_folds(tokens, given, 0), given, 0, [own, other])
    seen = [parting.test_part("0").documents] * (fit_on == "corpus")
    parting.training_part("0", chosen, *seen).save(tmp_path / "training.npz", parting.folds.size)
    settings = {"auto.encoder": None, "evaluation.beta": 1, "evaluation.keep_related": True}
    part = TrainingPart.load(tmp_path / "training.npz")
    in_study.fit_auto_on_part(part, {"vocabulary": []}, settings, 1)
    assert pools == [[OWN[0], OTHER[0], *test_texts]]
