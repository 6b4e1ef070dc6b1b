import random

from conceptbag.auto.parts import PackedParts, text_parts
from conceptbag.text.chunks import token_reader
from conceptbag.text.tokenizer import Tokenizer


def test_both_ways_to_read_give_the_parts_as_they_are_defined():
    tokenizer, draw = Tokenizer.for_language("english"), random.Random(0)
    signs = ["The ", "cards ", "l'eau ", "12, ", "心筋 ", "… ", "' ", "re-run\xa0", "😀", "\n"]
    weights = [9] * 9 + [2]
    texts = ["".join(draw.choices(signs, weights, k=draw.randrange(90))) for _ in range(200)]

    def literal(text):
        whole, title = (
            [token for chunk in own.split() for token in tokenizer.tokens(chunk)]
            for own in (text, text.lstrip().split("\n")[0])
        )
        stems = [token.term for token in whole if token.term]
        return {
            "words": [token.word for token in whole],
            "stems": stems,
            "lead stems": stems[:30],
            "title words": [token.word for token in title[:30]],
            "title stems": [token.term for token in title[:30] if token.term],
        }

    for some in (texts, [""], []):
        for parts in (text_parts(some, token_reader(tokenizer)), PackedParts(tokenizer)(some)):
            found = [
                {
                    name: [own.words[i] for i in own.ids[own.offsets[row] : own.offsets[row + 1]]]
                    for name, own in parts.items()
                }
                for row in range(len(parts["words"]))
            ]
            assert found == list(map(literal, some))
