from types import SimpleNamespace

import lxml.html
import yaml

from conceptbag.report.page import _environment


def test_the_advice_to_merge_has_a_line_for_the_config():
    first, second = 'no: "<b>" \\ é', "007"
    facts = {"first": first, "second": second, "documents": 2, "pairs": 1}
    steps, parts = SimpleNamespace(ranked=[("merge", 1, facts)]), SimpleNamespace(label=str)
    page = _environment().get_template("summary/steps.html").render(steps=steps, parts=parts)
    line = lxml.html.fromstring(page).find(".//code").text_content()
    assert yaml.safe_load(line) == {"rename": {first: second}}
