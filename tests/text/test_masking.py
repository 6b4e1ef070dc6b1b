import random
import time

import pytest

from conceptbag.text import masking
from conceptbag.text.masking import masked, masked_opening

NUMBERS = [
    "4111111111111111",
    "4111 1111 1111 1111",
    "4111-1111-1111-1111",
    "4111 - 1111 - 1111 - 1111",
    "4111\u00a01111\u00a01111\u00a01111",
    "555-1234",
    "(555) 123-4567",
    "+44 (0)20 7946 0958",
    "06.12.34.56.78",
    "030/123 456",
    "1984-03-27",
    "DE89 3704 0044 0532 0130 00",
    "GB29NWBK60161331926819",
    "fr14 2004 1010 0505 0001 3m02 606",
    "٤١١١ ١١١١ ١١١١ ١١١١",
    "０９０－１２３４－５６７８",
    "९८७६५ ४३२१०",
]
EMAILS = ["a.b+c@mail.example.org", "o'neil@example.ie", "jörg@bücher.example", "root@localhost"]
WEB_ADDRESSES = [
    "https://example.org/reset?user=ab&key=12345678",
    "https://ab:secret@example.org/",
    "HTTP://EXAMPLE.ORG",
    "www.example.it/ab",
    "my-shop.example.co.uk",
    "example.it/ab",
    "192.0.2.1",
    "192.0.2.1:8080/admin",
    "2001:db8::8a2e:370:7334",
    "2001:0db8:85a3:0000:0000:8a2e:0370:7334",
    "00:00:5e:00:53:af",
]


@pytest.mark.parametrize(
    ("secret", "kind"),
    [
        *((number, "longnumber") for number in NUMBERS),
        *((address, "emailaddress") for address in EMAILS),
        *((address, "webaddress") for address in WEB_ADDRESSES),
    ],
)
def test_a_number_or_address_becomes_its_kind(secret, kind):
    assert masked(f"Use {secret} from now").split() == ["Use", kind, "from", "now"]
    assert masked(f"Title\n{secret}.\nMore") == f"Title\n {kind} .\nMore"
    assert masked(f"请用{secret}，谢谢").split() == ["请用", kind, "，谢谢"]


def test_letters_that_are_glued_to_a_number_stay():
    assert masked("card4111111111111111was").split() == ["card", "longnumber", "was"]


def test_an_opening_is_cut_after_it_is_masked():
    text = " words ".join([WEB_ADDRESSES[0] * 3, *NUMBERS, *EMAILS, *WEB_ADDRESSES])
    whole = masked(text)
    assert all(masked_opening(text, length) == whole[:length] for length in range(len(whole) + 9))


def test_a_currency_sign_does_not_save_a_card_or_the_number_beside_a_price():
    assert masked("$4111111111111111").split() == ["$", "longnumber"]
    assert masked("5551234 $5").split() == ["longnumber", "$5"]
    assert masked("5$ 5551234").split() == ["5$", "longnumber"]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Error 404 in 2019. 500 more at 10:30:15, and 123456 in all",
        "from 1990-1995, or 2019 2020 2021",
        "$1,250,000.00 or $1250000 or 1.250.000,50 € or 12345.67 or 19.99 - 29.99",
        "version 3.11.2 of node.js, e.g. std::vector in ASP.NET",
        "done.it works @ home, p<0.001",
    ],
)
def test_years_prices_and_short_numbers_stay(text):
    assert masked(text) == text


@pytest.mark.parametrize(
    "unit", ["1", "1 ", "1.", "2019 ", "a", "aa.", "a-", "a@", "@", ":", "1:", "www.", "ab12", "("]
)
def test_hostile_text_takes_linear_time(unit):
    """A pattern that starts again at every character would take many seconds."""
    start = time.process_time()
    masked(f"5551234 {unit * (40_000 // len(unit))}_.zz@")
    assert time.process_time() - start < 1


def test_masking_skips_no_text_in_which_its_patterns_find_something():
    signs = [*"0123456789" * 4, *" \t./-()+:@＠．٣\xa0‐\n", "ab", "www", ".com", "::", "DE89", "€"]
    draw = random.Random(0)
    texts = ["".join(draw.choices(signs, k=draw.randrange(14))) for _ in range(20_000)]
    literal = texts
    for signs, breaks, replace in [
        (masking._SIGN_OF_ADDRESS, masking._BEFORE_ADDRESS, masking._without_addresses),
        (masking._SIGN_OF_NUMBER, masking._BEFORE_NUMBER, masking._without_numbers),
    ]:
        literal = [masking._replaced(text, signs, breaks, replace) for text in literal]
    assert sum(map(str.__ne__, texts, literal)) > 2000
    assert list(map(masked, texts)) == literal


def test_each_number_of_a_long_line_is_masked_with_the_signs_around_it():
    text = (
        "Please phone (030) 1234567 about order DE89 3704 0044 0532 0130 00, which costs $1234567."
    )
    expected = "Please phone longnumber about order longnumber , which costs $1234567."
    assert masking.masked(text).split() == expected.split()
