"""Every kind of representation, by the `kind` that a config gives it."""

from pkgutil import resolve_name

from conceptbag.represent.representation import Representation

# By name, so that a job loads, and reruns for, the code of its own kind alone.
KINDS = {
    "bow": "conceptbag.represent.kinds.words:Words",
    "boc": "conceptbag.represent.kinds.concepts:SummedConcepts",
    "ib": "conceptbag.represent.kinds.clusters:ClusterCounts",
    "encoder": "conceptbag.represent.kinds.embedded:Encoded",
    "vectors": "conceptbag.represent.kinds.embedded:GivenVectors",
    "union": "conceptbag.represent.kinds.union:Union",
}


def class_of(kind: str) -> type[Representation]:
    return resolve_name(KINDS[kind])
