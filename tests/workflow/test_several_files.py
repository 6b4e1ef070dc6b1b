from conceptbag.corpora.corpus import read_corpus
from projects import Project


def test_a_newly_matching_file_is_read_into_the_corpus(tmp_path):
    project, target = Project(tmp_path), "results/corpora/c.parquet"
    project.config["corpora"]["c"] |= {"path": "my *.csv", "rename": {"rare": "NA"}}
    project.run(target)
    (tmp_path / "my very new.csv").write_text("body,tags\nmore words,rare\n")
    project.run(target)
    corpus = read_corpus(tmp_path / target)
    assert (len(corpus), corpus.labels[-1]) == (len(project.texts) + 1, ["NA"])
