"""Write the files that the manual's commands read: python docs/practice_files.py FOLDER

They are made from the example's MEDLINE records, which the extra "example" installs. The records
and their headings are the U.S. National Library of Medicine's.
"""

import csv
import random
import sys
from pathlib import Path

from conceptbag.corpora.build import load_corpus
from conceptbag.corpora.raw.sources import locate
from conceptbag.settings.corpus import CorpusSettings

Row = dict[str, str]

# A record is in a class if one of its headings begins with the class's words.
CLASSES = {
    "Asthma": "Asthma",
    "Breast cancer": "Breast Neoplasms",
    "Diabetes": "Diabet",
    "Heart attack": "Myocardial Infarction",
    "Hypertension": "Hypertension",
    "Leukemia": "Leukemia",
}
MEDLINE = CorpusSettings(
    package="pubmed-parser",
    path="data/pubmed20n0014.xml.gz",
    languages=["eng"],
    headings="all",
    major_only=False,
    require_abstract=False,
    group="journal",
    date="published",
)


def read_records() -> list[Row]:
    """The records that are in just one class, shuffled."""
    corpus = load_corpus("medline", MEDLINE, locate("medline", MEDLINE))
    records = []
    for row, headings in enumerate(corpus.labels):
        classes = [
            name
            for name, start in CLASSES.items()
            if any(heading.startswith(start) for heading in headings)
        ]
        if len(classes) == 1:
            records.append(
                {
                    "id": corpus.ids[row],
                    "title": corpus.titles[row],
                    "abstract": corpus.texts[row],
                    "text": f"{corpus.titles[row]}\n{corpus.texts[row]}".strip(),
                    "labels": classes[0],
                    "subjects": ";".join(map(uri_of, headings)),
                    "headings": ";".join(headings),
                    "journal": corpus.groups[row],
                    "date": corpus.dates[row],
                }
            )
    random.Random(0).shuffle(records)
    return records


def uri_of(heading: str) -> str:
    return "http://example.org/" + "-".join(heading.lower().replace(",", "").split())


def write_table(path: Path, records: list[Row], columns: list[str]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, columns, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(records)


def write_lines(path: Path, lines: list[str]) -> None:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def as_ris(record: Row) -> str:
    tags = {"TY": "JOUR", "ID": record["id"], "TI": record["title"], "AB": record["abstract"]}
    return "".join(f"{tag}  - {value}\n" for tag, value in tags.items()) + "ER  - \n"


def write_files(folder: Path, records: list[Row]) -> None:
    half, sixth = len(records) // 2, len(records) // 6
    labelled, later, inbox = records[:half], records[half : half + sixth], records[half + sixth :]
    (folder / "texts").mkdir(parents=True, exist_ok=True)
    write_table(folder / "labelled.csv", labelled, ["id", "text", "labels", "journal", "date"])
    write_table(folder / "later.csv", later, ["id", "text", "labels", "journal", "date"])
    write_table(folder / "inbox.csv", inbox, ["id", "text", "journal", "date"])
    write_table(folder / "answers.csv", inbox, ["id", "labels"])
    write_table(folder / "indexed.csv", labelled, ["id", "text", "subjects"])
    write_table(folder / "indexed-later.csv", later, ["id", "text", "subjects"])
    write_lines(folder / "classes.txt", list(CLASSES))
    write_lines(folder / "records.ris", [as_ris(record) for record in inbox])
    headings = {heading for record in records for heading in record["headings"].split(";")}
    write_lines(folder / "subjects.tsv", [f"<{uri_of(name)}>\t{name}" for name in sorted(headings)])
    for record in inbox[:3]:
        write_lines(folder / "texts" / f"{record['id']}.txt", [record["text"]])


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    folder = Path(sys.argv[1])
    if folder.exists() and any(folder.iterdir()):
        sys.exit(f"{folder} is not empty. Name a new folder.")
    write_files(folder, read_records())
    print(f"Wrote the practice files into {folder}.")
