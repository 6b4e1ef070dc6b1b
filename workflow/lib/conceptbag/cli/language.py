"""`--language`, and what is chosen without it. For `init` and `train`."""

from typing import TYPE_CHECKING, Annotated, NamedTuple, get_args

import typer

from conceptbag.errors import ConfigError
from conceptbag.settings.study import RECOGNISED, Language

if TYPE_CHECKING:
    from conceptbag.corpora.corpus import Corpus

LanguageFlag = Annotated[
    str,
    typer.Option(
        metavar="NAME", help="The texts' language, such as german, or none; auto recognises it."
    ),
]

# The commonest of those with no stemmer. Another is called by its code.
_NAMES = {
    "am": "Amharic",
    "bg": "Bulgarian",
    "bn": "Bengali",
    "ca": "Catalan",
    "cs": "Czech",
    "el": "Greek",
    "fa": "Persian",
    "he": "Hebrew",
    "hi": "Hindi",
    "id": "Indonesian",
    "ja": "Japanese",
    "km": "Khmer",
    "ko": "Korean",
    "pl": "Polish",
    "ta": "Tamil",
    "th": "Thai",
    "tr": "Turkish",
    "uk": "Ukrainian",
    "ur": "Urdu",
    "vi": "Vietnamese",
    "zh": "Chinese",
}


class LanguageChoice(NamedTuple):
    language: str
    char_ngrams: str | None  # the terms of a study's representations, where words will not do
    notes: list[str]


def check_language(flag: str) -> None:
    if flag.lower() not in (known := (*get_args(Language), RECOGNISED)):
        raise ConfigError(f'--language is "{flag}". Use: {", ".join(known)}.')


def choose_language(corpus: "Corpus", flag: str) -> LanguageChoice:
    """From the labelled documents that are not marked as test documents."""
    from conceptbag.text.chosen_preprocessing import choosing_texts
    from conceptbag.text.language.recognition import MIXED, language_setting, recognise
    from conceptbag.text.language.writing import Writing

    texts = choosing_texts(corpus)
    language, notes = flag.lower(), []
    if language == RECOGNISED:
        code = recognise(texts)
        language = language_setting(code)
        if code is None:
            why = "since the texts do not show theirs"
        elif code == MIXED:
            why = "since the texts are in several"
        elif language == "none":
            name = _NAMES.get(code, f'the language "{code}"')
            why = f"since the texts are in {name}, which has no stemmer or stop list here"
        else:
            why = "recognised from the texts"
        notes.append(f"Language: {language}, {why}. To choose another, add --language.")
    writing = Writing.of_texts(texts)
    if not writing.needs_characters:
        return LanguageChoice(language, None, notes)
    why = "one character tells much" if writing.is_spaced else "no blanks part the words"
    lengths = writing.lengths.wide
    notes.append(f"Terms: character {lengths.replace('-', '- to ')}-grams, since {why}.")
    return LanguageChoice(language, lengths, notes)
