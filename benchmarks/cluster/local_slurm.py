"""A SLURM of two nodes on this machine, for as long as one command runs.

It has its own config, and Linux namespaces give it its own network and processes. So it meets no
SLURM or munge that is set up here, nothing else can connect to it, and it ends with the command.
"""

import getpass
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

NODES = ("node1", "node2")

_COMMANDS = ("sbatch", "srun", "squeue", "scancel", "scontrol", "sinfo", "sacct", "sacctmgr")
_DAEMONS = ("slurmctld", "slurmd")
_CONFIG = """\
ClusterName=trial
SlurmctldHost={host}(127.0.0.1)
SlurmUser={user}
SlurmdUser={user}
# Only the processes in its own network can reach it.
AuthType=auth/none
CredType=cred/none
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
StateSaveLocation={folder}/state
SlurmctldPidFile={folder}/slurmctld.pid
SlurmctldLogFile={folder}/slurmctld.log
SlurmdSpoolDir={folder}/%n
SlurmdPidFile={folder}/%n.pid
SlurmdLogFile={folder}/%n.log
# Finished jobs stay in squeue, and a job goes to the least loaded node, at once.
MinJobAge=86400
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory,CR_LLN
SchedulerParameters=batch_sched_delay=0
# The nodes claim what the shipped profile may ask for, whatever this machine has.
SlurmdParameters=config_overrides
NodeName=DEFAULT CPUs=8 RealMemory=32000
NodeName=node1 NodeAddr=127.0.0.1 Port=17001
NodeName=node2 NodeAddr=127.0.0.1 Port=17002
PartitionName=all Nodes=ALL Default=YES State=UP
"""


class Job(NamedTuple):
    id: str
    node: str
    cores: str
    comment: str  # in which Snakemake names the rule and its wildcards


def run_isolated(command: list[str]) -> int:
    """Run a command that may call `start`. Every process that it leaves behind is killed."""
    needed = (*_DAEMONS, *_COMMANDS, "unshare", "ip")
    if missing := [name for name in needed if not shutil.which(name)]:
        sys.exit(f"These are not on PATH: {', '.join(missing)}. See docs/reference/clusters.md.")
    namespaces = ["--net", "--pid", "--mount-proc", "--kill-child"]
    namespaces += ["--map-current-user", "--keep-caps"] if os.geteuid() else []
    # With 127.0.0.1 alone, glibc tells SLURM that there is no IPv4.
    network = "ip link set lo up && ip address add 127.0.0.2/8 dev lo"
    # The shell stays, as the first process, to collect those whose parents have ended.
    shell = f"{network} && {shlex.join(command)}; exit $?"
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a kill also cleans up
    try:
        return subprocess.call(["unshare", *namespaces, "sh", "-c", shell])
    except KeyboardInterrupt:
        return 128 + signal.SIGINT


def start(folder: Path) -> None:
    """Start the daemons, and have this process and its children use them."""
    for name in ("bin", "state", *NODES):
        (folder / name).mkdir(parents=True)
    config, host = folder / "slurm.conf", os.uname().nodename.partition(".")[0]
    config.write_text(_CONFIG.format(folder=folder, user=getpass.getuser(), host=host))
    for name in [name for name in os.environ if name.startswith(("SLURM", "SBATCH", "SRUN"))]:
        del os.environ[name]
    # Snakemake hides SLURM_CONF from a job's srun, which would then read this machine's config.
    for name in (*_DAEMONS, *_COMMANDS):
        call = shlex.join(["env", f"SLURM_CONF={config}", str(shutil.which(name))])
        (folder / "bin" / name).write_text(f'#!/bin/sh\nexec {call} "$@"\n')
        (folder / "bin" / name).chmod(0o755)
    os.environ["PATH"] = f"{folder / 'bin'}:{os.environ['PATH']}"
    with (folder / "daemons.log").open("w") as log:
        subprocess.Popen(["slurmctld", "-D"], stdout=log, stderr=log)
        for node in NODES:  # each with a host name of its own
            daemon = f"hostname {node} && exec slurmd -D -N {node}"
            subprocess.Popen(["unshare", "--uts", "sh", "-c", daemon], stdout=log, stderr=log)
    deadline = time.monotonic() + 30
    while time.monotonic() < deadline:
        if subprocess.getoutput("sinfo --noheader --Node --format=%T").split() == ["idle", "idle"]:
            return
        time.sleep(0.5)
    sys.exit(f"SLURM did not start:\n{(folder / 'daemons.log').read_text()[-3000:]}")


def jobs(state: str) -> list[Job]:
    command = ["squeue", "--noheader", f"--states={state}", "--format=%i|%N|%C|%k"]
    lines = subprocess.check_output(command, text=True).splitlines()
    return [Job(*line.split("|")) for line in lines]
