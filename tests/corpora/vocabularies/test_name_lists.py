import pytest

from conceptbag.corpora.vocabularies.reading import read_vocabulary
from conceptbag.models.naming import known_classes

PLAIN = {"Billing": [], "Lost card": [], "Login, passwords & 2FA": []}
DESCRIBED = {"Billing": ["invoices, refunds"], "Lost card": [], "Login": ["passwords, codes"]}
SKOS = """@prefix s: <http://www.w3.org/2004/02/skos/core#> .
<x:1> a s:Concept; s:prefLabel "Billing"@en; s:definition "invoices"@en, "Rechnungen"@de ."""


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.txt", "\ufeffBilling \r\n\r\nLost card\r\nLogin, passwords & 2FA\r\nBilling", PLAIN),
        ("a.md", "# Ours\n\n- Billing\n* **Lost card**\n• Login, passwords & 2FA\n---\n", PLAIN),
        ("a.txt", "Categories:\n1. Billing\n2) Lost card\n10. Login, passwords & 2FA\n", PLAIN),
        ("a.csv", 'name\nBilling\nLost card\n"Login, passwords & 2FA"\n', PLAIN),
        ("a.txt", "Billing, Lost card,Login\n", {"Billing": [], "Lost card": [], "Login": []}),
        ("a.txt", "Billing: invoices, refunds\nLost card:\nLogin - passwords, codes\n", DESCRIBED),
        ("a", "Billing (invoices, refunds)\nLost card\nLogin — passwords, codes\n", DESCRIBED),
        (
            "a.txt",
            "Billing: invoices,refunds\nLogin: a,b",
            {"Billing": ["invoices,refunds"], "Login": ["a,b"]},
        ),
        (
            "a.csv",
            'Class,Description\nBilling,"invoices, refunds"\nLost card,\nLogin,"passwords, codes"',
            DESCRIBED,
        ),
        (
            "a.tsv",
            "id\tname\tsynonyms\n7\tBilling\tinvoice; fee\n",
            {"Billing": ["invoice", "fee"]},
        ),
        ("a.tsv", "billing\tinvoices and fees\n", {"invoices and fees": ["billing"]}),
        ("a.txt", "Card: lost\nCard: new\n", {"Card: lost": [], "Card: new": []}),
        ("a.txt", "LostCard\ncard_fee\n", {"Lost Card": [], "card fee": []}),
        ("a.ttl", SKOS, {"Billing": ["invoices"]}),
    ],
)
def test_classes_as_people_write_them(tmp_path, name, content, expected):
    (tmp_path / name).write_bytes(content.encode())
    vocabulary = read_vocabulary(tmp_path / name)
    names = known_classes(vocabulary.ids, vocabulary).names
    assert {own[0]: own[1:] for own in names} == expected
