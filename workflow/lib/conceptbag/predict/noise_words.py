"""The words that seldom explain a label: a language's function words, but not its negations."""

from functools import cache

from conceptbag.text.language.function_words import FUNCTION_WORDS

# English texts are filtered by the SMART list, which also has such words as "best" and "thanks".
_ENGLISH = """
    a an the this that these those i me my mine myself you your yours yourself he him his himself
    she her hers herself it its itself we us our ours ourselves they them their theirs themselves
    who whom whose which what where when why how there here and or but if because as than so then
    while although whether of to in into on onto at by for from with about through during between
    am is are was were be been being have has had having do does did doing can could will would
    shall should may might must some any each every all both such also just very s d m ll re ve
"""
# They turn a text's sense round, so they count as any other word does.
_NEGATIONS = {
    "arabic": "لا لم لن ليس ليست ولا ولم غير دون",
    "danish": "ikke ingen uden",
    "dutch": "niet geen niets zonder",
    "finnish": "ei et emme ette eivät eikä en ilman",
    "french": "ne pas ni sans",
    "german": "nicht nichts kein keine keinen keinem keiner ohne",
    "hungarian": "nem ne sem se nincs semmi nélkül",
    "italian": "non né senza",
    "norwegian": "ikke ikkje ingen uten utan",
    "portuguese": "não nem sem",
    "romanian": "nu nici fără",
    "russian": "не нет ни без",
    "spanish": "no ni nada sin",
    "swedish": "inte ej icke ingen inget utan",
}


@cache
def noise_words(language: str) -> frozenset[str]:
    """In folded case. Empty for a language with no stop list."""
    words = _ENGLISH if language == "english" else FUNCTION_WORDS.get(language, "")
    return frozenset(words.casefold().split()) - set(_NEGATIONS.get(language, "").split())
