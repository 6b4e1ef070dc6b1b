import pytest

from conceptbag.plan.cache import source_digests

read_source = source_digests.read_source.__wrapped__  # as a new process would


@pytest.fixture
def file(tmp_path):
    (tmp_path / "a.py").write_text("import one\n")
    return tmp_path / "a.py"


def test_a_file_is_parsed_again_only_when_it_has_changed(file, monkeypatch):
    first = read_source(file)
    with monkeypatch.context() as patch:
        patch.setattr(source_digests, "ast", None)
        assert read_source(file) == first
    file.write_text("import two\n")
    assert (first.imports, read_source(file).imports) == (["one"], ["two"])


def test_a_damaged_result_is_made_anew(file):
    first = read_source(file)
    (saved,) = file.parent.glob("__pycache__/*")
    saved.write_text("{")
    assert read_source(file) == first


def test_a_folder_that_cannot_be_written_to(file):
    (file.parent / "__pycache__").touch()
    assert read_source(file).imports == ["one"]
