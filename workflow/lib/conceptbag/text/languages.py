"""Each language's stemmer and stop list."""

from collections.abc import Callable

_ISO_CODES = {
    "arabic": "ar", "danish": "da", "dutch": "nl", "finnish": "fi", "french": "fr", "german": "de",
    "hungarian": "hu", "italian": "it", "norwegian": "no", "portuguese": "pt", "romanian": "ro",
    "russian": "ru", "spanish": "es", "swedish": "sv",
}  # fmt: skip


def stop_words(language: str) -> list[str]:
    """The SMART list for English (Täckström 2005, §6.3), and Stopwords ISO for the others."""
    if language == "none":
        return []
    if language == "english":
        from RAKE import SmartStopList

        return sorted(set(SmartStopList()))
    from stopwordsiso import stopwords

    return sorted(stopwords(_ISO_CODES[language]))


def stemmer(language: str) -> Callable[[str], str]:
    """Porter's original algorithm for English, and Snowball for the others."""
    if language == "none":
        return str
    from nltk.stem import PorterStemmer, SnowballStemmer

    if language == "english":
        porter = PorterStemmer(PorterStemmer.ORIGINAL_ALGORITHM)
        return lambda word: porter.stem(word, to_lowercase=False)
    return SnowballStemmer(language).stem
