"""A study of a table of users, or of event logs."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from adlift.arms import ALL
from adlift.mistakes import suggestion
from adlift.settings.relations import Relation
from adlift.settings.values import (
    LIMITS,
    ONE_OR_MANY,
    Amount,
    Currency,
    Day,
    Days,
    Flag,
    Keys,
    Label,
    Labels,
    Margin,
    Name,
    Names,
    Share,
    Sql,
    check_limit,
    expecting,
    whole_number,
)

MOST_SEED = 2**31 - 1
_KEYS_OF_KINDS = {
    "portfolio": ["outcomes"],
    "uplift": ["placement", "outcomes"],
    "synergy": ["placement", "outcomes", "on_top_of"],
    "audience_expansion": ["placement", "audience"],
}


@dataclass(frozen=True)
class Arm:
    name: str
    label: Label = True


class Study(Keys):
    name: Name
    """Any text, unique among the studies."""
    outcomes: Names = []
    null_outcomes: Names = []
    """Outcomes that the ad cannot cause. If one moves, the study fails."""
    features: Names = []
    """Columns that describe users before the campaign. * matches any text."""
    segments: Names = []
    """Columns by whose values the effect is also reported."""
    eligible: Sql | None = None
    """A SQL condition on users."""
    learner: Literal["lightgbm", "logistic", "lasso", "pca", "random_forest", "gci"] = "lightgbm"
    click: Name | None = None
    """The click column. It turns on the click groups."""
    user_scores: Flag | None = None
    """Write a predicted effect for each user. True by default with `click`."""
    spend: Annotated[Amount | dict[Name, Amount], expecting("an amount such as 1250.50")] | None = (
        None
    )
    """Money spent on the exposure: one amount, or one for each arm."""
    margin: Margin = 1
    """The share of revenue that is profit before advertising."""
    currency: Currency | None = None
    """An ISO code, for display."""
    holdout: dict[Name, Sql] | Sql | None = None
    """A SQL condition on users: those withheld at random. A portfolio may map placements to one."""
    holdout_share: (
        Annotated[Share | dict[Name, Share], expecting("a share between 0 and 1 such as 0.1")]
        | None
    ) = None
    """The share that was meant to be withheld. It turns on the sample-ratio check."""
    chunks: Annotated[int, Field(ge=1, le=1000), whole_number(1, 1000)] = 20
    seed: Annotated[int, Field(ge=0, le=MOST_SEED), whole_number(0, MOST_SEED)] = 0
    """Decides the sample and the folds."""

    @property
    def place(self) -> str:
        return f'study "{self.name}"'

    @property
    def arms(self) -> list[Arm]:
        return [Arm("exposed")]

    @property
    def is_scored(self) -> bool:
        return self.click is not None if self.user_scores is None else self.user_scores

    @property
    def holdouts(self) -> dict[str, str]:
        """Each condition, by the arm that it withholds."""
        if isinstance(self.holdout, str):
            return {self.arms[0].name: self.holdout}
        return self.holdout or {}

    @property
    def most_comparisons(self) -> int:
        return len(self.arms) + len(self.holdouts)

    def share_held_out(self, arm: str) -> float | None:
        shares = self.holdout_share
        return shares.get(arm) if isinstance(shares, dict) else shares

    def spend_on(self, arm: Arm) -> float | None:
        """If it has an amount of its own."""
        amounts = self.spend if isinstance(self.spend, dict) else {}
        return amounts.get(arm.name, amounts.get(str(arm.label)))

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        check_limit(self.place, "outcomes", len(self.outcomes) + len(self.null_outcomes))
        if self.learner == "gci" and self.click is None:
            raise ValueError('the learner gci models clicks, so it needs the key "click"')
        self._refuse_shared("outcomes", "null_outcomes")
        for name in self.holdout_share if isinstance(self.holdout_share, dict) else []:
            if name not in self.holdouts:
                raise ValueError(f'holdout_share names "{name}", which has no holdout')
        if self.holdout_share and not self.holdouts and not getattr(self, "randomized", False):
            raise ValueError('holdout_share needs the key "holdout", or randomized: true')
        if self.arms[0].name == ALL:
            return self
        if isinstance(self.holdout, dict):
            raise ValueError("holdout must be one SQL condition; only a portfolio has several")
        arms = {name for arm in self.arms for name in (arm.name, str(arm.label))}
        for name in self.spend if isinstance(self.spend, dict) else []:
            if name not in arms:
                raise ValueError(f'spend names "{name}", which is no arm{suggestion(name, arms)}')
        return self

    def _refuse_shared(self, first: str, second: str) -> None:
        for name in getattr(self, first):
            if name in getattr(self, second):
                raise ValueError(f'"{name}" is in both {first} and {second}')


class TableStudy(Study):
    """Of a table with one row for each user."""

    table: Relation
    exposure: Name
    """A column of 0/1, true/false or yes/no, or of labels."""
    outcomes: Names
    """Columns of 0/1 or of numbers."""
    kind: Literal["table"] = "table"
    user_id: Name | None = None
    exposed: Labels = []
    """The labels that mean exposed. Each is an arm."""
    control: Labels = []
    estimand: Literal["treated", "population", "overlap"] = "treated"
    propensity: Name | None = None
    """A column of your own chances of exposure."""
    item: Name | None = None
    """The advertised item. A user may have a row for each."""
    randomized: Flag = False
    """True if exposure itself was assigned at random."""
    revenue: Names | None = None
    """Which numeric outcomes are money."""
    score: Relation | None = None
    """New users with the same features, to be scored."""

    @property
    def arms(self) -> list[Arm]:
        if len(self.exposed) > 1:
            return [Arm(str(label), label) for label in self.exposed]
        return [Arm("exposed", *self.exposed)]

    @property
    def is_scored(self) -> bool:
        return super().is_scored and self.user_id is not None

    @model_validator(mode="after")
    def _labels_agree(self) -> Self:
        if not self.outcomes:
            raise ValueError("outcomes must name at least one column")
        if self.user_scores and self.user_id is None:
            raise ValueError('user_scores needs the key "user_id", to say whose each score is')
        if self.score and self.user_id is None:
            raise ValueError('score needs the key "user_id", to say whose each score is')
        if "features" not in self.model_fields_set and not (self.randomized or self.holdout):
            raise ValueError('the key "features" is required')
        for name in self.revenue or []:
            if name not in self.outcomes:
                ending = suggestion(name, self.outcomes)
                raise ValueError(f'revenue names "{name}", which is no outcome{ending}')
        if self.holdout and len(self.arms) > 1:
            raise ValueError(
                "one holdout cannot tell several arms apart; measure them as one exposure or, if "
                'the arms too were assigned at random, make it the "control" of randomized: true'
            )
        if self.holdout and self.estimand != "treated":
            raise ValueError("a holdout measures the effect on the exposed: the estimand treated")
        if bool(self.exposed) != bool(self.control):
            raise ValueError(
                'the keys "exposed" and "control" go together: '
                "give both, or neither for a 0/1 exposure"
            )
        check_limit(self.place, "arms", len(self.exposed))
        spellings = [str(label).strip().lower() for label in self.exposed + self.control]
        for label in spellings:
            if spellings.count(label) > 1:
                raise ValueError(f'the label "{label}" stands twice in exposed and control')
        return self


def _click_column(value: Any) -> Any:
    return "clicked" if value is True else value


class LogStudy(Study):
    """Of event logs: every impression of a portfolio, or else users' first exposures."""

    kind: Literal["portfolio", "uplift", "synergy", "audience_expansion"]
    placement: Names = []
    """A name, or a list that is pooled. A portfolio measures each: by default, all. * matches."""
    on_top_of: Names = []
    """Synergy only: the placement that users saw before."""
    audience: Names = []
    """Audience expansion only, in place of outcomes."""
    window_days: Days
    """How long after the exposure an outcome counts."""
    start: Day | None = None
    end: Day | None = None
    last_days: Days | None = None
    """In place of start and end: the latest days that have finished windows."""
    estimand: Literal["treated"] = "treated"
    click: Annotated[Name, BeforeValidator(_click_column), ONE_OR_MANY] | None = None
    """The click column of adlift_impressions."""

    @property
    def reads_user_list(self) -> bool:
        return bool(self.features or self.segments or self.eligible or self.holdout)

    @property
    def arms(self) -> list[Arm]:
        """A portfolio's others are known only from its logs."""
        return [Arm(ALL)] if self.kind == "portfolio" else super().arms

    @property
    def most_comparisons(self) -> int:
        return super().most_comparisons + (self.kind == "portfolio") * (LIMITS["arms"] + 1)

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        for key in ("placement", "outcomes", "null_outcomes", "on_top_of", "audience"):
            setattr(self, key, list(dict.fromkeys(name.strip() for name in getattr(self, key))))
        own = _KEYS_OF_KINDS[self.kind]
        for key in ("outcomes", "on_top_of", "audience"):
            if key not in own and getattr(self, key):
                raise ValueError(f'a study of the kind {self.kind} has no key "{key}"')
        for key in own:
            if not getattr(self, key):
                raise ValueError(f'the key "{key}" is required')
        for key in ("segments", "click", "user_scores") if self.kind == "portfolio" else []:
            if getattr(self, key):
                raise ValueError(f'a portfolio has no key "{key}"; the kind uplift has')
        if len(self.audience) > 1:
            raise ValueError("audience must name one audience")
        self._refuse_shared("placement", "on_top_of")
        self._refuse_shared("audience", "null_outcomes")
        return self

    @model_validator(mode="after")
    def _has_a_period(self) -> Self:
        given = self.model_fields_set & {"start", "end", "last_days"}
        if given not in ({"start", "end"}, {"last_days"}):
            raise ValueError('give both "start" and "end", or else "last_days"')
        if self.start and self.end and self.end < self.start:
            raise ValueError(f"end ({self.end}) is before start ({self.start})")
        return self
