"""Each language's stemmer and stop list."""

import sys
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from typing import Any

from conceptbag.corpora.language_codes import ISO_CODES


def stop_words(language: str) -> list[str]:
    """The SMART list for English (Täckström 2005, §6.3), and Stopwords ISO for the others."""
    if language == "none":
        return []
    if language == "english":
        from RAKE import SmartStopList

        return sorted(set(SmartStopList()))
    from stopwordsiso import stopwords

    return sorted(stopwords(ISO_CODES[language]))


def stemmer(language: str) -> Callable[[str], str]:
    """Porter's original algorithm for English, and Snowball for the others."""
    if language == "none":
        return str
    if language == "english":
        kind = _nltk_stemmers("porter").PorterStemmer
        return partial(kind(kind.ORIGINAL_ALGORITHM).stem, to_lowercase=False)
    return _nltk_stemmers("snowball").SnowballStemmer(language).stem


@cache
def _nltk_stemmers(module: str) -> Any:
    """Importing nltk takes seconds, and loads scikit-learn. Its stemmers need nothing of that."""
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
