from types import SimpleNamespace

from snakemake_scheduler_plugin_conceptbag import Scheduler

SIZES = {"small": 1, "large": 9, "missing": None}


def job(name, input="small", priority=0, cores=1, **needs):
    needs |= {"_cores": cores, "tmpdir": "/tmp"}
    return SimpleNamespace(name=name, input=[input], priority=priority, scheduler_resources=needs)


def selected(jobs, **free):
    return [job.name for job in Scheduler(None, None, None).select_jobs(jobs, jobs, free, SIZES)]


def test_priority_goes_first_and_then_size():
    jobs = [job("small"), job("large", "large"), job("check", "missing", priority=100)]
    assert selected(jobs, _cores=2) == ["check", "large"]


def test_a_job_that_does_not_fit_holds_up_no_other():
    jobs = [job("a", mem_mb=6), job("b", mem_mb=6), job("wide", cores=3), job("c", mem_mb=4)]
    assert selected(jobs, _cores=3, mem_mb=10) == ["a", "c"]


def test_no_job_is_looked_at_once_the_cores_are_taken():
    without_resources = SimpleNamespace(input=[], priority=0)
    assert selected([without_resources, job("first")], _cores=1) == ["first"]
