"""A study of a table with one row for each user."""

from adlift.starter.layout import UNKNOWN, line, listed, note, scalar
from adlift.starter.surveys import MOST_VALUES, Profile, Survey

USER_ID = (
    "user_id",
    "(user|customer|client|visitor|member|person|account|contact|device|cookie)_?(id|key|number|no)",
    "(unit|subscriber|household)_?id",
    "uid|uuid|user|customer|id",
)
EXPOSURE = (
    "(is_|was_)?(exposed|exposure|treated|treatment|treat|mailed|targeted|saw_.*)",
    "(test_|treatment_|experiment_)?(arm|variant|group|cell)",
    "segment|campaign",
)
_OUTCOME = (
    "(is_|has_|did_)?(convert(ed)?|conversions?|purchased?|purchases|bought|visit(ed)?|orders?"
    "|ordered|sales?|revenue|spend|install(ed)?|signed_up|sign_?up|subscribed|response|responded"
    "|outcome|y)"
)
_CONTROL = ("0", "false", "no", "n", "none", "control", "holdout", "ctrl", "unexposed", "psa")
_YES_OR_NO = [{"0", "1"}, {"true", "false"}, {"yes", "no"}, {"t", "f"}, {"y", "n"}]
_AFTERWARDS = (
    "(.*_)?(click(s|ed)?|impressions?|open(s|ed)|after|post|convert(ed)?|conversions?)(_.*)?"
)
# A label with more levels than this share of the rows names users, as an address does.
_MOST_LEVELS_SHARE = 0.5


def table_study(survey: Survey, name: str) -> list[str]:
    user = survey.first(*USER_ID)
    few_valued = [each for each in survey.columns if 2 <= each.levels <= MOST_VALUES]
    exposure = Survey(survey.path, few_valued).first(*EXPOSURE)
    rest = [each for each in survey.columns if each is not user and each is not exposure]
    outcomes = [each for each in rest if each.is_called(_OUTCOME) and each.kind != "label"]
    rest = [each for each in rest if each not in outcomes]

    lines = [f"  - name: {scalar(name)}", f"    table: {{path: {scalar(survey.path)}}}"]
    if user:
        lines.append(f"    user_id: {scalar(user.name)}")
    lines.append(
        line(f"    exposure: {scalar(exposure.name) if exposure else UNKNOWN}", "who saw the ad")
    )
    lines += _arms(exposure) if exposure else []
    names = [each.name for each in outcomes] or [UNKNOWN]
    lines.append(line(f"    outcomes: {listed(names)}", "what they did afterwards"))
    return [
        *lines,
        *feature_lines(rest),
        line("    # null_outcomes: []", "what the ad cannot cause: a test of the method"),
        line("    # randomized: true", "if exposure itself was assigned at random"),
        line("    # segments: []", "columns by which to split the effect"),
        line("    # spend: 1000", "what the campaign cost"),
    ]


def feature_lines(columns: list[Profile]) -> list[str]:
    doubts = {each.name: _doubt(each) for each in columns}
    warning = (
        "Keep only what was known BEFORE the campaign. A column that the ad may have changed "
        "makes the result wrong, and no check is sure to notice."
    )
    return [
        note(warning, 4),
        "    features:" + (" []" if all(doubts.values()) else ""),
        *(f"      - {scalar(name)}" for name, doubt in doubts.items() if not doubt),
        *(line(f"      # - {scalar(name)}", doubt) for name, doubt in doubts.items() if doubt),
    ]


def _doubt(column: Profile) -> str:
    if column.levels < 2:
        return "left out: it never varies"
    if column.is_called("(.*_)?(hold_?out|held_out|bucket)(_.*)?"):
        return 'left out: a random holdout belongs in the key "holdout"'
    if column.is_called(_AFTERWARDS) or column.kind == "time":
        return "left out: it may be from after the ad"
    if column.kind == "unclear":
        return "left out: its values can be read in two ways"
    is_name = column.kind == "label" or column.is_called("(.*_)?id")
    if is_name and column.levels > _MOST_LEVELS_SHARE * column.rows:
        return "left out: it looks like an id"
    return ""


def _arms(exposure: Profile) -> list[str]:
    labels = sorted(exposure.commonest())
    if {label.lower() for label in labels} in _YES_OR_NO:
        return []
    controls = [
        label
        for label in labels
        if label.lower().replace("_", " ").replace("-", " ").partition(" ")[0] in _CONTROL
    ]
    if not controls:
        return [
            note(f"Its labels are {listed(labels)}. Fill in both lists.", 4),
            f"    exposed: {listed(labels)}",
            "    control: []",
        ]
    exposed = [label for label in labels if label not in controls]
    return [
        line(f"    exposed: {listed(exposed)}", "each is compared with the control"),
        f"    control: {listed(controls)}",
    ]
