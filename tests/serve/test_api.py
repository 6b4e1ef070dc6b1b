"""The API as its clients see it: its answers, and what it refuses."""

import json
import logging
import math
from datetime import datetime
from http.client import HTTPConnection
from urllib.parse import urljoin, urlsplit

import jsonschema
import pytest
import requests
from annif_client import AnnifClient
from lxml import html

from conceptbag import AutoClassifier
from conceptbag.corpora.document import Document
from conceptbag.models.saving.saved_form import load_model
from conceptbag.predict.labelling import Labeller
from conceptbag.serve.projects import Project
from conceptbag.serve.schemas import Options
from conceptbag.serve.suggester import Suggester
from invented import class_words, make_corpus
from serve.served import KEPT_MODELS, MOST_BYTES, app_of, problem_of, running, save_changed

FORM, JSON = "application/x-www-form-urlencoded", "application/json"
TEXTS = make_corpus({"a": 2, "b": 2, "c": 2}, seed=1)[0]


def suggest(api, project="stacked", **fields):
    response = requests.post(f"{api}projects/{project}/suggest", data=fields)
    assert response.status_code == 200, response.text
    return response.json()


def post(api, method, body, media_type):
    url = f"{api}projects/stacked/{method}"
    return requests.post(url, data=body, headers={"Content-Type": media_type})


def test_annifs_client_finds_the_projects(api, folders):
    client = AnnifClient(api)
    assert set(client.api_info) == {"title", "version"}
    assert [project["project_id"] for project in client.projects] == [*folders, "my modèl"]
    project = client.get_project("my modèl")
    assert (project["language"], project["vocab"]["size"], project["is_trained"]) == ("en", 3, True)
    saved = datetime.fromisoformat(project["modification_time"]).timestamp()
    assert saved == pytest.approx((folders["stacked"] / "model.json").stat().st_mtime, abs=1e-3)
    with pytest.raises(ValueError, match="'absent' not found. The projects are: stacked, ranking"):
        client.suggest("absent", "text")
    with pytest.raises(requests.HTTPError, match="403"):
        client.learn("stacked", [])


@pytest.mark.parametrize("project", ["stacked", "ranking"])
def test_annifs_client_gets_the_estimators_suggestions(api, folders, project):
    client, texts, names = AnnifClient(api), TEXTS, {}
    if project == "ranking":
        texts = json.loads((folders[project].parent / "expected.json").read_text())["texts"]
        saved = json.loads((folders[project] / "model.json").read_text())["contents"]["model"]
        names = dict(zip(saved["classes"], saved["names"], strict=True))
    documents = [{"text": text, "document_id": f"d{n}"} for n, text in enumerate(texts)]
    batch = client.suggest_batch(project, documents, limit=2)
    assert [answer["document_id"] for answer in batch] == [f"d{n}" for n in range(len(texts))]
    best = AutoClassifier.load(folders[project]).suggest(texts, 2)
    familiar = load_model(folders[project])[0].score_and_recognise(texts)[1]
    for text, answer, pairs, is_familiar in zip(texts, batch, best, familiar, strict=True):
        expected = [
            {
                "uri": label,
                "label": names.get(label, label),
                "notation": None,
                "score": pytest.approx(score, abs=1e-4),
            }
            for label, score in (pairs if text.strip() else [])
        ]
        assert set(answer) == {"results", "document_id", *([] if is_familiar else ["unfamiliar"])}
        assert answer["results"] == expected == client.suggest(project, text, limit=2)


@pytest.mark.parametrize("kept", sorted(KEPT_MODELS.glob("version-*/*/")), ids=lambda p: p.name)
def test_earlier_models_give_their_recorded_scores_and_margins_lie_between_0_and_1(api, kept):
    recorded, model = json.loads((kept.parent / "expected.json").read_text()), load_model(kept)[0]
    is_margin = kept.name in ("candidate", "union")
    answer = suggest(
        api, f"{kept.parent.name}-{kept.name}", text=recorded["texts"][0], limit=99, details=True
    )
    scores = [1 / (1 + math.exp(-s)) if is_margin else s for s in recorded[kept.name][0]]
    expected = dict(zip(map(str, model.classes), scores, strict=True))
    assert {r["uri"]: r["score"] for r in answer["results"]} == pytest.approx(expected, abs=2e-4)
    assert answer["results"][0]["uri"] == max(expected, key=expected.get)
    assert answer["calibrated"] == (not is_margin and kept.name != "names")


def test_limit_and_threshold_cut_the_results_but_not_the_labels(api):
    project, text = "version-1-candidate", "buvak damak botak bovak"
    whole = suggest(api, project, text=text, limit=2**31 - 1, details=True)
    second = whole["results"][1]["score"]
    assert len(whole["results"]) == 3 and whole["labels"]
    assert suggest(api, project, text=text, threshold=second) == {"results": whole["results"][:2]}
    assert suggest(api, project, text=text, limit=0, details=True) == whole | {"results": []}
    assert len(suggest(api, "ranking", text=text)["results"]) == 10
    assert len(suggest(api, "ranking", text=text, limit=999)["results"]) == 12


def test_a_title_in_the_metadata_is_the_first_line(api):
    title, text = class_words(0)[0], class_words(1)[0]
    expected = suggest(api, text=f"{title}\n{text}")
    assert suggest(api, text=text, metadata_title=title, metadata_other="x") == expected
    assert suggest(api, text=f"{text}\n{title}") != expected
    body = json.dumps({"documents": [{"text": text, "metadata": {"title": title, "year": 1}}]})
    assert post(api, "suggest-batch", body, JSON).json() == [expected | {"document_id": None}]


def test_results_have_notations_and_names_in_the_language_asked_for(tmp_path):
    rows = "uri,notation,label_en,label_sme\na,1.10,cars,biillat\nb,,boats,\n"
    (tmp_path / "v.csv").write_text(rows)
    estimator = AutoClassifier("english", members=["bayes"], vocabulary=tmp_path / "v.csv")
    estimator.fit(*make_corpus({"a": 5, "b": 5})).save(tmp_path / "m")
    in_sami = Project("m", tmp_path / "m", language="sme")
    (answer,) = in_sami.suggester.suggest([Document("", "", TEXTS[0])], Options())
    assert answer["results"][0]["label"] == "biillat"
    assert in_sami.description()["vocab_language"] == "sme"
    with running(app_of({"m": tmp_path / "m"})) as url:
        project = AnnifClient(f"{url}v1/").get_project("m")
        assert (project["vocab"]["languages"], project["vocab_language"]) == (["en", "sme"], "en")
        path, body = f"{url}v1/projects/m/suggest-batch", {"documents": [{"text": TEXTS[0]}]}
        for language, name in {"": "cars", "sme": "biillat"}.items():
            (batch,) = requests.post(path, json=body, params={"language": language}).json()
            for answer in (batch, suggest(f"{url}v1/", "m", text=TEXTS[0], language=language)):
                found = [(each["label"], each["notation"]) for each in answer["results"]]
                assert found == [(name, "1.10"), ("boats", None)]
        assert '"en", "sme" only' in problem_of(
            requests.post(f"{path}?language=fi", json=body), 400
        )


def test_annifs_client_gets_the_share_of_each_language(api):
    def shares(text, *languages):
        results = AnnifClient(api).detect_language(text, languages)["results"]
        return {each["language"]: each["score"] for each in results}

    finnish, english = "Tämä on kirja suomen kielestä. ", "This is a book about the sea. "
    found = shares(20 * finnish + 10 * english, "en", "fi")
    assert list(found) == ["fi", "en", None]
    assert list(found.values()) == pytest.approx([2 / 3, 1 / 3, 0], abs=0.05)
    assert shares(finnish, "en", "sv")[None] > 0.9
    assert shares("", "eng") == {None: 1, "eng": 0}
    for languages in ([], ["xx"], ["english"], ["en"] * 6):
        body = {"text": english, "languages": languages}
        problem_of(requests.post(f"{api}detect-language", json=body), 400)


def test_each_result_is_explained_by_its_own_words(api):
    ours, theirs = class_words(0)[:3], class_words(1)[:1]
    first, second, _ = suggest(api, text=" ".join(ours + theirs), explain=True)["results"]
    assert (first["uri"], sorted(first["words"])) == ("a", sorted(ours))
    assert (second["uri"], second["words"]) == ("b", theirs)


def test_a_precision_brings_the_labellers_decision(api, stacked):
    texts = [*TEXTS, "nothing of the kind was ever seen"]
    labeller = Labeller(load_model(stacked)[0], precision=0.9)
    rows = labeller.label_batch([("", text) for text in texts])
    expected = [(row["labels"], row["decision"], row["reason"]) for row in rows]
    assert {decision for _, decision, _ in expected} == {"accept", "review"}
    body = json.dumps({"documents": [{"text": text} for text in texts]})
    batch = post(api, "suggest-batch?precision=0.9", body, JSON).json()
    for answers in (batch, [suggest(api, text=text, precision=0.9) for text in texts]):
        assert [(a["labels"], a["decision"], a["reason"]) for a in answers] == expected
    assert "decision" not in suggest(api, text="a", precision="")
    old = requests.post(f"{api}projects/version-1-auto/suggest", {"text": "a", "precision": 0.9})
    assert "held-out" in problem_of(old, 400)


def test_an_off_topic_text_is_called_unfamiliar_with_no_parameter(api, stacked):
    texts = [*TEXTS, f"the weather was fine at the seaside, said {class_words(0)[0]}", "qqq"]
    model = load_model(stacked)[0]
    familiar = model.score_and_recognise(texts)[1].tolist()
    assert familiar[-2:] == [False, False] and any(familiar)
    expected = [{} if own else {"unfamiliar": True} for own in familiar]
    batch = AnnifClient(api).suggest_batch("stacked", [{"text": text} for text in texts])
    for answers in (batch, [suggest(api, text=text) for text in texts]):
        assert [
            {key: a[key] for key in a.keys() - {"results", "document_id"}} for a in answers
        ] == expected
    detailed = [suggest(api, text=text, details=True) for text in texts]
    assert [not answer["unfamiliar"] for answer in detailed] == familiar
    assert detailed[-2]["known_terms"] and detailed[-2]["results"][0]["score"] > 0.5


def test_a_form_is_utf_8_whether_escaped_or_not(api):
    text = "".join(chr(ord(letter) + 0xFEE0) for letter in class_words(2)[0])
    expected = suggest(api, text=class_words(2)[0])  # wide letters are read as plain ones
    assert suggest(api, text=text) == expected != suggest(api, text="")
    assert post(api, "suggest", f"text={text}".encode(), FORM).json() == expected
    assert (
        post(api, "suggest", json.dumps({"text": text}), f"{JSON}; charset=utf-8").json()
        == expected
    )


@pytest.mark.parametrize("project", ["stacked", "ranking", "version-3-candidate"])
def test_any_text_gets_an_answer(api, project):
    texts = ["", " \n", "\0", "a\0b", "'", "\u0301\u200d", "\uffff😀", "nan", "x" * 20_000]
    documents = [{"text": text, "document_id": text} for text in texts]
    answers = AnnifClient(api).suggest_batch(project, documents)
    assert [answer["document_id"] for answer in answers if answer["results"]] == texts[2:]
    assert [answer["document_id"] for answer in answers] == texts
    assert AnnifClient(api).suggest_batch(project, []) == []
    assert suggest(api, project, text="", explain=True)["results"] == []
    assert suggest(api, project, text="", metadata_title="a title")["results"]
    assert suggest(api, project, text="\0", explain=True)["results"][0]["words"] == []


def test_a_pile_of_combining_marks_is_cut_before_it_is_normalised(api, monkeypatch):
    monkeypatch.setattr(Suggester, "suggest", lambda _, documents, *rest: [documents[0][1:3]])
    pile, sent = "a" + "\u0301\u0316\u200d" * 500 + "e\u0301", "a" + "\u0301\u0316\u200d" * 10
    assert suggest(api, text=pile, metadata_title=pile) == [sent + "e\u0301"] * 2


BAD_REQUESTS = {
    "no text": ("suggest", FORM, "limit=1", "text: Field required"),
    "negative": ("suggest", FORM, "text=a&limit=-1", "limit: "),
    "huge": ("suggest", FORM, "text=a&limit=" + "9" * 5000, "limit: "),
    "nan": ("suggest", FORM, "text=a&threshold=nan", "threshold: "),
    "precision": ("suggest", FORM, "text=a&precision=95", "precision: "),
    "language": ("suggest", FORM, "text=a&language=fi", 'in "en" only'),
    "raw Latin-1": ("suggest", FORM, b"text=caf\xe9", "not in UTF-8"),
    "escaped surrogate": ("suggest", FORM, "text=%ED%A0%BD", "not in UTF-8"),
    "fields": ("suggest", FORM, "text=a" + "&b" * 2000, "1,000 fields"),
    "JSON's nan": ("suggest", JSON, '{"text": "a", "precision": NaN}', "precision: "),
    "query's nan": ("suggest-batch?threshold=nan", JSON, '{"documents": []}', "threshold: "),
    "empty": ("suggest-batch", JSON, "", "Invalid JSON"),
    "list": ("suggest-batch", JSON, "[]", "should be an object"),
    "null": ("suggest-batch", JSON, '{"documents": [{"text": null}]}', "documents.0.text: "),
    "surrogate": ("suggest-batch", JSON, r'{"documents": [{"text": "\ud83d"}]}', "Invalid JSON"),
    "Latin-1": ("suggest-batch", JSON, b'{"documents": [{"text": "\xe9"}]}', "Invalid JSON"),
    "deep": ("suggest-batch", JSON, '{"documents": ' + "[" * 100_000, "Invalid JSON"),
    "batch": ("suggest-batch", JSON, json.dumps({"documents": [{"text": "a"}] * 33}), "at most 32"),
}


@pytest.mark.parametrize("case", BAD_REQUESTS)
def test_a_bad_request_is_told_its_fault(api, case):
    method, media_type, body, fault = BAD_REQUESTS[case]
    assert fault in problem_of(post(api, method, body, media_type), 400)


def test_a_wrong_path_method_or_type_is_a_problem_too(api):
    problem_of(requests.get(f"{api}nothing"), 404)
    problem_of(requests.get(f"{api}projects/%00%ff"), 404)
    problem_of(requests.get(f"{api}projects/stacked/suggest"), 405)
    assert JSON in problem_of(post(api, "suggest-batch", "text=a", FORM), 400)


@pytest.mark.parametrize("chunked", [False, True])
def test_a_large_body_is_refused_before_its_end(api, chunked):
    connection = HTTPConnection(urlsplit(api).netloc, timeout=60)
    connection.putrequest("POST", "/v1/projects/stacked/suggest")
    if chunked:
        connection.putheader("Transfer-Encoding", "chunked")
        connection.endheaders(b"%x\r\n%s\r\n" % (MOST_BYTES + 1, b"a" * (MOST_BYTES + 1)))
    else:
        connection.putheader("Content-Length", MOST_BYTES + 1)
        connection.endheaders()
    response = connection.getresponse()
    assert response.status == 413 and b"--max-megabytes" in response.read()
    connection.close()


def test_a_body_at_the_limit_is_read_to_its_end(api):
    body = ("text=" + class_words(1)[0].rjust(MOST_BYTES - 5, "+")).encode()
    answer = post(api, "suggest", iter([body[:9], body[9:]]), FORM).json()
    assert answer["results"] == suggest(api, text=class_words(1)[0])["results"]


def test_a_failure_is_logged_without_the_text(api, monkeypatch, caplog):
    monkeypatch.setattr(Suggester, "suggest", lambda _, documents, *rest: {}[documents[0].text])
    with caplog.at_level(logging.INFO):
        problem_of(post(api, "suggest?text=confidential", "text=confidential", FORM), 500)
    assert "KeyError" in caplog.text and "confidential" not in caplog.text


def test_answers_fit_the_openapi_description_and_its_page_needs_no_other_host(api):
    description = requests.get(f"{api}openapi.json").json()

    def check(path, answer):
        (operation,) = description["paths"][f"/v1/{path}"].values()
        schema = operation["responses"]["200"]["content"][JSON]["schema"]
        jsonschema.validate(answer, schema | {"components": description["components"]})

    for path in ("", "projects", "vocabs"):
        check(path, requests.get(api + path).json())
    answer = suggest(api, text=TEXTS[0], explain=True, precision=0.9)
    check("projects/{project_id}/suggest", answer)
    assert set(answer) == set(description["components"]["schemas"]["Suggestions"]["properties"])
    links = html.fromstring(requests.get(f"{api}ui/").text).xpath("//@src | //@href")
    assert len(links) == 3 and all(link.startswith("/v1/") for link in links)
    assert all(requests.get(urljoin(api, link)).ok for link in links)


def test_a_token_guards_all_that_tells_of_a_model(stacked, tmp_path):
    names = ["a", "half \ud83d", "c"]  # as only Python can name classes
    folder = save_changed(stacked, tmp_path / "m", classes=[1, 2, 3], names=names)
    with running(app_of({"m": folder}, token="s3cret")) as url:
        for header in ("", "Bearer", "Bearer s3cre", "Bearer é", "Basic é", "Basic =", "X s3cret"):
            response = requests.get(f"{url}v1/projects", headers={"Authorization": header})
            assert "Bearer TOKEN" in problem_of(response, 401)
        for path in ("m/suggest", "m/suggest-batch", "absent/suggest"):
            problem_of(requests.post(f"{url}v1/projects/{path}"), 401)
        assert requests.get(f"{url}v1/projects/m", headers={"Authorization": "bearer s3cret"}).ok
        client = AnnifClient(url.replace("//", "//anyone:s3cret@") + "v1/")
        assert {r["uri"]: r["label"] for r in client.suggest("m", "a")} == dict(
            zip("123", names, strict=True)
        )
