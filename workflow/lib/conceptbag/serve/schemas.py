"""What requests and answers hold. The descriptions are those of the OpenAPI page."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, field_validator

MAX_BATCH = 32  # as in Annif
EXPLAINED_RESULTS = 5
_EXAMPLE = "My new card has not arrived."


class Options(BaseModel):
    limit: int = Field(default=10, ge=0, le=2**31 - 1, description="The most results for a text.")
    threshold: float = Field(
        default=0.0, ge=0, le=1, allow_inf_nan=False, description="The least score of a result."
    )
    language: str = Field(default="", description="The labels' language: one of the vocabulary's.")
    precision: float | None = Field(
        default=None,
        gt=0,
        lt=1,
        examples=[""],  # or the OpenAPI page would fill in a precision
        allow_inf_nan=False,
        description="Also decide whether to accept the labels, aiming at a precision such as 0.95.",
    )
    details: bool = Field(
        default=False,
        description="Also give `labels`, `known_terms`, `calibrated`, and `unfamiliar` if false.",
    )

    @field_validator("precision", mode="before")
    @classmethod
    def _blank_is_none(cls, value: Any) -> Any:
        return None if value == "" else value  # a form sends the fields that were left blank


class OneText(Options):
    text: str = Field(examples=[_EXAMPLE])
    metadata_title: str = Field(
        default="", description="The text's title, if it is not its first line."
    )
    explain: bool = Field(
        default=False,
        description=f"Also give the `words` behind the first {EXPLAINED_RESULTS} results.",
    )


# Not a dict of strings: listing the faults of a million keys would stop the server for seconds.
class Metadata(BaseModel):
    title: str = Field(default="", examples=["Still waiting"])


class BatchDocument(BaseModel):
    text: str = Field(examples=[_EXAMPLE])
    document_id: str | None = Field(
        default=None, examples=["1"], description="Comes back with the document's results."
    )
    metadata: Metadata = Field(default=Metadata(), description="Only `title` is read.")


class Batch(BaseModel):
    documents: list[BatchDocument] = Field(max_length=MAX_BATCH)


class Suggestion(BaseModel):
    uri: str = Field(description="The class, as the training data named it.")
    label: str = Field(description="Its name in the vocabulary, or else the same as `uri`.")
    notation: str | None = Field(description="Its code in the vocabulary, if it has one.")
    score: float = Field(ge=0, le=1)
    words: list[str] = Field(
        default=[], description="With `explain`: those that speak most for it."
    )


class Suggestions(BaseModel):
    results: list[Suggestion] = Field(description="The likeliest classes, the best first.")
    unfamiliar: bool = Field(
        default=False,
        description="The text is unlike those that the model learned from, so even a high score "
        "is not to be trusted.",
    )
    labels: list[str] = Field(
        default=[], description="The `uri` of each label that the model gives, whatever the limit."
    )
    known_terms: int = Field(
        default=0, description="At 0, the results are a guess from the class sizes."
    )
    calibrated: bool = Field(default=True, description="Whether the scores are probabilities.")
    decision: Literal["accept", "review"] | None = Field(
        default=None, description="With a precision."
    )
    reason: Literal["unsure", "unfamiliar", "unchecked"] | None = Field(
        default=None, description="For a review."
    )


class DocumentSuggestions(Suggestions):
    document_id: str | None


class LanguageQuestion(BaseModel):
    text: str = Field(examples=[_EXAMPLE])
    languages: list[Annotated[str, Field(min_length=2, max_length=3)]] = Field(
        min_length=1, max_length=5, examples=[["en", "fi"]], description="The candidates' codes."
    )


class LanguageShare(BaseModel):
    language: str | None = Field(description="Null stands for all that are no candidates.")
    score: float = Field(ge=0, le=1, description="The share of the text that is in it.")


class LanguageShares(BaseModel):
    results: list[LanguageShare] = Field(description="The largest first.")


class ApiInfo(BaseModel):
    title: str
    version: str


class Backend(BaseModel):
    backend_id: str


class Vocab(BaseModel):
    vocab_id: str
    languages: list[str]
    size: int = Field(description="The number of classes.")
    loaded: bool


class VocabList(BaseModel):
    vocabs: list[Vocab]


class ProjectInfo(BaseModel):
    project_id: str
    name: str
    language: str
    backend: Backend
    vocab: Vocab
    vocab_language: str
    is_trained: bool
    modification_time: datetime = Field(description="When the model now in use was saved.")
    metadata_fields: list[str]


class ProjectList(BaseModel):
    projects: list[ProjectInfo]


class Problem(BaseModel):
    type: str
    title: str
    status: int
    detail: str
