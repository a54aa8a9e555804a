"""What the report says and what it keeps back, from result tables that are written down."""

import html
import re
import shlex
import subprocess
import sys

import duckdb
import pyarrow as pa
import pytest
import yaml

from adlift.cli import main
from adlift.report import wording
from adlift.report.page import LIMITS
from adlift.report.studies import TABLES
from harness.made_up_results import EFFECT, LIFT, WITHHELD, placement_rows, study_rows, write_export
from harness.project import ROOT


@pytest.fixture
def report(tmp_path):
    def written(*studies, options=()):
        export = write_export(tmp_path / "export", *studies)
        main(["report", "--export", str(export), "--out", str(tmp_path / "r.html"), *options])
        return (tmp_path / "r.html").read_text(encoding="utf-8")

    return written


def words(page):
    page = page.replace("<wbr>", "").replace(wording.NO_BREAK, "").replace(wording.MINUS, "-")
    return " ".join(
        html.unescape(re.sub("<style.*?</style>|<[^>]*>", " ", page, flags=re.S)).split()
    )


def refusal(*arguments):
    with pytest.raises(SystemExit) as stop:
        main([*map(str, arguments)])
    assert "\n" not in stop.value.code
    return stop.value.code


def amplifier(low, middle, high):
    return {"amplifier_low": low, "amplifier": middle, "amplifier_high": high}


@pytest.mark.parametrize(
    ("changes", "sentence"),
    [
        ({}, "The campaign raised the “purchase” rate by 50% (95% interval +21% to +86%)."),
        (
            amplifier(0.7, 0.8, 0.96),
            "lowered the “purchase” rate by 20% (95% interval -30% to -4.0%)",
        ),
        (
            amplifier(0.999, 1.2, 1.4),
            "no clear effect on the “purchase” rate: +20% (95% interval -0.10%",
        ),
        (amplifier(1.9, 2.234, 12.5), "by 123% (95% interval +90% to +1,150%)"),
        (amplifier(1, 1, 1), "no clear effect on the “purchase” rate: 0%"),
        (amplifier(None, None, None) | {"metric": "value"}, "raised “purchase” by 0.0200 a user"),
        (
            {"estimand": "population"},
            "would raise the “purchase” rate by 50%, if everyone were exposed",
        ),
        ({"arm": "iPhone mail"}, "“iPhone mail” raised"),
        (
            {"kind": "synergy", "metric": "conversions"},
            "Adding this placement raised the number of",
        ),
        ({"kind": "audience_expansion"}, "raised entries into the audience “purchase”"),
        (WITHHELD | {"verdict": "fail"}, "The data cannot say what happened"),
    ],
)
def test_the_headline_says_what_the_row_holds(changes, sentence):
    row = LIFT | {"margin": None} | changes
    assert sentence in wording.headline(row).replace(wording.MINUS, "-")


def test_the_finding_comes_first_and_all_the_evidence_follows(report):
    finding, evidence = words(report(study_rows("spring"))).split("How to read this")
    for phrase in [
        "by 50% (95% interval +21% to +86%)",
        "Converters added 40 18 to 62",
        "Cost of each 37.50",
        "a plain comparison (+233%) flatters it",
        "Checks met",
    ]:
        assert phrase in finding
    for phrase in [
        "+233% at face value",
        "Not eligible 500 7,000",
        "Propensity overlap",
        "Balance of every feature (3)",
        "Distribution of f1",
        "Stability across chunks",
        "Who the ad went to",
        "Lift by north",
        "The five click groups",
        "33% 10% to 60%",
        "Uplift curve",
        "The last 5 runs",
        "Settings changed",
    ]:
        assert phrase in evidence


@pytest.mark.parametrize("verdict", ["fail", "not_estimable"])
def test_a_failed_study_shows_its_reason_and_no_lift(report, verdict):
    failed = [study_rows(name, **WITHHELD, verdict=verdict, reason="Try again.") for name in "ab"]
    text = words(report(*failed))
    assert "Try again." in text
    assert "Propensity overlap" in text
    assert not re.search(r"\+\d|Converters added|Cost of|TCVR|chunk|History", text)


def test_a_verdict_belongs_to_its_metric(report):
    study = study_rows("logs", kind="uplift", **WITHHELD, verdict="fail", reason="Too few.")
    value = {"study": "logs", "kind": "uplift", "metric": "value", "incremental_roas": 2.5}
    study["lift"].append(LIFT | value | {"cost_per_incremental": None})
    text = words(report(study))
    assert "raised the value of “purchase” events by 50%" in text
    assert "Added per unit spent 2.50" in text
    assert "Return on spend" not in text
    assert "Converters: Too few." in text


def test_a_cost_is_qualified_when_the_gain_may_be_zero(report):
    assert "the gain may be zero" in report(study_rows("weak", **amplifier(0.9, 1.1, 1.3)))


def first_screen(page):
    return words(page).split("In detail")[0]


def store():
    return [
        placement_rows("coupon", -400, decision="cut"),
        placement_rows("mail", 2200, decision="test"),
        placement_rows("banner", None),
        placement_rows("retargeting", 9000, decision="keep", evidence="randomized"),
        placement_rows("(all)", 10000, decision="keep", spend=3000.0),
    ]


def test_the_first_screen_ranks_the_placements_and_says_what_to_do(report):
    text = first_screen(report(study_rows("a table"), *store()))
    phrases = [
        "counted for 7 days",
        "Keep “retargeting”. Cut “coupon”. Test “mail”. There is no figure for “banner”.",
        "Revenue added in all $10,000 $9,500 to $10,500 Spend $3,000",
        "3 of the 4",
        "retargeting Keep $3,500 $3,250 to $3,750 $1,000 $9,000 $30,000 Experiment",
        "mail Test $100 -$150 to $350",
        "Hold out 10% of users for 56 days to settle it, forgoing about $56 of revenue.",
        "coupon Cut -$1,200 -$1,450 to -$950",
        "banner Could not be measured",
        "Holding out 50% of users for 56 days would detect a lift of 3.6% or more.",
        "a table purchase Raised it +50%",
    ]
    places = [text.index(phrase) for phrase in phrases]
    assert places == sorted(places)
    assert not re.search("window_days|adlift_|Pass|Fail|doubt", text)


def test_no_test_is_advised_where_none_would_settle_it(report):
    mail = placement_rows("mail", 3000, decision="test")
    for plan in mail["test_plan"]:
        plan["would_settle"] = False
    text = first_screen(report(mail))
    assert "The data cannot tell if money is made or lost on “mail”." in text
    assert "It pays only if at least 67% of the estimated gain is real." in text
    assert "the best, 50% of users for 56 days, could detect a lift of 3.6%" in text


def test_a_contradicted_estimate_casts_doubt_on_the_others_and_not_on_its_holdout(report):
    bidding = placement_rows("bidding", 9000, decision="keep", evidence="randomized")
    check = bidding["checks"][0] | {"status": "fail"}
    bidding["checks"] = [
        check | {"check_name": "holdout_agrees", "message": "They differ."},
        check | {"check_name": "overlap", "message": "No overlap."},
        check | {"check_name": "sample_ratio", "subject": "holdout", "status": "pass"},
    ]
    bidding["estimates"] = [
        bidding["lift"][0] | {"estimator": name, "incremental": added}
        for name, added in {"doubly_robust": 20000.0, "holdout": 9000.0}.items()
    ]
    page = report(bidding, placement_rows("mail", 8000, decision="keep"))
    assert "For “bidding”, an experiment contradicted the estimate" in first_screen(page)
    assert first_screen(page).count("in doubt") == 1
    own, other = words(page).split("These checks judge only the estimate")
    assert "found $9,000. Without it, the estimate would have been $20,000." in own
    assert "Not met" not in own
    assert "No overlap." in other


def test_one_holdout_for_a_whole_portfolio_stands_where_its_placements_are_withheld(report):
    parts = [placement_rows(arm, None) for arm in ("mail", "banner")]
    total = placement_rows("(all)", 9000, decision="keep", evidence="randomized")
    for rows in [*parts, total]:
        rows["checks"][0] |= {"check_name": "holdout_agrees", "status": "fail"}
    of_holdout = {"check_name": "sample_ratio", "subject": "holdout", "status": "pass"}
    total["checks"].append(total["checks"][0] | of_holdout)
    text = first_screen(report(*parts, total))
    assert "what all placements added together, but not what each one did" in text
    assert "For all placements together, an experiment contradicted" in text
    assert "The total was measured by a randomized experiment." in text
    assert "hold only what could be measured" not in text


def test_a_portfolio_without_money_is_ranked_by_what_it_added(report):
    counted = {"metric": "conversions", "margin": None, "profit": None}
    text = first_screen(report(*(placement_rows(f"c{n}", 1000 * n, **counted) for n in (1, 2))))
    assert re.search("Conversions added .* c2 2,000 1,500 to 2,500 .* c1 1,000", text)
    assert not re.search("Keep|Profit|Revenue", text)


def test_a_large_portfolio_draws_only_its_dearest_placements_and_lists_them_naturally(
    report, monkeypatch
):
    monkeypatch.setitem(LIMITS, "pictured_placements", 1)
    page = report(*(placement_rows(f"c{n}", 10, decision="cut", spend=n) for n in range(1, 41)))
    assert "Cut 40 placements." in page
    assert re.findall(r"<summary>c(\d+)<", page)[:40] == [str(n) for n in range(1, 41)]
    assert page.count("<svg") == 5
    assert page.index("<svg") > page.index("<summary>c40<")


def test_the_summary_leads_with_the_decisions_and_the_demos_truth(tmp_path, capsys):
    truth = {"study": "march", "arm": "coupon", "outcome": "purchase", "metric": "value"}
    write_export(tmp_path, *store(), {"demo_truth": [truth | {"true_incremental": -350.0}]})
    main(["summary", "--export", str(tmp_path)])
    text = " ".join(capsys.readouterr().out.split())
    assert text.startswith('march: Keep "retargeting". Cut "coupon". Test "mail".')
    assert "spend true adlift last touch" in text
    assert "coupon cut -$1,200 (-$1,450 to -$950) $1,000 -$350 -$400 $30,000" in text
    assert "mail: Hold out 10% of users for 56 days" in text
    assert "march, banner: Lengthen window_days." in text


def test_a_segment_with_a_figure_is_shown_where_sampling_hides_its_users(report):
    study = study_rows("sampled")
    study["segments"][1] |= {"exposed_users": None, "control_users": None}
    assert "<th>south" in report(study)


def test_an_axis_never_rounds_up_into_an_exponent():
    values = [0.123, 99.7, 2019, 25_400, 999_700]
    assert list(map(wording.compact, values)) == ["0.12", "100", "2019", "25.4k", "1000k"]


def test_it_holds_no_user_ids(report):
    reason = 'User ids are repeated (3 of them, such as "ann@x.org"); keep one row a user.'
    study = study_rows("spring")
    lone = EFFECT | {"exposed_users": 1, "control_users": 0, "verdict": "not_estimable"}
    study["segments"].append(study["segments"][0] | lone | {"segment_value": "bob@x.org"})
    study["user_scores"].append({"study": "spring", "user_id": "cat@x.org"})
    page = report(study, study_rows("twice", **WITHHELD, verdict="not_estimable", reason=reason))
    assert "@x.org" not in page
    assert "are repeated (3 of them). For the analyst: keep one row a user." in words(page)
    assert "too few users to name: 1" in page


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ('It is unreadable (such as "a)b") for 3 rows.', "It is unreadable for 3 rows."),
        ('9 of its cells, such as "n/a", are text.', "9 of its cells are text."),
        ('90 labels, such as "a", most of them rare.', "90 labels, most of them rare."),
        ('One user id, "u7", holds 30% of a log.', "One user id holds 30% of a log."),
        ('One id, such as "0", holds 30% of "views".', 'One id holds 30% of "views".'),
    ],
)
def test_a_message_reads_on_without_its_example(message, shown):
    assert wording.message(message) == shown


def test_a_reason_leads_with_its_cause_and_leaves_the_settings_to_the_analyst(report):
    reason = 'adlift_outcomes has no rows of "a; b"; check its "where".'
    text = words(report(study_rows("spring", **WITHHELD, verdict="fail", reason=reason)))
    assert 'The log of conversions has no rows of "a; b". For the analyst: check its' in text


@pytest.mark.parametrize("status", ["warn", "not_evaluated"])
def test_an_imbalanced_feature_is_drawn_however_many_there_are(report, status):
    study = study_rows("wide", features=200)
    study["balance"][-1] |= {"status": status, "rank_imbalance_after": 0.12}
    page = report(study)
    assert ">f199</text>" in page
    assert ">f100</text>" not in page
    assert "<th>f100</th>" in page


def test_only_the_chosen_studies_leave_the_house(report):
    options = ["--study", "ours", "--title", "Q1 & Q2"]
    page = report(study_rows("ours"), study_rows("a rival"), options=options)
    assert "rival" not in page
    assert "<title>Q1 &amp; Q2</title>" in page


@pytest.mark.parametrize("table", [name for name in TABLES if name != "lift_history"])
def test_the_made_up_rows_have_the_columns_of_the_real_tables(table):
    documented = yaml.safe_load((ROOT / "models" / "results" / f"adlift_{table}.yml").read_text())
    columns = {column["name"] for column in documented["models"][0]["columns"]}
    made_up = {
        column
        for row in study_rows("spring")[table] + placement_rows("mail", 1)[table]
        for column in row
    }
    assert made_up - {"arm", "outcome", "metric"} <= columns


def test_the_manuals_example_runs(tmp_path, monkeypatch):
    write_export(tmp_path / "exports", study_rows("spring_mail"), study_rows("banner"))
    monkeypatch.chdir(tmp_path)
    (command,) = re.findall(
        "adlift (report --export .*)", (ROOT / "docs" / "report.md").read_text()
    )
    main(shlex.split(command))
    assert "spring_mail" in (tmp_path / "acme.html").read_text(encoding="utf-8")


def test_the_headline_table_is_enough(report):
    assert "by 50%" in report({"lift": [LIFT]})


def test_an_export_is_read_at_its_latest_run_or_at_a_named_one(tmp_path, capsys):
    write_export(tmp_path, study_rows("old"), run="1")
    write_export(tmp_path, study_rows("new\x1b[2J"), run="2")
    main(["summary", "--export", str(tmp_path)])
    assert re.search(
        r"new \[2J +purchase +3.33 +1.50 \(1.21 to 1.86\) +pass", capsys.readouterr().out
    )
    main(["summary", "--export", str(tmp_path / "runs" / "1")])
    assert "old" in capsys.readouterr().out


def test_mistakes_with_an_export_get_one_sentence(tmp_path):
    assert "holds no export" in refusal("report", "--export", tmp_path)
    write_export(tmp_path, {"lift": [LIFT]})
    assert 'did you mean "spring"?' in refusal("report", "--export", tmp_path, "--study", "sprng")
    assert "cannot write" in refusal("report", "--export", tmp_path, "--out", tmp_path)
    (tmp_path / "latest" / "adlift_lift.parquet").write_text("cut short")
    assert "cannot read the export" in refusal("summary", "--export", tmp_path)


def test_a_missing_empty_or_locked_database_gets_one_sentence(tmp_path, monkeypatch):
    database = tmp_path / "results.duckdb"
    monkeypatch.setenv("ADLIFT_DATABASE", str(database))
    monkeypatch.chdir(ROOT)
    assert "there is no database at" in refusal("summary")
    assert not database.exists()
    assert "does not have a target named 'nope'" in refusal("summary", "--target", "nope")

    duckdb.connect(database).close()
    assert "holds no results; call dbt run first" in refusal("summary")
    with duckdb.connect(database) as writer:
        writer.execute("create table adlift_lift (study text)")
        command = [sys.executable, "-m", "adlift.cli", "summary"]
        locked = subprocess.run(command, capture_output=True, text=True, check=False)
    assert locked.returncode == 1
    assert re.fullmatch("adlift: .* is locked by another program.*\n", locked.stderr)
    assert "there are no results yet" in refusal("summary")


def test_results_are_found_in_a_database_that_the_profile_attaches(tmp_path, capsys):
    database = str(tmp_path / "results.duckdb")
    with duckdb.connect(database) as connection:
        connection.execute("create schema marketing")
        connection.from_arrow(pa.Table.from_pylist([LIFT])).create("marketing.adlift_lift")
    target = {"type": "duckdb", "database": "lake", "attach": [{"path": database, "alias": "lake"}]}
    profiles = {"adlift": {"target": "dev", "outputs": {"dev": target}}}
    (tmp_path / "profiles.yml").write_text(yaml.safe_dump(profiles))
    where = ["--project-dir", str(ROOT), "--profiles-dir", str(tmp_path)]

    assert "there are some in marketing" in refusal("summary", *where)
    main(["summary", *where, "--schema", "marketing"])
    assert "1.50 (1.21 to 1.86)" in capsys.readouterr().out
