import json
import re
import tomllib

import jsonschema
import pytest
import yaml

from conceptbag.errors import ConceptbagError
from conceptbag.settings.config import parse_config
from conceptbag.settings.schema import config_schema
from projects import CHECKOUT


def study(**settings):
    corpora = {"c": {"path": "c.csv", "text": "t", "labels": "l"}}
    return parse_config({"corpora": corpora, "studies": {"s": {"corpus": "c"} | settings}}).studies[
        "s"
    ]


def shipped(name):
    return yaml.safe_load((CHECKOUT / "config" / name).read_text())


def test_names_say_their_parameters():
    swept = study(
        representations=[
            "bow",
            {"kind": "boc", "reduce": "random", "k": [30, 150], "e": ["k/10", "k/3", 4]},
            {
                "kind": "boc",
                "context": "tcor-doc",
                "reduce": "gain-ratio",
                "xi": 0.05,
                "scope": ["local", "max"],
            },
            {
                "kind": "bow",
                "reduce": "mutual-information",
                "k": 300,
                "weighting": ["counts", "tf-idf"],
            },
            {"kind": "ib", "k": 300},
            {"kind": "bow", "char_ngrams": ["3-5", 4], "reduce": "lsi", "k": 9},
            {"kind": "boc", "word_ngrams": 2, "prebuild": True, "unit_concepts": False},
        ],
        learners=[
            "stump",
            {"kind": "adaboost", "rounds": [10, 50]},
            {"kind": "svm-poly", "degree": 3, "C": [1, 2], "sampling": "under"},
        ],
    )
    assert [r.name for r in swept.representations] == [
        "bow",
        "dor_rm-k30-e4",
        "dor_rm-k30-e10",
        "dor_rm-k150-e16",
        "dor_rm-k150-e50",
        "dor_rm-k150-e4",
        "tcor-doc_gr-xi0.05",
        "tcor-doc_gr-xi0.05-max",
        "bow_mi-k300",
        "bow-tfidf_mi-k300",
        "ib-k300",
        "bow-c3-5_lsi-k9",
        "bow-c4_lsi-k9",
        "dor-w2-pre-raw",
    ]
    assert [learner.name for learner in swept.learners] == [
        "stump",
        "adaboost",
        "adaboost-r50",
        "svm-poly-d3-under1",
    ]


def test_the_thesis_has_85_representations_and_its_values_of_e():
    for thesis in parse_config(shipped("thesis.yaml")).studies.values():
        assert (len(thesis.representations), len(thesis.learners), thesis.evaluation.folds) == (
            85,
            4,
            3,
        )
        densities = [r.e for r in thesis.representations if r.name.startswith("dor-raw_rm")]
        assert (densities[::2], densities[1::2]) == ([4, 6, 10, 12, 16], [10, 20, 30, 40, 50])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (
            {
                "learners": ["label-tree"],
                "representations": [{"kind": "bow", "reduce": "gain-ratio", "k": 9}],
            },
            "bow_gr-k9 selects for each class. Set its scope to average or max",
        ),
        ({"learners": ["label-tree"], "upper_bound": True}, "Set upper_bound to false"),
        ({"corpus": "d"}, 'studies.s.corpus is "d", but the corpora are: c'),
        (
            {"evaluation": {"fold": 3}},
            'studies.s.evaluation.fold is an unknown key. Did you mean "folds"',
        ),
        (
            {"evaluation": {"folds": 1}},
            "evaluation.folds is 1, but should be greater than or equal to 2",
        ),
        (
            {"preprocessing": {"language": "klingon"}},
            "language is 'klingon', but should be .*'swedish'",
        ),
        ({"auto": {"encodr": "x"}}, 'auto.encodr is an unknown key. Did you mean "encoder"'),
        (
            {"representations": [{"kind": "bow", "kk": 3}]},
            r"representations\[0\].kk is an unknown key",
        ),
        ({"representations": ["bow", {"k": 3}]}, r"representations\[1\].kind is missing"),
        ({"representations": [{"kind": "boc", "k": 3}]}, "k has no effect"),
        ({"representations": [{"kind": "ib"}]}, "ib needs k"),
        ({"representations": [{"kind": "ib", "k": []}]}, "k is an empty list"),
        (
            {"representations": [{"kind": "bow", "reduce": "random", "k": 4, "e": 6}]},
            "cannot be more than k",
        ),
        (
            {"representations": [{"kind": "bow", "reduce": "gain-ratio", "xi": 5}]},
            "xi is 5.0|xi is 5,",
        ),
        ({"representations": [{"kind": "bow", "char_ngrams": "5-3"}]}, "such as 3-5"),
        (
            {"representations": [{"kind": "boc", "context": "tcor-sw", "word_ngrams": 2}]},
            "no n-grams",
        ),
        (
            {
                "representations": [
                    {"kind": "ib", "k": list(range(1, 999)), "seed": list(range(999))}
                ]
            },
            "limit is 20,000",
        ),
        (
            {
                "representations": [{"kind": "ib", "k": list(range(1, 300))}],
                "evaluation": {"folds": 100},
            },
            "29,900 model jobs",
        ),
        ({"representations": []}, "nothing to score"),
        ({"learners": ["svm"]}, "should be 'svm-linear'"),
        ({"learners": ["svm-linear", {"kind": "svm-linear", "C": 1}]}, "Give one of them a name"),
        ({"learners": [{"kind": "stump", "name": "../x"}]}, "only letters, digits"),
        ({"upper_bound": ["ib-k3"]}, 'names "ib-k3"'),
    ],
)
def test_a_bad_setting_is_refused_with_its_place(settings, message):
    with pytest.raises(ConceptbagError, match=message):
        study(**settings)


def test_the_schema_is_in_step_and_accepts_the_shipped_configs():
    schema = json.loads((CHECKOUT / "workflow/schemas/config.schema.json").read_text())
    assert schema == config_schema(), "run `make schema`"
    for path in (CHECKOUT / "config").glob("*.yaml"):
        parse_config(shipped(path.name))
        jsonschema.validate(shipped(path.name), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(shipped("config.yaml") | {"studys": {}}, schema)


def test_the_rules_conda_environment_has_the_librarys_dependencies():
    wanted = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["dependencies"]
    environment = yaml.safe_load((CHECKOUT / "workflow/envs/conceptbag.yaml").read_text())
    assert environment["dependencies"][-1]["pip"] == wanted
    pins = (CHECKOUT / "constraints.txt").read_text().lower().replace("_", "-")
    assert all(
        re.search(rf"^{re.match(r'[a-z0-9-]+', name)[0]}==", pins, re.MULTILINE) for name in wanted
    )
