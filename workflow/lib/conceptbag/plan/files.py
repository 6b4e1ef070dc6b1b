"""The files that a job needs, worked out from its wildcards."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from conceptbag.io import layout
from conceptbag.io.layout import fill, log_of
from conceptbag.plan.plan import Plan, has_braces
from conceptbag.settings.representation import Representation
from conceptbag.settings.study import AUTO

Wildcards = Any


def source_patterns(representation: Representation) -> dict[str, str]:
    """The artifacts of a fold that a representation's features are made from."""
    if representation.is_embedded:
        return {}
    patterns = {"bow": fill(layout.BAG, bag=representation.bag_name)}
    if representation.kind == "boc":
        patterns["concepts"] = fill(layout.CONCEPTS, concepts=representation.concepts_name)
    if representation.selects:
        patterns["ranking"] = fill(layout.RANKING, ranking=representation.ranking_name)
    return patterns


def of_candidates(pattern: str, candidates: Iterable[Sequence[str]]) -> list[str]:
    return [fill(pattern, representation=name, learner=learner) for name, learner in candidates]


def own_files(*paths: Path | None) -> list[Any]:
    """The user's files as inputs. Their hashes are in the params, so their times do not count."""
    from snakemake.io import ancient

    # Snakemake would take a brace in a name for a wildcard.
    return [ancient(str(path)) for path in paths if path and not has_braces(path)]


def _texts(*paths: Path | None) -> list[str | None]:
    return [str(path) if path else None for path in paths]


@dataclass(frozen=True)
class Files:
    plan: Plan

    def targets(self) -> list[str]:
        own = [path for study in self.plan.studies for path in self.study_targets(study)]
        return own + [layout.RANKS] * self.plan.has_shared_candidates

    def of_every_study(self, pattern: str) -> list[str]:
        return [fill(pattern, study=name) for name in self.plan.studies]

    def study_targets(self, name: str) -> list[str]:
        study = self.plan.studies[name]
        optional = {
            layout.MODEL: study.auto,
            layout.COMPARISONS: study.compare,
            layout.UPPER_BOUNDS: study.upper_bound_candidates,
            layout.BREAKEVEN: any(r.family for r in study.representations),
            layout.BEST_WORDS: self.plan.best_words_representation(name),
        }
        clusters = (r.name for r in study.representations if r.kind == "ib")
        patterns = [
            *(layout.SUMMARY, layout.PREDICTIONS, layout.TUNING, layout.WARNINGS),
            *(layout.COSTS, layout.PREPROCESSING, layout.REPORT, layout.LATEX_TABLES),
            *(pattern for pattern, wanted in optional.items() if wanted),
            *(fill(layout.CLUSTERS, representation=each) for each in clusters),
        ]
        patterns += [tables[0] for tables in self._next_step_jobs(name)]
        return [fill(pattern, study=name) for pattern in patterns]

    def every_result(self) -> list[str]:
        """All that can be asked for, down to a single fold's artifacts."""
        paths = [fill(layout.CORPUS, corpus=name) for name in self.plan.sources]
        for name, study in self.plan.studies.items():
            swept = [candidate for candidate in study.candidates if candidate[0] != AUTO]
            patterns = [layout.TOKENS, layout.FOLDS, layout.SPLIT, layout.FIGURES]
            patterns += [layout.SCORES, layout.FOLD_SCORES, layout.CLASSES, layout.BY_EXAMPLES]
            patterns += [layout.MARKDOWN_TABLES, layout.LATEX_METHODS, layout.MARKDOWN_METHODS]
            patterns += [layout.CHOSEN_PREPROCESSING, layout.REFERENCES, *self._next_steps(name)]
            patterns += [layout.VOCABULARY] * self.has_vocabulary(name)
            patterns += of_candidates(layout.MODELS, study.candidates)
            patterns += of_candidates(layout.EXPORT, swept)
            for r in study.representations:
                patterns += [
                    *source_patterns(r).values(),
                    fill(layout.FEATURES, representation=r.name),
                ]
            paths += self.study_word_vectors(name)
            paths += self.study_targets(name) + self._each_fold(name, patterns)
        across = [layout.RANKS, layout.LATEX_RANKS, layout.MARKDOWN_RANKS]
        return list(dict.fromkeys(paths + across * self.plan.has_shared_candidates))

    def raw_files(self, wildcards: Wildcards) -> list[Any]:
        return own_files(*self.plan.sources[wildcards.corpus].files)

    def raw_paths(self, wildcards: Wildcards) -> dict[str, Any]:
        return self.plan.sources[wildcards.corpus].as_params()

    def side_files(self, wildcards: Wildcards) -> list[Any]:
        source = self.plan.source_of(wildcards.study)
        return own_files(source.mesh_tree, source.vocabulary)

    def side_paths(self, wildcards: Wildcards) -> list[str | None]:
        source = self.plan.source_of(wildcards.study)
        return _texts(source.mesh_tree, source.vocabulary)

    def has_vocabulary(self, study: str) -> bool:
        """A MeSH tree serves as one, for its hierarchy."""
        source = self.plan.source_of(study)
        return bool(source.vocabulary or source.mesh_tree)

    def vocabulary(self, wildcards: Wildcards) -> list[str]:
        path = fill(layout.VOCABULARY, study=wildcards.study)
        return [path] if self.has_vocabulary(wildcards.study) else []

    def models_vocabulary(self, wildcards: Wildcards) -> list[str]:
        """Models get one only from the corpus's `vocabulary` key."""
        return self.vocabulary(wildcards) if self.plan.source_of(wildcards.study).vocabulary else []

    def corpus(self, wildcards: Wildcards) -> str:
        return fill(layout.CORPUS, corpus=self.plan.studies[wildcards.study].corpus)

    def prebuild_corpus(self, wildcards: Wildcards) -> list[str]:
        name = self.plan.studies[wildcards.study].prebuild_from
        return [fill(layout.CORPUS, corpus=name)] if name else []

    def bag_of_concepts(self, wildcards: Wildcards) -> str:
        return self.feature_sources(wildcards)["bow"]

    def vector_file(self, wildcards: Wildcards) -> list[Any]:
        return own_files(self.plan.word_vectors(wildcards.study)[wildcards.vectors].file)

    def word_vectors(self, wildcards: Wildcards) -> str:
        name = self.plan.representation_in(wildcards).vectors_name
        return fill(layout.WORD_VECTORS, study=wildcards.study, vectors=name)

    def all_word_vectors(self, wildcards: Wildcards) -> list[str]:
        return self.study_word_vectors(wildcards.study)

    def study_word_vectors(self, study: str) -> list[str]:
        names = self.plan.word_vectors(study) if self.plan.studies[study].learners else ()
        return [fill(layout.WORD_VECTORS, study=study, vectors=name) for name in names]

    def ranking_sources(self, wildcards: Wildcards) -> dict[str, str]:
        sources = self.feature_sources(wildcards)
        return {key: path for key, path in sources.items() if key != "ranking"}

    def feature_sources(self, wildcards: Wildcards) -> dict[str, str]:
        """Of the fold in the wildcards, or else of the first."""
        patterns = source_patterns(self.plan.representation_in(wildcards))
        place = {"study": wildcards.study, "fold": wildcards.get("fold", 0)}
        return {key: fill(pattern, **place) for key, pattern in patterns.items()}

    def _embeddings(self, corpus: str, model: str) -> str:
        return fill(layout.EMBEDDINGS, corpus=corpus, encoder=self.plan.embeddings_name(model))

    def embeddings(self, wildcards: Wildcards) -> str:
        return self.stored_vectors(wildcards.study)[wildcards.representation]

    def own_vector_file(self, wildcards: Wildcards) -> list[Any]:
        return own_files(self.plan.own_vectors[str(self.plan.representation_in(wildcards).path)])

    def auto_embeddings(self, wildcards: Wildcards) -> list[str]:
        study, encoder = self.plan.studies[wildcards.study], self.plan.auto_encoder(wildcards.study)
        corpora = filter(None, (study.corpus, study.prebuild_from))
        return [self._embeddings(corpus, encoder) for corpus in corpora] if encoder else []

    def exported_embeddings(self, wildcards: Wildcards) -> list[str]:
        """They say which revision of the encoder made them."""
        is_embedded = self.plan.representation_in(wildcards).kind == "encoder"
        return [self.embeddings(wildcards)] if is_embedded else []

    def exported_bag(self, wildcards: Wildcards) -> list[str]:
        bag = source_patterns(self.plan.representation_in(wildcards)).get("bow")
        return [fill(bag, study=wildcards.study, fold=layout.ALL)] if bag else []

    def _each_fold(self, study: str, patterns: Iterable[str]) -> list[str]:
        folds = range(self.plan.studies[study].evaluation.fold_count)
        return [fill(pattern, study=study, fold=fold) for pattern in patterns for fold in folds]

    def _first_repeat(self, study: str, patterns: Iterable[str]) -> list[str]:
        """The next steps count documents, so they see each once."""
        folds = range(self.plan.studies[study].evaluation.folds_a_repeat)
        return [fill(pattern, study=study, fold=fold) for pattern in patterns for fold in folds]

    def splits(self, wildcards: Wildcards) -> list[str]:
        return self._each_fold(wildcards.study, [layout.SPLIT])

    def first_splits(self, wildcards: Wildcards) -> list[str]:
        return self._first_repeat(wildcards.study, [layout.SPLIT])

    def models(self, wildcards: Wildcards) -> list[str]:
        candidates = self.plan.studies[wildcards.study].candidates
        return self._each_fold(wildcards.study, of_candidates(layout.MODELS, candidates))

    def compared_models(self, wildcards: Wildcards) -> list[str]:
        pairs = self.plan.studies[wildcards.study].pairs
        candidates = dict.fromkeys(each[:2] for pair in pairs for each in pair)
        return self._each_fold(wildcards.study, of_candidates(layout.MODELS, candidates))

    def comparisons(self, wildcards: Wildcards) -> list[str]:
        path = fill(layout.COMPARISONS, study=wildcards.study)
        return [path] if self.plan.studies[wildcards.study].compare else []

    def upper_bounds(self, wildcards: Wildcards) -> list[str]:
        candidates = self.plan.studies[wildcards.study].upper_bound_candidates
        return self._each_fold(wildcards.study, of_candidates(layout.UPPER_BOUND, candidates))

    def best_words_sources(self, wildcards: Wildcards) -> dict[str, list[str]]:
        study = wildcards.study
        representation = self.plan.best_words_representation(study)
        if representation is None:
            return {}
        learner = self.plan.studies[study].learners[0]
        models = fill(layout.MODELS, representation=representation.name, learner=learner.name)
        patterns = source_patterns(representation) | {"models": models}
        return {key: self._first_repeat(study, [pattern]) for key, pattern in patterns.items()}

    def report_sources(self, wildcards: Wildcards) -> list[str]:
        """Those that depend on the study: its optional results, and the first fold's terms."""
        study = self.plan.studies[wildcards.study]
        optional = {layout.UPPER_BOUNDS: study.upper_bound_candidates, layout.MODEL: study.auto}
        patterns = {pattern for pattern, wanted in optional.items() if wanted}
        for r in study.representations if study.learners else ():
            patterns |= {path for key, path in source_patterns(r).items() if key != "ranking"}
            if r.kind == "ib":
                patterns.add(fill(layout.FEATURES, representation=r.name))
        return sorted(fill(pattern, study=wildcards.study, fold=0) for pattern in patterns)

    def next_steps(self, wildcards: Wildcards) -> list[str]:
        """The tables of what to do next."""
        return [fill(each, study=wildcards.study) for each in self._next_steps(wildcards.study)]

    def _next_steps(self, study: str) -> list[str]:
        return [table for tables in self._next_step_jobs(study) for table in tables]

    def _next_step_jobs(self, study: str) -> list[tuple[str, ...]]:
        """The tables of each."""
        review = (layout.CONFUSIONS, layout.SUSPECTS, layout.CONFLICTS, layout.COVERAGE)
        has_curve = bool(self.plan.studies[study].curve_shares)
        curve = [(layout.CURVE, layout.CURVE_CLASSES)] * has_curve
        return [(*review, layout.OVERVIEW), (layout.LABEL_NEXT,), *curve]

    def describable_models(self, wildcards: Wildcards) -> list[str]:
        """Those of the model that the study saves, or else of all that may be its best."""
        candidates = self.plan.studies[wildcards.study].describable_candidates
        return self._first_repeat(wildcards.study, of_candidates(layout.MODELS, candidates))

    def deciding_summary(self, wildcards: Wildcards) -> list[str]:
        """It tells the best candidate, so a study that saves a model has no need of it."""
        has_auto = self.plan.studies[wildcards.study].auto
        return [] if has_auto else [fill(layout.SUMMARY, study=wildcards.study)]

    def saved_fit(self, wildcards: Wildcards) -> list[str]:
        place = {"study": wildcards.study, "fold": layout.ALL}
        paths = of_candidates(fill(layout.MODELS, **place), [(AUTO, AUTO)])
        return paths if self.plan.studies[wildcards.study].auto else []

    def stored_vectors(self, name: str) -> dict[str, str]:
        """The embeddings or word vectors of those of a study's representations that have any."""
        study, found = self.plan.studies[name], {}
        for r in study.representations:
            if r.kind == "encoder":
                found[r.name] = self._embeddings(study.corpus, r.model)
            elif r.kind == "vectors":
                found[r.name] = fill(layout.OWN_VECTORS, study=name, representation=r.name)
            elif r.is_pretrained:
                found[r.name] = fill(layout.WORD_VECTORS, study=name, vectors=r.vectors_name)
        return found

    def refitting_sources(self, wildcards: Wildcards) -> dict[str, Any]:
        """What it takes to fit the described candidate on other documents."""
        name, summary = wildcards.study, self.deciding_summary(wildcards)
        return {
            "corpus": self.corpus(wildcards),
            "prebuild": self.prebuild_corpus(wildcards),
            "tokens": fill(layout.TOKENS, study=name),
            "chosen": fill(layout.CHOSEN_PREPROCESSING, study=name),
            "folds": fill(layout.FOLDS, study=name),
            "embeddings": self.auto_embeddings(wildcards),
            "vocabulary": self.models_vocabulary(wildcards),
            "summary": summary,
            "vectors": sorted(set(self.stored_vectors(name).values())) if summary else [],
        }

    def curve_points(self, wildcards: Wildcards) -> list[str]:
        shares = self.plan.studies[wildcards.study].curve_shares
        return self._first_repeat(
            wildcards.study, (fill(layout.CURVE_POINT, share=s) for s in shares)
        )

    def mesh_tree(self, wildcards: Wildcards) -> list[str]:
        """A change to it reaches the report through the corpus."""
        tree = self.plan.source_of(wildcards.study).mesh_tree
        return [str(tree)] if tree else []

    def candidate_logs(self, study: str) -> list[dict[str, list[str]]]:
        """For each candidate, the logs of the jobs that represent its documents and that learn."""
        logs = []
        for name, learner in self.plan.studies[study].candidates:
            stages, once = [], []
            if name != AUTO:
                r = self.plan.representation(study, name)
                stages = [*source_patterns(r).values(), fill(layout.FEATURES, representation=name)]
                if r.is_pretrained:
                    once = [fill(log_of(layout.WORD_VECTORS), study=study, vectors=r.vectors_name)]
            models = of_candidates(layout.MODELS, [(name, learner)])
            logs.append(
                {
                    "representation": once + self._each_fold(study, map(log_of, stages)),
                    "learner": self._each_fold(study, map(log_of, models)),
                }
            )
        return logs
