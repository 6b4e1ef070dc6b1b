"""Each language's stemmer and stop list."""

import re
import sys
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from typing import Any

import Stemmer

from conceptbag.text.language.function_words import FUNCTION_WORDS
from conceptbag.text.language.smart_stop_list import SMART_STOP_LIST

# Romanian is typed with a comma below these letters, or with a cedilla.
_CEDILLAS, _COMMAS = "şţŞŢ", "șțȘȚ"
_SNOWBALL_PORTER = Stemmer.Stemmer("porter", maxCacheSize=0)
# Snowball keeps the "kk" of "trekking" against Porter's paper, and has its own use for "Y".
_STEMMED_OTHERWISE = re.compile(r"Y|([^bdfglmnprstz])\1(?:ed|ing)s?$")
_VERB_ENDINGS = ("ed", "eds", "ing", "ings")


def stop_words(language: str) -> list[str]:
    """The SMART list for English (Täckström 2005, §6.3), and function words for the others."""
    if language == "none":
        return []
    words = SMART_STOP_LIST if language == "english" else FUNCTION_WORDS[language]
    return sorted(set(words.split()))


def with_commas(text: str) -> str:
    """The text with Romanian's cedillas replaced by the standard comma below."""
    return text if text.isascii() else _replaced(text, _CEDILLAS, _COMMAS)


def _replaced(text: str, letters: str, others: str) -> str:
    for letter, other in zip(letters, others, strict=True):  # far quicker than translate
        text = text.replace(letter, other)
    return text


def stemmer(language: str, old_stems: bool = False) -> Callable[[str], str]:
    """Porter's original algorithm for English, and Snowball for the others.

    `old_stems` keeps nltk's faults in Arabic and Romanian, for a model that was fitted with them.
    """
    if language == "none":
        return str
    if language == "english":
        return _porter_stem
    if language == "arabic":
        return partial(_arabic_stem, old_stems=old_stems)
    stem = _nltk_stemmers("snowball").SnowballStemmer(language).stem
    if language == "romanian" and not old_stems:  # nltk's endings have cedillas
        return lambda word: with_commas(stem(_replaced(word, _COMMAS, _CEDILLAS)))
    return stem


def _porter_stem(word: str) -> str:
    """Snowball's version is twenty times as fast as nltk's, and the same but for a few words."""
    may_differ = word.endswith(_VERB_ENDINGS) or "Y" in word  # far quicker than the pattern
    if not word.isascii() or (may_differ and _STEMMED_OTHERWISE.search(word)):
        kind = _nltk_stemmers("porter").PorterStemmer
        return kind(kind.ORIGINAL_ALGORITHM).stem(word, to_lowercase=False)
    return _SNOWBALL_PORTER.stemWord(word)  # safe in threads, as it keeps Python's lock


def _arabic_stem(word: str, old_stems: bool) -> str:
    """nltk's stemmer keeps state from one word to the next, so each word gets a new one."""
    fresh = _nltk_stemmers("snowball").ArabicStemmer()
    # A shared stemmer sets this within a corpus's first few words, and never clears it.
    fresh.suffixes_verb_step1_success = old_stems
    return fresh.stem(word)


@cache
def _nltk_stemmers(module: str) -> Any:
    """Import a module of nltk.stem without the rest of nltk, which takes seconds to load."""
    if "nltk" in sys.modules:
        return import_module(f"nltk.stem.{module}")
    try:
        for package in ("nltk", "nltk.stem", "nltk.corpus"):  # there, but with their code not run
            spec: Any = find_spec(package)
            sys.modules[package] = module_from_spec(spec)
        vars(sys.modules["nltk.corpus"])["stopwords"] = None
        return import_module(f"nltk.stem.{module}")
    except ImportError:  # a later nltk may need more of itself
        pass
    finally:
        for name in [name for name in sys.modules if name.partition(".")[0] == "nltk"]:
            del sys.modules[name]
    import nltk.stem

    return getattr(nltk.stem, module)
