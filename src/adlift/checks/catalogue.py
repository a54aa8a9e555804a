"""Every check behind a verdict, a cause before its symptoms: `reason` gives the first that objects.

A new check is a measurement in models/checks/measurements/, and an entry here.
"""

import math
from functools import partial

from adlift.checks import sentences
from adlift.checks.check import Check
from adlift.checks.facts import count, log_end, percent

_defect = partial(Check, 0.01, 0.03, is_slight=True)
_observational = partial(Check, is_observational=True)
_broken_draw = partial(Check, None, 0.001, is_floor=True)
_MERGE = "in this segment; merge it with another"
LEAST_SEGMENT_USERS, LEAST_ITEM_USERS, LEAST_ITEM_CONVERTERS = 50, 30, 5

CHECKS = {
    "changed_input": Check(
        None,
        0,
        lambda f: "The table changed while the run read it; run again once it has been loaded.",
    ),
    "holdout_served": Check(
        0,
        0.01,
        lambda f: (
            f"The holdout was not kept: {count(f.users)} of its users were served, at "
            f'{percent(f.value)} of the others\' rate; check that the condition in "holdout" is '
            "the one that the campaign used, on all of the study's days."
        ),
    ),
    "sample_ratio": _broken_draw(
        lambda f: (
            f"The randomization is broken: {f.share:.1%} of the users are in the holdout or "
            f"control, where {f.holdout_share:.1%} were meant to be; find where users of one "
            "group were lost or added, and list everyone who was assigned."
        ),
        lambda f: 'Give "holdout_share" to have the groups\' sizes checked.',
    ),
    "randomization": _broken_draw(
        lambda f: (
            f'The randomization is broken: the groups already differed in "{f.subject}", far '
            "beyond chance; list everyone who was assigned, and remove any feature that decided "
            "the draw or was recorded after it."
        ),
        lambda f: 'Give "features" from before the test to have the groups compared on them.',
    ),
    "reached_users": Check(
        None,
        5,
        lambda f: (
            f"Only {count(f.value)} of the users outside the holdout were exposed, so it has "
            "nothing to measure; check the exposure, the placement and the dates."
        ),
        is_floor=True,
    ),
    "placements_left_out": Check(0, 0.5, sentences.placements_left_out),
    "holdout_agrees": Check(
        0.01, 0.001, sentences.holdout_agrees, sentences.holdout_agrees, is_floor=True
    ),
    "timing": _observational(None, 600, sentences.timing, informs=True),
    "exposure_giveaway": _observational(None, 0.9, sentences.giveaway, sentences.giveaway),
    "outcome_giveaway": Check(0.9, 0.9, sentences.giveaway, sentences.giveaway),
    "outcomes_only_after_ads": Check(
        None,
        0.99,
        lambda f: (
            f'Of the users with the outcome "{f.outcome}", {percent(f.value)} saw some ad, '
            "as in the conversion file of an ad server; give a log of all conversions, whether or "
            "not an ad was seen."
        ),
    ),
    "missing_ids": Check(
        0.03,
        0.5,
        lambda f: (
            f"In {f.subject}, {percent(f.value)} of the rows have no user id or a "
            "placeholder, so the totals would be too low and are withheld; fill in the ids, or "
            'leave those rows out with "where" to measure only known users.'
        ),
        withholds="totals",
    ),
    "new_converters": Check(
        0.2,
        None,
        lambda f: (
            f'Of the users with "{f.outcome}", {count(f.users)} ({percent(f.value)}) were '
            "first seen at their conversion. If they had another id before, their ads get no "
            "credit, so the totals are withheld; join the ids with adlift_identities or, if these "
            "users are really new, turn new_converters off in adlift_thresholds."
        ),
        withholds="totals",
    ),
    "missing_costs": Check(
        0.03,
        None,
        lambda f: (
            f"The cost is missing or unreadable for {count(f.impressions)} of the counted "
            'impressions, so spend is withheld; fill it in "columns", or give the key "spend".'
        ),
        withholds="money",
    ),
    "duplicate_impressions": Check(
        0.03,
        None,
        lambda f: (
            f"In adlift_impressions, {percent(f.value)} of the rows are exact duplicates of "
            "others, so spend is in doubt and is withheld; map an event_id, or give the key "
            '"spend".'
        ),
        withholds="money",
    ),
    "exposed_lost": _observational(0.1, 0.5, sentences.exposed_lost),
    "exposed_left_out": _observational(0.1, None, sentences.exposed_left_out),
    "impressions_left_out": _observational(
        0.1,
        None,
        lambda f: (
            f"{percent(f.value)} of the impressions are left out, because their windows have not "
            f"finished{log_end(f)}"
        ),
    ),
    "unmatched_ids": Check(0.2, None, sentences.unmatched_ids),
    "unreadable_times": _defect(
        lambda f: (
            f"In {f.subject}, {percent(f.value)} of the rows have a missing or unreadable time and "
            "are left out; correct event_at. The working table adlift_stg_log_days has an example."
        )
    ),
    "missing_days": _defect(sentences.missing_days),
    "shared_event_ids": _defect(
        lambda f: (
            f"In {f.subject}, {percent(f.value)} of the rows share their event_id with "
            "another user, and are left out; map event_id to a column that tells events apart."
        )
    ),
    "duplicate_rows": _defect(
        lambda f: (
            f'In adlift_outcomes, {percent(f.value)} of the rows of "{f.outcome}" are exact '
            "duplicates of others, and may or may not be real; map an event_id, so that each "
            "conversion counts once."
        )
    ),
    "revised_orders": _defect(
        lambda f: (
            f'In adlift_outcomes, {percent(f.value)} of the orders of "{f.outcome}" come '
            "again later with another value, which may replace the first or add to it; keep one "
            'row for each order with "where", or give each payment its own event_id.'
        )
    ),
    "missing_values": _defect(
        lambda f: (
            f"The value is missing or unreadable for {count(f.conversions)} conversions to "
            f'"{f.subject}", so their total is too low; fill it in "columns", with 0 where '
            "they were worth nothing."
        )
    ),
    "lasting_controls": _observational(
        100,
        30,
        lambda f: (
            f"The placement soon reaches nearly everyone of some kind: only {count(f.value)} "
            "such controls stay unexposed for a whole window, too few to show what would have "
            "happened without it; use kind: portfolio, shorten window_days, or hold a group out."
        ),
        is_floor=True,
    ),
    "overlap": _observational(
        0.05, 0.1, sentences.overlap, in_cell=f"The groups lack overlap {_MERGE}."
    ),
    "null_outcome": Check(0, 0.02, sentences.null_outcome, sentences.null_outcome),
    "effective_size": Check(
        100,
        30,
        sentences.effective_size,
        in_cell=f"A group has a small effective size {_MERGE}.",
        is_of_size=True,
        is_floor=True,
    ),
    "prior_outcome": _observational(
        0.25,
        0.25,
        lambda f: (
            f"Before any ad, the exposed already had {'more' if f.gap > 0 else 'less'} "
            f'"{f.outcome}" than the weighted controls, by {percent(min(f.value, 1000))} of the '
            'measured lift; add what the campaign was targeted on to "features", or narrow the '
            'study with "eligible".'
        ),
        lambda f: f'There is no lift of "{f.outcome}" to hold its past against.',
    ),
    "balance": _observational(0.1, 0.25, sentences.balance, sentences.balance),
    "concentration": Check(
        0.15,
        0.3,
        sentences.concentration,
        in_cell=f"A few users hold much of the outcome {_MERGE}.",
        is_of_size=True,
    ),
    "events": Check(
        50,
        5,
        sentences.events,
        in_cell=f"Too few events {_MERGE}, or measure a commoner outcome.",
        is_of_size=True,
        is_floor=True,
    ),
    "possible_rate": Check(
        None,
        0,
        lambda f: (
            f'An adjusted rate of "{f.outcome}" lies outside its possible range, as can '
            "happen where nearly everyone or no one converts; measure it as a count or an amount, "
            "or over another span of time."
        ),
        in_cell=f"An adjusted rate lies outside its possible range {_MERGE}.",
    ),
    "stability": Check(
        0.3,
        1,
        lambda f: (
            "The logs hardly tell this placement's effect from the rest, so the figure is "
            "unsteady; measure a longer period or a shorter window, or hold a group out."
        ),
        is_of_size=True,
    ),
    "fading": Check(
        0.25,
        None,
        lambda f: (
            f"The effect has not faded by the window's end: from day {f.last_from} on, an "
            f"impression still {'raises' if f.effect > 0 else 'lowers'} the outcome by "
            f"{percent(abs(math.expm1(f.effect)))}. What comes later is not counted; lengthen "
            "window_days to see it."
        ),
        lambda f: "The window is too short, or the events too few, to show how the effect fades.",
    ),
    "rounded_times": _observational(600, None, sentences.rounded_times, informs=True),
    "spend_coverage": _observational(
        0.25,
        None,
        lambda f: (
            f"The counted windows hold {percent(1 - f.value)} of the impressions, but all of "
            '"spend" is set against them; give only their share of it, or a cost for each '
            "impression."
        ),
    ),
    "exposed_out_of_scope": _observational(
        0.5,
        None,
        lambda f: (
            f"Of the exposed users, {percent(f.value)} are left out, as already in the "
            "audience or not having seen on_top_of; the result speaks only of the rest."
        ),
    ),
    "no_activity": _observational(
        0,
        None,
        lambda f: (
            "Without adlift_activity, nothing adjusts for who was online or browsing; give "
            "it, unless the ad was sent to a list."
        ),
    ),
    "unreachable_users": _observational(
        0.01,
        None,
        lambda f: (
            f"For {count(f.users)} of the controls the ad was all but certain and never "
            "came, so they get no weight; leave out bots, holdouts and others whom it cannot reach "
            'with "eligible".'
        ),
    ),
    "dominant_id": Check(
        0.01,
        None,
        lambda f: (
            f"One user id holds {percent(f.value)} of a log, so its rows count as having no "
            "id; if it is a placeholder or a bot, list it in adlift_ignore_ids. The working table "
            "adlift_stg_log_ids marks it is_dominant."
        ),
        is_slight=True,
    ),
    "rare_labels": Check(
        0.5,
        None,
        lambda f: (
            f'The feature "{f.subject}" is read as {count(f.levels)} labels, most of them '
            'too rare to adjust for; if they are numbers or dates, convert them in "columns".'
        ),
    ),
    "unreadable_cells": Check(
        0,
        None,
        lambda f: (
            f'The feature "{f.subject}" holds numbers, but {count(f.value)} of its cells'
            + (f', such as "{f.example}",' if f.example else "")
            + " are something else and count as missing; correct them. The working table "
            "adlift_stg_columns has an example."
        ),
    ),
    "unreadable_exposure": Check(
        0,
        None,
        lambda f: (
            "The exposure is missing or unreadable"
            + (f' (such as "{f.example}")' if f.example else "")
            + f' for {count(f.value)} of the rows, which are left out; fill it in "columns" '
            "if they are controls."
        ),
    ),
    # No check of clicks fails a study: its lift does not rest on the five groups.
    "no_clicks": Check(
        1,
        None,
        lambda f: (
            "No exposed user has a click, so there are no click groups to tell apart; check "
            'the column that "click" names.'
        ),
        is_floor=True,
    ),
    "unexposed_clicks": Check(
        0,
        None,
        lambda f: (
            f"At least {count(f.value)} of the unexposed users have a click, which needs an "
            "exposure; their clicks are ignored, so check whether the exposure column misses "
            "impressions."
        ),
    ),
    "effect_without_click": Check(0, None, sentences.contradicted_groups, is_floor=True),
    "negative_effect": Check(0, None, sentences.contradicted_groups, is_floor=True),
    "click_groups": Check(None, None, sentences.no_click_groups, sentences.no_click_groups),
    "segment_size": Check(
        None,
        LEAST_SEGMENT_USERS,
        lambda f: f"Withheld: a group has fewer than {LEAST_SEGMENT_USERS} sampled users {_MERGE}.",
        is_floor=True,
        is_fixed=True,
    ),
    "item_size": Check(
        None,
        LEAST_ITEM_USERS,
        lambda f: (
            f"The item has fewer than {LEAST_ITEM_USERS} exposed users or comparable "
            "controls; fill it in for controls too, or pool small items."
        ),
        is_floor=True,
        is_fixed=True,
    ),
    "item_converters": Check(
        None,
        LEAST_ITEM_CONVERTERS,
        lambda f: (
            f"Fewer than {LEAST_ITEM_CONVERTERS} users converted after a click; check the "
            "click column, or gather more data."
        ),
        is_floor=True,
        is_fixed=True,
    ),
    "item_events": Check(
        20,
        None,
        lambda f: (
            f"Fewer than {count(f.threshold)} clickers or controls converted, so the "
            "intervals are rough; gather more data."
        ),
        is_floor=True,
    ),
}

THRESHOLDS = {
    name: {"warn": check.warn, "fail": check.fail}
    for name, check in CHECKS.items()
    if not check.is_fixed
}
"""What `adlift_thresholds` may change."""
