"""The catalogue's sentences whose wording depends on what was found."""

import math

from adlift.checks.facts import Facts, count, log_end, percent
from adlift.logs.features import RIVALS

_SLOTS = {
    86400: "day",
    3600: "hour",
    1800: "half hour",
    900: "quarter hour",
    300: "five minutes",
    60: "minute",
}


def timing(f: Facts) -> str:
    if f.finding is None:
        return (
            f'"{f.subject}" follows no logged event closely, so it is compared with other users '
            "at the times when it was sent."
        )
    said = f'"{f.event_name}" is {f.finding}'
    said += f" ({percent(f.share)} of the time)" if f.share < 0.95 else ""
    if f.status == "fail":
        return f"{said}, so the two clocks seem to differ; {f.remedy}."
    if f.value and f.typical_lag < 0:
        return f"{said}, so its clock runs behind; it is counted from that event on."
    return f"{said}."


def rounded_times(f: Facts) -> str:
    return (
        f"Times are known only to the {_SLOTS[round(f.seconds)]}, so whatever the ad caused inside "
        "that time is not counted, and the lift may read low; log times to the second to count it."
    )


def giveaway(f: Facts) -> str:
    if f.subject is None or f.value is None:
        return "There are no features, or too few users or events, to judge."
    if f.outcome is None and f.subject == RIVALS:
        return (
            "Whoever did not get this placement got another in its place, so no one shows what "
            'getting nothing does; pool them in "placement", or leave the others out of '
            'adlift_impressions with "where" to compare it with them.'
        )
    if f.outcome is None and f.design == "impressions":
        return (
            f'The placement goes to nearly everyone who qualifies by "{f.subject}", so nobody '
            "shows what would have happened without it; hold a random group out of it, and name "
            'that in "holdout".'
        )
    what = f'the outcome "{f.outcome}"' if f.outcome else "exposure, which leaves no overlap"
    return (
        f'The feature "{f.subject}" all but determines {what}; if it was recorded after the '
        "campaign began, remove it, and if it marks who could "
        f'{"convert" if f.outcome else "be shown the ad"}, use it in "eligible".'
    )


def exposed_lost(f: Facts) -> str:
    if f.kind == "table":
        return (
            f"{percent(f.value)} of the exposed have no user id and are left out; fill in the ids, "
            'or remove the key "user_id".'
        )
    start = (
        f"Of the exposed users, {percent(f.value)} were unknown until their first impression, so "
        "nobody can be compared with them"
    )
    if f.is_list_doubted:
        return (
            f"{start}. adlift_users is not trusted to vouch for them: it has next to no one who is "
            "in no log, as if it were drawn from the logs; if it lists everyone who could have "
            "been reached, give it complete: true."
        )
    return (
        f"{start}; list everyone who could have been reached in adlift_users, or give a longer "
        "history of activity."
    )


def exposed_left_out(f: Facts) -> str:
    start = f"Of the exposed users, {percent(f.value)} are left out, most"
    if f.are_most_earlier:
        return (
            f"{start} as exposed before the first day; measure a running campaign with kind: "
            "portfolio, or start the study when the campaign started."
        )
    return f"{start} because their windows have not finished{log_end(f)}"


def unmatched_ids(f: Facts) -> str:
    if f.subject == "adlift_users":
        return (
            f"{count(f.users)} of the exposed users are not in adlift_users; check that it spells "
            "ids as the logs do."
        )
    return (
        f"Of the user ids in {f.subject}, {count(f.users)} match no one in adlift_activity or "
        "adlift_users; check that all spell ids in the same way."
    )


def missing_days(f: Facts) -> str:
    of_name = f' of "{f.event_name}"' if f.event_name else ""
    return (
        f"adlift_{f.log_name} has next to no rows{of_name} on days that the study needs, such as "
        f"{f.day}, and {percent(f.value)} of it rests on them; load them, or choose other dates. "
        "If nothing happened on those days, turn missing_days off in adlift_thresholds."
    )


def placements_left_out(f: Facts) -> str:
    names = [f'"{name}"' for name in sorted(f.names)]
    listed = ", ".join(names[:3]) + (f" and {len(names) - 3} more" if names[3:] else "")
    return (
        f"The total leaves out {listed}, with {percent(f.value)} of the impressions, which could "
        f"not be measured; {'their rows say' if names[1:] else 'its row says'} why."
    )


def holdout_agrees(f: Facts) -> str:
    if f.value is None:
        return "There is no observational estimate of the same thing to set against the holdout."
    ending = "The holdout's figure stands, and other observational figures deserve doubt."
    if not f.is_own:
        ending = "It cannot say which placement misleads; give each its own holdout."
    return (
        f"The holdout shows {f.tested:,.0f} added, but adjusting for the features gives "
        f"{f.observed:,.0f}, so the ads are aimed at something that the data do not show. {ending}"
    )


def overlap(f: Facts) -> str:
    if f.design == "impressions":
        return (
            f"About {percent(f.value)} of the impressions went to everyone who qualified, so "
            "nobody shows what would have happened without them; hold a random group out of the "
            'placement, and name it in "holdout".'
        )
    share, users = percent(f.value), f.exposed_users + f.control_users
    who = {
        "treated": f"{count(f.value * f.exposed_users)} of the exposed ({share})",
        "population": f"{count(f.value * users)} of the users ({share})",
        "overlap": f"{share} of the users",
    }[f.estimand]
    others, estimand = ("controls", "overlap") if f.subject == "control" else ("exposed", "treated")
    can_change = f.kind == "table" and f.estimand != "overlap"
    return (
        f"The groups lack overlap: about {who} have no counterpart among the {others}; leave them "
        f'out with "eligible"{f", or set the estimand to {estimand}" if can_change else ""}.'
    )


def null_outcome(f: Facts) -> str:
    if f.subject is None:
        return (
            "No null outcomes are given; name an outcome that the ad cannot cause in "
            '"null_outcomes".'
        )
    if f.value is None:
        return f'The null outcome "{f.subject}" has too few usable events to judge.'
    return (
        f'The null outcome "{f.subject}", which the ad cannot cause, reads {percent(f.value)} '
        f"{'higher' if f.difference > 0 else 'lower'} among the exposed, so the groups differ in "
        "something that the features miss; add what drove the targeting."
    )


def effective_size(f: Facts) -> str:
    start = f"The {f.subject} group has an effective size of only {count(math.floor(f.value))}"
    if f.value > f.users / 2:
        return f"{start}; bring more users."
    return (
        f"{start}, since a few users carry most of its weight; leave out with "
        '"eligible" those whose group was all but certain.'
    )


def balance(f: Facts) -> str:
    feature = f'The feature "{f.subject}"'
    if f.subject is None:
        return "The study has no features to balance."
    if f.is_constant:
        return f"{feature} is constant, so it adjusts for nothing."
    if f.value is None:
        return f"{feature} has no values on which both groups can be compared."
    if f.status == "not_evaluated":
        return (
            f"{feature} looks out of balance, but too few users carry it to tell that from chance."
        )
    remedy = "look at it in adlift_distributions"
    if f.has_propensity:
        remedy = 'remove the key "propensity" so that the scores are fitted'
    elif f.learner not in ("lightgbm", "gci"):
        remedy = "try the learner lightgbm"
    level = "" if f.level is None else f' = "{f.level}"'
    return (
        f'After weighting, the groups are still out of balance on "{f.subject}"{level}, by '
        f'{f.value:.2f} standard deviations; {remedy}, or narrow the study with "eligible" to '
        "users whom both groups share."
    )


def concentration(f: Facts) -> str:
    who = "One user holds" if f.users == 1 else f"Just {f.users} users hold"
    cap = 'cap the outcome or correct its largest values in "columns", or '
    return (
        f'{who} {percent(f.value)} of "{f.outcome}" among the '
        f"{'exposed' if f.are_exposed else 'weighted controls'}, so the figure hangs on them; "
        f"{'' if f.metric == 'converters' else cap}leave out bots, resellers and users whom the ad "
        'cannot reach with "eligible".'
    )


def events(f: Facts) -> str:
    controls = f"{count(f.controls or 0)} among the controls;"
    if not f.controls:
        controls = (
            "none among the controls, so there is no amplifier; check that it is recorded for "
            "users who saw no ad, or"
        )
    return (
        f'Too few events: "{f.outcome}" has {count(f.exposed or 0)} converters among the exposed '
        f"and {controls} measure a commoner outcome, more users or a longer period."
    )


def contradicted_groups(f: Facts) -> str:
    ad = f'the ad for "{f.item}"' if f.item else "the ad"
    if f.check_name == "negative_effect":
        found = f'lowers "{f.outcome}", so it puts some users off; read persuaded_max_if_put_off'
    else:
        found = (
            f'adds more to "{f.outcome}" than all its post-click conversions, so it also works '
            "without a click; read persuaded_min and persuaded_max"
        )
    return (
        f"The data contradict the five click groups: {ad} {found} in adlift_click_strata, not the "
        "free-rider share."
    )


def no_click_groups(f: Facts) -> str:
    return (
        f'Click groups need an outcome of 0 or 1, which "{f.subject}" is not; add such a flag in '
        '"columns".'
    )
