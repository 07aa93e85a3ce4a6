"""The retention rules by name, to compare them or to apply one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real

from eixo.analyses.common.seeds import FEWEST_DRAWS
from eixo.analyses.retention import eigenvalue_rules as scree
from eixo.analyses.retention import parallel
from eixo.analyses.retention.recommendation import Recommendation, recommend
from eixo.analyses.retention.reconstruction import by_reconstruction
from eixo.analyses.retention.velicer import minimum_average_partial
from eixo.analyses.retention.verdict import Verdict
from eixo.arrays import FloatArray
from eixo.messages import InputError, Option, _, counted_note, note
from eixo.model.components import with_components
from eixo.model.fit import Fit
from eixo.model.settings import SEED
from eixo.options import whole_number

SHARES = (0.8, 0.9)
RULES = ("kaiser", "elbow", "broken_stick", "parallel", "permutation", "map", "reconstruction")
_SHARE_RULE = re.compile(r"variance_(100|[1-9]\d?(?:\.\d+)?)")


@dataclass(frozen=True, eq=False)
class Retention:
    """The rules for one fit. Each runs when it is first asked for, as some are slow."""

    fit: Fit
    shares: Sequence[float] = SHARES
    draws: int | None = None
    seed: int = SEED
    at_any_cost: bool = False

    @property
    def recommendation(self) -> Recommendation:
        return recommend(self.fit)

    @property
    def rules(self) -> list[str]:
        return [*(f"variance_{100 * share:g}" for share in self.shares), *RULES]

    @property
    def verdicts(self) -> dict[str, Verdict]:
        return {rule: self.verdict(rule) for rule in self.rules}

    def curves(self, rules: Sequence[str]) -> dict[str, FloatArray]:
        """Return the eigenvalues' thresholds under each of these rules that applies."""
        return {rule: curve for rule in rules if (curve := self.verdict(rule).curve) is not None}

    def verdict(self, rule: str) -> Verdict:
        """Apply a rule. The answer is cached on the fit, as the plot and the table both ask."""
        key = f"retention {rule} {self.draws} {self.seed} {self.at_any_cost}"
        if key not in self.fit.remembered:
            self.fit.remembered[key] = self._apply(rule)
        verdict: Verdict = self.fit.remembered[key]
        return verdict

    def _apply(self, rule: str) -> Verdict:
        fit = self.fit
        match rule:
            case "recommended":
                return Verdict(self.recommendation.count)
            case "kaiser":
                return scree.kaiser(fit)
            case "elbow":
                return scree.elbow(fit)
            case "broken_stick":
                return scree.broken_stick(fit)
            case "parallel":
                return parallel.by_normal_draws(fit, self.draws, self.seed)
            case "permutation":
                return parallel.by_permutation(fit, self.draws, self.seed, self.at_any_cost)
            case "map":
                return minimum_average_partial(fit, self.at_any_cost)
            case "reconstruction":
                return by_reconstruction(fit, self.seed, self.at_any_cost)
        return scree.share_of_variance(fit, share_of(rule))


def retention(
    fit: Fit, shares: float | Sequence[float] = SHARES, draws: int | None = None, seed: int = SEED
) -> Retention:
    listed = tuple(shares) if isinstance(shares, Sequence) else (shares,)
    if not all(isinstance(share, Real) and 0.01 <= float(share) <= 1 for share in listed):
        raise InputError(
            _("{option} takes shares of the variance, from 0.01 to 1.", option=Option("shares"))
        )
    draws = None if draws is None else whole_number("draws", draws, FEWEST_DRAWS)
    return Retention(fit, listed, draws, whole_number("seed", seed, 0))


def share_of(rule: str) -> float:
    """Return the share in a rule's name, such as 0.9 for "variance_90"."""
    return float(rule.removeprefix("variance_")) / 100


def require_rule(name: str) -> None:
    if name not in (*RULES, "recommended") and not _SHARE_RULE.fullmatch(name):
        raise InputError(
            _(
                "{option} cannot be {value!q}. Give a count, a share of the variance between 0 "
                "and 1, or a retention rule: {rules}.",
                option=Option("n_components"),
                value=name,
                rules=", ".join(["recommended", *RULES]),
            )
        )


def keep_by_rule(fit: Fit, rule: str, seed: int = SEED) -> Fit:
    """Return the fit with the components that a rule keeps, or with one if it keeps none."""
    option = Option("n_components", rule)
    verdict = Retention(fit, seed=seed, at_any_cost=True).verdict(rule)
    if verdict.count is None:
        raise InputError(
            _("{option} does not apply here. {reason}", option=option, reason=verdict.notes[0])
        )
    count = min(verdict.count, len(fit.spectrum))
    said = counted_note(
        "{option} keeps {count:,} component.",
        "{option} keeps {count:,} components.",
        count,
        option=option,
    )
    if count == 0:
        said = note(
            "{option} finds no component worth keeping. The first is kept, as a result needs one.",
            option=option,
        ).as_warning()
    kept = with_components(fit, max(count, 1))
    kept = kept.with_decomposition(chosen_count=kept.n_components, chosen_by=rule)
    return kept.noting(said, *verdict.notes)
