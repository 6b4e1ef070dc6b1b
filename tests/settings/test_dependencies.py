import ast
import re
import sys
import tomllib
from functools import cache
from importlib.metadata import packages_distributions

from conceptbag.plan.cache.fingerprints import LIBRARIES
from projects import CHECKOUT

# These fetch, check or show things, and change no result.
WITHOUT_EFFECT = {
    "annotated_types",
    "fastapi",
    "fastapi_offline",
    "huggingface_hub",
    "joblib",
    "llvmlite",
    "markupsafe",
    "pooch",
    "psutil",
    "pydantic",
    "requests",
    "snakemake",
    "snakemake_interface_logger_plugins",
    "snakemake_interface_scheduler_plugins",
    "starlette",
    "tenacity",
    "threadpoolctl",
    "tqdm",
    "typer",
    "uvicorn",
    "yaml",
}


@cache
def imported_libraries():
    modules = set()
    for file in (CHECKOUT / "workflow").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                modules |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                modules.add(node.module)
    return {name.split(".")[0] for name in modules} - {*sys.stdlib_module_names, "conceptbag"}


def test_every_imported_library_is_declared():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    wanted = project["dependencies"] + extras["encoder"] + extras["sentence-transformers"]
    wanted += extras["serve"] + extras["documents"]
    declared, owners = {re.match(r"[\w-]+", each)[0] for each in wanted}, packages_distributions()
    for module in imported_libraries():
        names = {name.lower().replace("_", "-") for name in owners.get(module, [module])}
        assert names & declared, module


def test_every_library_that_can_change_a_result_is_in_the_recipes():
    assert imported_libraries() - WITHOUT_EFFECT == set(LIBRARIES)
