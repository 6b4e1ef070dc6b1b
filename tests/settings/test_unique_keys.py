"""A config's key is never silently dropped."""

import pytest

from conceptbag.errors import ConfigError
from conceptbag.settings.config import read_config_file


def test_a_key_is_refused_twice_but_may_override_a_merged_one(tmp_path):
    config = tmp_path / "study.yaml"
    config.write_text("studies:\n  a: &a {corpus: c, auto: true}\n  b: {<<: *a, corpus: d}\n")
    assert read_config_file(config)["studies"]["b"] == {"corpus": "d", "auto": True}
    config.write_text("studies:\n  a:\n    corpus: c\n    auto: true\n    corpus: d\n")
    with pytest.raises(ConfigError, match='Line 5 .* "corpus" again, after line 3'):
        read_config_file(config)
