"""Each language's ISO 639-1 code, by which stop lists and vocabularies know it."""

from functools import lru_cache

ISO_CODES = {
    "arabic": "ar",
    "danish": "da",
    "dutch": "nl",
    "english": "en",
    "finnish": "fi",
    "french": "fr",
    "german": "de",
    "hungarian": "hu",
    "italian": "it",
    "norwegian": "no",
    "portuguese": "pt",
    "romanian": "ro",
    "russian": "ru",
    "spanish": "es",
    "swedish": "sv",
}

UNDETERMINED = "und"  # ISO 639's code for a language that is not known

_OTHER_NAMES = ISO_CODES | {"nb": "no", "nn": "no"}


@lru_cache(maxsize=1000)
def language_code(tag: str) -> str:
    """The shortest ISO 639 code for a tag such as en-GB, pt_BR, ger or Finnish; empty for none."""
    language = tag.lower().replace("_", " ").replace("-", " ").partition(" ")[0]
    if len(language) == 3 and language.isascii() and language.isalpha():
        from langcodes import Language  # slow to import, and most tags need none of it

        language = Language.get(language).language or ""
    return _OTHER_NAMES.get(language, language)
