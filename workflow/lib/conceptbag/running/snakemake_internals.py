"""The uses of Snakemake that no documented interface covers, each with its reason.

They are why pyproject.toml allows one minor release of Snakemake. Before widening that bound, run
tests/running/, which fails if one of them has stopped working or is no longer needed.
"""

import inspect
import shutil
from argparse import Namespace
from collections.abc import Callable, Mapping
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from snakemake import cli
from snakemake.common import get_appdirs
from snakemake.dag import DAG
from snakemake.utils import available_cpu_count

from conceptbag.errors import ConfigError

_DEFAULT_RATE_LIMIT = (100, 1)  # jobs, in so many seconds
# With any of these, Snakemake has to start the script's process.
_OWN_PROCESS = ("conda_env", "container_img", "env_modules", "shadow_dir", "bench_record")
# What a script finds in its `snakemake` object, beside `rule`.
_GIVEN = ("input", "output", "params", "wildcards", "threads", "resources", "log", "config")

# Snakemake's API takes no command line and no profile, so `conceptbag run` uses these parts.
parse_arguments: Callable[[list[str]], tuple[Any, Namespace]] = cli.parse_args
execute: Callable[[Namespace, Any], bool] = cli.args_to_api
find_profile: Callable[[str], tuple[Path, Path] | None] = cli.get_profile_dir


def cache_folder() -> Path:
    return Path(get_appdirs().user_cache_dir)


def remove_locks() -> None:
    """As `--unlock` does, which would take a run of its own."""
    shutil.rmtree(Path(".snakemake", "locks"), ignore_errors=True)


def is_module(workflow: Any) -> bool:
    return not workflow.modifier.is_main_snakefile()


def module_prefix(workflow: Any) -> str:
    """What a host workflow puts before the module's relative paths. Known while it is read."""
    return workflow.modifier.path_modifier.replace_prefix("")


def is_dry_run(workflow: Any) -> bool:
    return workflow.dryrun


def runs_locally(workflow: Any) -> bool:
    return workflow.nodes is None


def rule_names(workflow: Any) -> list[str]:
    return [rule.name for rule in workflow.rules]


def given_cores(workflow: Any) -> int | None:
    """`workflow.cores` raises if there is no limit, as on a cluster."""
    return workflow.resource_settings.cores


def will_be_made(workflow: Any, path: str) -> bool:
    return any(path in job.output for job in workflow.dag.needrun_jobs())


def planned_outputs(workflow: Any) -> set[str]:
    """The files that this run makes or finds up to date."""
    return {str(path) for job in workflow.dag.jobs for path in job.output}


def default_to_all_cores(workflow: Any) -> None:
    """In a workflow's profile, `cores` would override that of the user's own profile."""
    if workflow.resource_settings.cores == 0:  # Snakemake would wait for ever
        raise ConfigError("--cores is 0, so no job could start. Give 1 or more.")
    if workflow.resource_settings.cores is None:
        workflow.resource_settings.cores = available_cpu_count()
        workflow.register_resource("_cores", available_cpu_count())


def default_to_limits(workflow: Any, limits: Mapping[str, int]) -> None:
    """In a profile, they would all be dropped by a `--resources` that names any other."""
    given = {name.partition("_")[0] for name in workflow.global_resources}
    for name, limit in limits.items():
        if name.partition("_")[0] not in given:
            workflow.register_resource(name, limit)


def lift_default_rate_limit(workflow: Any) -> None:
    """Under a rate limit each finished job starts a timer that wakes the scheduler for ever after.

    A run of a thousand jobs then spends most of a core on them. No flag turns the limit off, and
    we never come near the default one. A limit that the user or a profile sets is left alone.
    """
    limit = workflow.scheduling_settings.max_jobs_per_timespan
    if limit and (limit.max_jobs, limit.timespan) == _DEFAULT_RATE_LIMIT:
        workflow.scheduler.job_rate_limiter = None


def label_nodes_in_full(folder: Path) -> None:
    """Have `--dag` show every wildcard of the jobs whose rules are in a folder.

    It shows only those that no job before has, so most nodes would name no fold or representation.
    """
    usual = DAG.new_wildcards

    def shown_wildcards(dag: Any, job: Any) -> Any:
        is_ours = Path(str(job.rule.snakefile)).resolve().is_relative_to(folder.resolve())
        return set(job.wildcards.items()) if is_ours else usual(dag, job)

    DAG.new_wildcards = shown_wildcards


def divert_scripts(workflow: Any, folder: Path, run: Callable[[Path, Any], None]) -> None:
    """Have `run(script, snakemake)` run a folder's scripts, in place of a new Python for each.

    An executor plugin does not serve. It starts a whole Snakemake for each job, and a profile that
    named it would override the executor of the user's own.
    """
    usual = workflow.globals["script"]
    parameters = list(inspect.signature(usual).parameters)

    def script(*arguments: Any) -> None:
        job = dict(zip(parameters, arguments, strict=True))
        path = Path(str(job["basedir"]), job["path"]).resolve()
        if path.parent == folder.resolve() and not any(job[name] for name in _OWN_PROCESS):
            run(path, SimpleNamespace(rule=job["rulename"], **{name: job[name] for name in _GIVEN}))
        else:
            usual(*arguments)

    workflow.globals["script"] = script
