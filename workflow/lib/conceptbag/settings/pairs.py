"""From the pairs that `compare` names to pairs of candidates."""

from collections.abc import Iterator, Sequence

from conceptbag.errors import ConfigError

Triple = tuple[str, str, str]  # a representation, a learner and a threshold

_PARTS = ("representations", "learners", "thresholds")


def expand_pair(pair: Sequence[str], candidates: Sequence[Triple]) -> list[tuple[Triple, Triple]]:
    """Like meets like: what the two names do not both settle is the same on both sides.

    So nothing is picked by its score. A learner named as its representation, as `auto` is, goes
    with no other, and so meets any.
    """
    first, second = (_named_parts(name, candidates) for name in pair)
    shared = [part for part in range(3) if not (part in first and part in second)]
    found = [
        (one, other)
        for one in _matching(first, candidates)
        for other in _matching(second, candidates)
        if one != other
        and all(
            one[part] == other[part] or (part < 2 and "auto" in (one[0], other[0]))
            for part in shared
        )
    ]
    if not found:
        raise ConfigError(
            f"{pair[0]} and {pair[1]} make no pair of different candidates. Name two "
            "representations or two learners, or each as representation/learner."
        )
    return found


def _named_parts(name: str, candidates: Sequence[Triple]) -> dict[int, str]:
    known, parts = [dict.fromkeys(own) for own in zip(*candidates, strict=True)], {}
    for word in name.replace("/", " ").split() or [name]:
        part = next((at for at, own in enumerate(known) if word in own and at not in parts), None)
        if part is None:
            listed = (
                f"{kind}: {_some(list(own))}" for kind, own in zip(_PARTS, known, strict=True)
            )
            raise ConfigError(f'"{name}" names no candidate. The study has {"; ".join(listed)}.')
        parts[part] = word
    return parts


def _some(names: list[str]) -> str:
    return ", ".join(names[:30]) + (f" and {len(names) - 30:,} more" if len(names) > 30 else "")


def _matching(parts: dict[int, str], candidates: Sequence[Triple]) -> Iterator[Triple]:
    return (own for own in candidates if all(own[part] == word for part, word in parts.items()))
