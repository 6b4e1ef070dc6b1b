"""A turn of labelling for a model: the texts that teach it most, and some at random."""

from collections import Counter
from functools import cached_property

import numpy as np
from scipy.sparse import vstack

from conceptbag.arrays.labels import label_matrix
from conceptbag.arrays.matrices import Booleans, Floats, Integers
from conceptbag.auto.pool.names import Wordings
from conceptbag.corpora.random_order import RANDOM_EVERY, how_picked
from conceptbag.learn.rules.held_out_scores import LEAST_HELD_OUT
from conceptbag.loop.choosing import useful_order
from conceptbag.loop.features import Features
from conceptbag.loop.gains import gain_advice, too_few_to_judge
from conceptbag.loop.reading import Advice, Pick, Reading, Suggestion
from conceptbag.loop.ridge import KernelRidge
from conceptbag.loop.turn import Turn
from conceptbag.models.naming import known_classes

MOST_CLASSES = 300  # the commonest are learned
MOST_SCORED = 10_000  # unread texts

_MOST_KNOWN, _MOST_EXAMPLES = 20_000, 2000  # labelled texts that are looked at, and learned from
_LEAST_SURE = 2500  # texts are compared with each other
_MOST_HIDDEN = 0.3  # of the labels
_STRAYS = 0.02  # of the texts may have several labels, where a text has one as a rule
_NAME_AS_EXAMPLE = 0.7  # beside a given label
_LIKELIEST = 9  # classes that come with a suggestion


class Teaching(Turn):
    """`from_names` has weights for the `named` classes, which a vocabulary offers."""

    def __init__(
        self,
        features: Features,
        draws: Floats,
        reading: Reading,
        named: list[str],
        from_names: Floats | None,
    ) -> None:
        super().__init__(features, draws, reading)
        self._known = self._labelled[:_MOST_KNOWN]
        given = [reading.labels[row] or () for row in self._known]
        sizes = Counter(name for own in given for name in own)
        commonest = [name for name, _ in sizes.most_common(MOST_CLASSES)]
        self._named, self._from_names = named, from_names
        self._classes = list(dict.fromkeys([*named, *commonest]))
        self._truth = label_matrix(given, self._classes)
        counts = self._truth.sum(axis=1)
        self._gives_one = bool((counts > 1).sum() <= _STRAYS * len(counts))
        self._may_give_none = not all(given)
        # Where a text has one label at most, having none is one more class.
        if self._may_give_none and self._gives_one:
            self._truth = np.column_stack([self._truth, counts == 0])

    def picks(self, count: int) -> list[Pick]:
        count, done = min(count, len(self._unread)), len(self._draws) - len(self._unread)
        at_random, chosen = iter(self._unread.tolist()), iter(self._chosen(count).tolist())
        picks: dict[int, bool] = {}
        for place in range(done + 1, done + count + 1):
            is_random = place % RANDOM_EVERY == 0
            row = None if is_random else next((row for row in chosen if row not in picks), None)
            if row is None:
                row, is_random = next(row for row in at_random if row not in picks), True
            picks[row] = is_random
        return [Pick(*each) for each in picks.items()]

    def suggestion(self, row: int) -> Suggestion:
        if not self._classes:
            return Suggestion([], [])
        weights = self._model.weights
        scores = (self._features.rows(np.array([row])) @ weights)[0]
        ranked = np.argsort(-scores, kind="stable")
        given = 1 if self._gives_one else int((scores > self._threshold).sum())
        given = max(given, not self._may_give_none) * bool(scores.any())
        classes = [self._classes[at] for at in ranked[:given] if at < len(self._classes)]
        words = self._features.telling_words(row, weights[:, ranked[0]]) if classes else []
        likeliest = [self._classes[at] for at in ranked[:_LIKELIEST] if at < len(self._classes)]
        return Suggestion(classes, words, likeliest)

    def advice(self) -> Advice:
        was_offered = np.isin(np.arange(len(self._draws)), self._order)
        is_random = how_picked(self._draws, self._is_labelled, was_offered)[self._known] == 0
        judged = np.flatnonzero(is_random & self._truth.any(axis=1))[:_MOST_EXAMPLES]
        if len(judged) < LEAST_HELD_OUT or self._truth.shape[1] < 2:
            return too_few_to_judge(len(self._labelled), len(judged))
        # Labels of unknown order come first, and are shuffled.
        ages = -np.random.default_rng(0).random(len(self._draws))
        ages[self._order] = np.arange(len(self._order))
        used = self._examples
        half = used[np.argsort(ages[self._known[used]])[: len(used) // 2]]
        right = self._are_right(self._model, used, judged)
        before = self._are_right(self._fit(half), half, judged)
        return gain_advice(len(self._labelled), right, before, len(used))

    @cached_property
    def _examples(self) -> Integers:
        """Places among the known texts. Of too many, each class's first ones are taken."""
        turns = np.where(self._truth, self._truth.cumsum(axis=0, dtype=np.int32), 2**30)
        first = turns.min(axis=1, initial=2**30)
        is_negative = first == 2**30
        first[is_negative] = np.arange(is_negative.sum())
        return np.sort(np.argsort(first, kind="stable")[:_MOST_EXAMPLES])

    @cached_property
    def _model(self) -> KernelRidge:
        return self._fit(self._examples)

    def _fit(self, used: Integers) -> KernelRidge:
        """On some of the labelled texts, which are followed by the classes' names as examples."""
        rows, targets = self._features.rows(self._known[used]), self._truth[used]
        wordings = Wordings.of(known_classes(self._classes, None).names)
        if wordings.texts:
            rows = vstack([rows, self._features.of_texts(wordings.texts)], format="csr")
            named = wordings.owners[:, None] == np.arange(targets.shape[1])
            targets = np.vstack([targets, _NAME_AS_EXAMPLE * named])
        from_names = self._from_names
        if from_names is not None:
            from_names = np.pad(from_names, ((0, 0), (0, targets.shape[1] - len(self._named))))
        return KernelRidge.fit(rows, targets.astype(np.float32), from_names)

    def _scores(self, model: KernelRidge) -> Floats:
        """Of the first unread texts in the random order."""
        return self._features.scores(self._unread[:MOST_SCORED], model.weights)

    @cached_property
    def _threshold(self) -> float:
        """With several labels: the score that gives unread texts as many as labelled ones have."""
        scores = self._scores(self._model)
        return float(np.quantile(scores, 1 - self._truth.mean())) if scores.size else 0.5

    def _chosen(self, count: int) -> Integers:
        if not count:
            return self._unread[:0]
        # The choice is blind to the random picks. Or it would steer clear of texts like them, and
        # they would then be harder to get right than new texts are.
        picked_at_random = (self._draws[self._known] < self._draws[self._unread[0]]).sum()
        hidden = min(picked_at_random, _MOST_HIDDEN * len(self._known))
        model = self._fit(self._examples[self._examples >= int(hidden)])
        margins, leaning = self._margins(self._scores(model))
        unsure = np.argsort(margins, kind="stable")[:_LEAST_SURE]
        # By rank, since the scores are no probabilities. Texts with the same margin share one.
        ranks = margins[unsure].searchsorted(margins[unsure]) / len(margins)
        rows, sizes = self._unread[unsure], np.append(self._truth.sum(axis=0), 0)
        covariance = model.covariance(self._features.rows(rows))
        return rows[useful_order(covariance, (1 - ranks) ** 2, leaning[unsure], sizes, count)]

    def _margins(self, scores: Floats) -> tuple[Floats, Integers]:
        """How far each scored text is from another answer, and the class that is in doubt."""
        if scores.shape[1] < 2:  # the texts least like the one class may show another
            return scores.sum(axis=1), np.zeros(len(scores), int)
        if self._gives_one:
            second, first = np.partition(scores, -2, axis=1)[:, -2:].T
            return first - second, scores.argmax(axis=1)
        return np.abs(scores.max(axis=1) - self._threshold), scores.argmax(axis=1)

    def _are_right(self, model: KernelRidge, used: Integers, judged: Integers) -> Booleans:
        """Whether each judged text's best class is right, by the model without that text."""
        scores = np.zeros(self._truth.shape, np.float32)
        scores[judged] = self._features.rows(self._known[judged]) @ model.weights
        scores[used] = model.left_out()[: len(used)]
        return self._truth[judged, scores[judged].argmax(axis=1)]
