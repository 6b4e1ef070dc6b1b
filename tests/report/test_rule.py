import json
import shutil
import subprocess
import zipfile
from pathlib import Path
from types import SimpleNamespace

import yaml
from lxml import html

from conceptbag.plan.plan import Plan
from conceptbag.plan.stages import ingredients
from report.staged import documents, text_of
from warm.python import warm_python

SNAKEFILE = Path(__file__).parents[2] / "Snakefile"


def write_config(folder):
    records = documents({"Valve": 12, "Muscle": 12})
    (folder / "texts.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    config = {
        "corpora": {
            "texts": {"path": str(folder / "texts.jsonl"), "text": "text", "labels": "labels"}
        },
        "studies": {
            "small": {
                "corpus": "texts",
                "preprocessing": {"language": "none"},
                "evaluation": {"split": "holdout"},
                "representations": [{"kind": "bow"}],
                "learners": ["stump"],
            }
        },
    }
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    return config


def test_the_default_target_builds_the_page_and_snakemake_reports_its_figures(tmp_path):
    config = write_config(tmp_path)
    command = [warm_python(), "-m", "snakemake", "-s", SNAKEFILE, "--configfile", "config.yaml"]
    for arguments in (["--cores", "2", "--scheduler", "greedy"], ["--report", "all.zip"]):
        subprocess.run([*command, *arguments], cwd=tmp_path, check=True)
    page = html.parse(tmp_path / "results/small/report.html").getroot()
    assert "24 documents · 2 classes" in text_of(page.get_element_by_id("answer"))
    assert yaml.safe_load(page.findtext(".//pre")) == config
    with zipfile.ZipFile(tmp_path / "all.zip") as archive:
        packed = {Path(name).name for name in archive.namelist() if "/data/" in name}
    assert {"report.html", "heat-map.svg", "heat-map.png"} <= packed


def test_editing_a_template_changes_the_recipe(tmp_path, monkeypatch):
    templates = shutil.copytree(ingredients.TEMPLATES, tmp_path / "templates")
    monkeypatch.setattr(ingredients, "TEMPLATES", templates)
    monkeypatch.chdir(tmp_path)
    plan, wildcards = Plan(write_config(tmp_path)), SimpleNamespace(study="small")
    before = ingredients.page(plan, wildcards)
    (templates / "style/page.css").write_text("body { color: red; }")
    assert ingredients.page(plan, wildcards) != before
