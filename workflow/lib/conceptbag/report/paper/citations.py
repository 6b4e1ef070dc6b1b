"""The works that a paragraph of methods may cite, and a text that cites them."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from conceptbag.report.paper.markup import latex, markdown


class Work(NamedTuple):
    key: str
    authors: str  # as BibTeX takes them
    year: int
    title: str
    venue: str
    kind: str = "article"

    @property
    def in_text(self) -> str:
        names = [author.partition(",")[0] for author in self.authors.split(" and ")]
        return f"{' and '.join(names) if len(names) < 3 else names[0] + ' et al.'}, {self.year}"

    @property
    def reference(self) -> str:
        authors = self.authors.replace(" and others", " et al.").replace(" and ", "; ")
        return f"{authors} ({self.year}). {self.title}. {self.venue}."

    @property
    def bibtex(self) -> str:
        place = {"article": "journal", "inproceedings": "booktitle", "mastersthesis": "school"}
        fields = {"author": self.authors, "title": f"{{{self.title}}}", "year": self.year}
        fields[place[self.kind]] = self.venue
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
        return f"@{self.kind}{{{self.key},\n{lines}}}\n"


THESIS = Work(
    "tackstrom2005",
    "Täckström, O.",
    2005,
    "An Evaluation of Bag-of-Concepts Representations in Automatic Text Classification",
    "KTH Royal Institute of Technology",
    "mastersthesis",
)
CLUSTERS = Work(
    "bekkerman2001",
    "Bekkerman, R. and El-Yaniv, R. and Tishby, N. and Winter, Y.",
    2001,
    "On Feature Distributional Clustering for Text Categorization",
    "Proceedings of SIGIR",
    "inproceedings",
)
PORTER = Work("porter1980", "Porter, M. F.", 1980, "An Algorithm for Suffix Stripping", "Program")
LSI = Work(
    "deerwester1990",
    "Deerwester, S. and Dumais, S. T. and Furnas, G. W. and Landauer, T. K. and Harshman, R.",
    1990,
    "Indexing by Latent Semantic Analysis",
    "Journal of the American Society for Information Science",
)
ENCODERS = Work(
    "reimers2019",
    "Reimers, N. and Gurevych, I.",
    2019,
    "Sentence-BERT: Sentence Embeddings using Siamese BERT-Networks",
    "Proceedings of EMNLP-IJCNLP",
    "inproceedings",
)
SVM = Work(
    "cortes1995", "Cortes, C. and Vapnik, V.", 1995, "Support-Vector Networks", "Machine Learning"
)
ADABOOST = Work(
    "freund1997",
    "Freund, Y. and Schapire, R. E.",
    1997,
    "A Decision-Theoretic Generalization of On-Line Learning and an Application to Boosting",
    "Journal of Computer and System Sciences",
)
LABEL_TREE = Work(
    "khandagale2020",
    "Khandagale, S. and Xiao, H. and Babbar, R.",
    2020,
    "Bonsai: Diverse and Shallow Trees for Extreme Multi-Label Classification",
    "Machine Learning",
)
STRATIFICATION = Work(
    "sechidis2011",
    "Sechidis, K. and Tsoumakas, G. and Vlahavas, I.",
    2011,
    "On the Stratification of Multi-Label Data",
    "Proceedings of ECML PKDD",
    "inproceedings",
)
BOOTSTRAP = Work(
    "efron1979",
    "Efron, B.",
    1979,
    "Bootstrap Methods: Another Look at the Jackknife",
    "The Annals of Statistics",
)
OVERLAP = Work(
    "nadeau2003",
    "Nadeau, C. and Bengio, Y.",
    2003,
    "Inference for the Generalization Error",
    "Machine Learning",
)
HOLM = Work(
    "holm1979",
    "Holm, S.",
    1979,
    "A Simple Sequentially Rejective Multiple Test Procedure",
    "Scandinavian Journal of Statistics",
)
SCIKIT_LEARN = Work(
    "pedregosa2011",
    "Pedregosa, F. and Varoquaux, G. and Gramfort, A. and others",
    2011,
    "Scikit-learn: Machine Learning in Python",
    "Journal of Machine Learning Research",
)
SNAKEMAKE = Work(
    "molder2021",
    "Mölder, F. and Jablonski, K. P. and Letcher, B. and others",
    2021,
    "Sustainable Data Analysis with Snakemake",
    "F1000Research",
)

Piece = str | Work


@dataclass(frozen=True)
class CitingText:
    paragraphs: list[list[Piece]]

    @property
    def _works(self) -> list[Work]:
        pieces = chain.from_iterable(self.paragraphs)
        return sorted({piece for piece in pieces if isinstance(piece, Work)})

    def _joined(self, escape: Callable[[str], str], cite: Callable[[Work], str]) -> str:
        """Pieces get a blank between them, but for a citation or a mark that ends a clause."""

        def said(piece: Piece) -> str:
            if isinstance(piece, Work):
                return cite(piece)
            return " " * (piece[0] not in ".,;") + escape(piece)

        paragraphs = ("".join(map(said, filter(None, own))).strip() for own in self.paragraphs)
        return "\n\n".join(filter(None, paragraphs)) + "\n"

    def latex(self) -> str:
        """Loose spacing keeps long names inside a narrow column."""
        text = self._joined(latex, lambda work: rf"~\cite{{{work.key}}}")
        return f"\\begin{{sloppypar}}\n{text}\\end{{sloppypar}}\n"

    def markdown(self) -> str:
        references = "".join(f"- {work.reference}\n" for work in self._works)
        return f"{self._joined(markdown, lambda work: f' ({work.in_text})')}\n{references}"


def bibliography() -> str:
    """Every work, so that one file serves a paper of several studies. BibTeX prints those cited."""
    return "\n".join(own.bibtex for own in globals().values() if isinstance(own, Work))
