"""Each language's ISO 639-1 code, by which stop lists and vocabularies know it."""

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

_OTHER_NAMES = ISO_CODES | {"nb": "no", "nn": "no"}


def language_code(tag: str | None) -> str:
    """The language of a tag such as en-GB, pt_BR or Finnish; empty if there is none."""
    language = (tag or "").lower().replace("_", " ").replace("-", " ").partition(" ")[0]
    return _OTHER_NAMES.get(language, language)
