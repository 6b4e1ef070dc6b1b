"""One bar for a whole run, kept up from Snakemake's log records."""

import logging
import threading
from typing import Any, TextIO

from tqdm import tqdm

_STAGES = {
    "fetching": "fetch_corpus",
    "reading": "read_corpus",
    "preprocessing": "tokenize_documents count_terms make_folds check_study split_fold",
    "encoding": "encode_corpus",
    "representing": "weight_words build_concepts keep_unreduced project_features rank_features "
    "select_features cluster_words gather_embeddings",
    "learning": "fit_models tune_on_test evaluate_auto train_auto",
    "saving the model": "save_auto export_candidate",
    "writing the report": "write_report",
}
_STAGE_OF_RULE = {rule: stage for stage, rules in _STAGES.items() for rule in rules.split()}
_FORMAT = "{desc:<18} {percentage:3.0f}% |{bar}| {n}/{total} jobs, {elapsed} gone, {remaining} left"


class ProgressBar:
    """Shows nothing unless the stream is a terminal."""

    def __init__(self, stream: TextIO) -> None:
        self._stream, self._closed = stream, threading.Event()
        self._bar: Any = None
        self._running: dict[int, str] = {}

    def follow(self, event: str, record: logging.LogRecord) -> None:
        details = vars(record)
        if event == "run_info" and self._bar is None and self._stream.isatty():
            self._bar = tqdm(
                total=details["stats"]["total"],
                file=self._stream,
                bar_format=_FORMAT,
                leave=False,
                smoothing=0,
                dynamic_ncols=True,
            )
            threading.Thread(target=self._keep_time, daemon=True).start()
        elif event == "job_info":
            self._running[details["jobid"]] = _STAGE_OF_RULE.get(details["rule_name"], "scoring")
        elif event == "job_finished":
            self._running.pop(details["job_id"], None)
        if self._bar is not None and event in ("job_info", "progress"):
            self._bar.n = details.get("done", self._bar.n)
            self._bar.set_description_str(next(iter(self._running.values()), self._bar.desc))

    def _keep_time(self) -> None:
        while not self._closed.wait(1):
            self._bar.refresh()

    def close(self) -> None:
        self._closed.set()
        if self._bar is not None:
            self._bar.close()
