"""Tests between groups. The P values here come from their formulas or from counting, and not from scipy's tests."""

from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from pydantic import ValidationError
from scipy import special, stats

import figloop
from figloop import Chart
from figloop.errors import InputError

GROUPS = {
    "Vehicle": [10.1, 12.3, 9.4, 11.8, 10.9, 13.2],
    "Drug": [12.9, 15.6, 11.5, 16.4, 13.7, 14.1],
    "Mixed": [10.4, 19.5, 14.6, 21.3, 12.6, 17.7],
}
MICE = pd.DataFrame(
    [
        (f"M{place}", arm, "FM"[place % 2], value)
        for arm, values in GROUPS.items()
        for place, value in enumerate(values)
    ],
    columns=["mouse", "arm", "sex", "mass"],
)
"""Each mouse is in every arm."""
APART = MICE.drop(columns="mouse")
PAIRS = list(combinations(GROUPS, 2))
BOXES = {"kind": "box", "x": "arm", "y": "mass"}
HEAVY = {"column": "mass", "op": ">", "value": 12}
MEANS = {"x": "arm", "y": "mass", "aggregate": "mean", "error": "sem"}


def two_tails(t, freedom):
    return special.betainc(freedom / 2, 0.5, freedom / (freedom + t**2))


def welch(a, b):
    va, vb = np.var(a, ddof=1) / len(a), np.var(b, ddof=1) / len(b)
    freedom = (va + vb) ** 2 / (va**2 / (len(a) - 1) + vb**2 / (len(b) - 1))
    return two_tails((np.mean(a) - np.mean(b)) / np.sqrt(va + vb), freedom)


def student(a, b):
    return two_tails((np.mean(a) - np.mean(b)) / np.sqrt((np.var(a, ddof=1) + np.var(b, ddof=1)) / 6), 10)


def paired_t(a, b):
    changes = np.subtract(a, b)
    return two_tails(changes.mean() / changes.std(ddof=1) * np.sqrt(len(changes)), len(changes) - 1)


def mann_whitney(a, b):
    own = (np.argsort(np.argsort([*a, *b]))[:6]).sum()
    return np.mean([abs(sum(ranks) - 33) >= abs(own - 33) for ranks in combinations(range(12), 6)])


def wilcoxon(a, b):
    changes = np.subtract(a, b)
    ranks = np.argsort(np.argsort(abs(changes))) + 1
    return np.mean([abs(ranks @ signs) >= abs(ranks @ np.sign(changes)) for signs in product((1, -1), repeat=6)])


def pooled_t(a, b):
    variance = np.mean([np.var(values, ddof=1) for values in GROUPS.values()])
    return abs(np.mean(a) - np.mean(b)) / np.sqrt(variance / 3)


def tukey(a, b):
    return stats.studentized_range.sf(pooled_t(a, b) * np.sqrt(2), 3, 15)


def holm(raw):
    return [min(1, max(other * sum(rest >= other for rest in raw) for other in raw if other <= own)) for own in raw]


def benjamini_hochberg(raw):
    return [min(other * len(raw) / sum(rest <= other for rest in raw) for other in raw if other >= own) for own in raw]


def compare(**fields):
    return [{"add": "compare", **fields}]


def brackets(axes, *, lying=False):
    """The text of each, by the places of its ends."""
    lines = [line for line in axes.lines if not line.get_clip_on()]
    ends = [(line.get_ydata() if lying else line.get_xdata())[1:3] for line in lines]
    return {tuple(np.round(own, 1)): text.get_text() for own, text in zip(ends, axes.texts, strict=True)}


def printed(p):
    return f"P = {p:#.2g}"


def of_all_pairs(p_values):
    return dict(zip([(0, 1), (0, 2), (1, 2)], map(printed, p_values), strict=True))


def raw(test):
    return [test(GROUPS[a], GROUPS[b]) for a, b in PAIRS]


@pytest.mark.parametrize(
    ("name", "test"),
    [("welch", welch), ("student", student), ("mann-whitney", mann_whitney), ("tukey", tukey)],
)
def test_each_unpaired_test(live_chart, name, test):
    figure = live_chart(APART, **BOXES, layers=compare(test=name, adjust=None if test is tukey else "none"))
    assert brackets(figure.axes[0]) == of_all_pairs(raw(test))


@pytest.mark.parametrize(("name", "test"), [("paired-t", paired_t), ("wilcoxon", wilcoxon)])
def test_a_paired_test_pairs_by_subject_and_not_by_row(live_chart, name, test):
    shuffled = pd.concat([rows.sample(frac=1, random_state=len(arm)) for arm, rows in MICE.groupby("arm", sort=False)])
    long = live_chart(shuffled, kind="bar", **MEANS, layers=compare(test=name, subject="mouse", adjust="none"))
    wide = live_chart(pd.DataFrame(GROUPS), kind="violin", y=list(GROUPS), layers=compare(test=name, adjust="none"))
    assert brackets(long.axes[0]) == brackets(wide.axes[0]) == of_all_pairs(raw(test))


def test_dunnetts_test_against_a_simulation(live_chart):
    random = np.random.default_rng(0)
    means, scale = random.normal(size=(3, 10**6)), np.sqrt(2 * random.chisquare(15, 10**6) / 15)
    largest = abs(means[1:] - means[0]).max(axis=0) / scale
    found = brackets(live_chart(APART, **BOXES, layers=compare(test="dunnett", control="vehicle")).axes[0])
    expected = [(largest >= pooled_t(GROUPS["Vehicle"], GROUPS[arm])).mean() for arm in ("Drug", "Mixed")]
    assert [float(found[0, place][4:]) for place in (1, 2)] == pytest.approx(expected, rel=0.06)


@pytest.mark.parametrize(
    ("name", "adjusted"),
    [(None, holm), ("bh", benjamini_hochberg), ("bonferroni", lambda p_values: [3 * p for p in p_values])],
)
def test_each_adjustment(live_chart, name, adjusted):
    table = APART.assign(mass=APART.mass + 0.5 * (APART.arm == "Mixed"))
    samples = {arm: rows.mass for arm, rows in table.groupby("arm")}
    figure = live_chart(table, kind="point", **MEANS, layers=compare(adjust=name))
    assert brackets(figure.axes[0]) == of_all_pairs(adjusted([welch(samples[a], samples[b]) for a, b in PAIRS]))


def test_a_control_named_pairs_and_stars(live_chart):
    against = live_chart(APART, **BOXES, layers=compare(control="Drug"))
    assert list(brackets(against.axes[0]).items()) == list(
        zip([(0, 1), (1, 2)], map(printed, holm(raw(welch)[::2])), strict=True)
    )
    named = live_chart(APART, **BOXES, layers=compare(pairs=[["Drug", "Vehicle"]], show="stars"))
    assert 0.001 < raw(welch)[0] < 0.05 and brackets(named.axes[0]) == {(0, 1): "*" if raw(welch)[0] > 0.01 else "**"}
    assert "Welch's t-test" in named.axes[0].get_xlabel() and "**P < 0.01" in named.axes[0].get_xlabel()


@pytest.mark.parametrize("kind", ["bar", "point", "box", "violin"])
def test_series_within_each_category(live_chart, kind):
    fields = MEANS if kind in ("bar", "point") else {"x": "arm", "y": "mass"}
    figure = live_chart(APART, kind=kind, **fields, color="sex", horizontal=True, layers=compare(adjust="none"))
    p_values = [welch(values[::2], values[1::2]) for values in GROUPS.values()]
    places = [(-0.2, 0.2), (0.8, 1.2), (1.8, 2.2)]
    assert brackets(figure.axes[0], lying=True) == dict(zip(places, map(printed, p_values), strict=True))


def test_each_panel_is_a_family_and_may_lack_a_group(live_chart):
    figure = live_chart(APART.query("sex == 'F' or arm != 'Drug'"), kind="bar", **MEANS, facet="sex", layers=compare())
    females = holm([welch(GROUPS[a][::2], GROUPS[b][::2]) for a, b in PAIRS])
    assert brackets(figure.axes[0]) == of_all_pairs(females)
    assert brackets(figure.axes[1]) == {(0, 2): printed(welch(GROUPS["Vehicle"][1::2], GROUPS["Mixed"][1::2]))}


def test_the_script_tests_the_table_as_it_is_when_it_runs(live_chart):
    script = live_chart(APART, **BOXES, layers=compare(pairs=[["Vehicle", "Drug"]])).compiled.script
    APART.assign(mass=APART.mass - (APART.arm == "Drug")).to_csv("one.csv", index=False)
    exec(script, scope := {})
    assert brackets(scope["ax"]) == {(0, 1): printed(welch(GROUPS["Vehicle"], np.subtract(GROUPS["Drug"], 1)))}


@pytest.mark.parametrize("preset", [None, "paper", "slide"])
@pytest.mark.parametrize("fields", [{"log": "y"}, {"horizontal": True}, {"color": "sex"}, {"facet": "sex"}])
def test_nothing_meets_a_bracket_or_its_text(live_chart, preset, fields):
    figure = live_chart(APART, kind="bar", **MEANS, **fields, layers=compare(), settings={"preset": preset})
    axes = figure.axes[0]
    marks = [*axes.texts, *(line for line in axes.lines if not line.get_clip_on())]
    others = [axes.patch, axes._left_title, *filter(None, [axes.get_legend()]), *figure.texts]
    for one, other in [*combinations(marks, 2), *product(marks, others)]:
        assert not one.get_window_extent().overlaps(other.get_window_extent())
    assert len(marks) == 6 and all(figure.bbox.contains(*mark.get_window_extent().max) for mark in marks)


@pytest.mark.parametrize(
    ("table", "fields", "cause"),
    [
        (APART.iloc[:-4], BOXES | {"layers": compare()}, "'Mixed' has 2 values"),
        (APART.assign(mass=1.5), BOXES | {"layers": compare()}, "do not vary"),
        (
            APART.assign(mass=APART.mass.where(APART.arm != "Drug", 1)),
            BOXES | {"layers": compare(test="tukey")},
            "welch",
        ),
        (APART.assign(arm=[*"abcdef"] * 3), BOXES | {"layers": compare()}, "tiers"),
        (APART.assign(arm=range(18)), BOXES | {"layers": compare()}, "153 pairs"),
        (APART.assign(arm="one"), BOXES | {"layers": compare()}, "two groups"),
        (APART, BOXES | {"layers": compare(control="Saline")}, "'Saline'"),
        (APART, BOXES | {"layers": compare(test="wilcoxon")}, "subject"),
        (MICE.assign(mouse=range(18)), BOXES | {"layers": compare(test="paired-t", subject="mouse")}, "share 0"),
        (MICE, BOXES | {"kind": "paired", "pair": "mouse", "layers": compare(test="welch")}, "paired-t"),
        (APART, BOXES | {"kind": "bar", "aggregate": "sum", "layers": compare()}, "mean or median"),
        (
            APART,
            MEANS | {"kind": "bar", "having": [HEAVY], "layers": compare()},
            "not drawn",
        ),
    ],
)
def test_what_cannot_be_tested_is_refused(live_chart, table, fields, cause):
    with pytest.raises(InputError, match=cause):
        live_chart(table, **fields)


@pytest.mark.parametrize(
    "fields", [{"test": "dunnett"}, {"test": "tukey", "adjust": "holm"}, {"control": "a", "pairs": [["a", "b"]]}]
)
def test_fields_that_contradict_each_other(fields):
    with pytest.raises(ValidationError):
        Chart(**BOXES, layers=compare(**fields))


@pytest.mark.slowish
def test_a_subject_with_no_partner_is_asked_about(live_chart):
    fields = BOXES | {"kind": "paired", "pair": "mouse", "layers": compare(pairs=[["Vehicle", "Drug"]])}
    figure = live_chart(MICE.drop(index=5), **fields)
    assert brackets(figure.axes[0]) == {(0, 1): printed(paired_t(GROUPS["Vehicle"][:5], GROUPS["Drug"][:5]))}
    assert [doubt.code for doubt in figure.compiled.doubts] == ["unpaired-subjects"]
    assert not live_chart(MICE.drop(index=5), **fields, settings={"read_as": "mouse=blanks-left-out"}).compiled.doubts


@pytest.mark.slowish
def test_subjects_in_both_groups_of_an_unpaired_test_are_asked_about(live_chart):
    (doubt,) = live_chart(MICE, **BOXES, layers=compare()).compiled.doubts
    assert (doubt.code, doubt.column) == ("repeated-subjects", "mouse")
    paired = live_chart(MICE, **BOXES, **doubt.options[1].change)
    assert brackets(paired.axes[0]) == of_all_pairs(holm(raw(paired_t))) and not paired.compiled.doubts
    assert not live_chart(MICE, **BOXES, layers=compare(), settings={"read_as": "mouse=every-row"}).compiled.doubts


@pytest.mark.parametrize(
    ("column", "cells", "is_asked"),
    [
        ("mouse", np.repeat([1, 2, 3, 4], 3), True),
        ("group_id", np.repeat([1, 2], 6), False),
        ("response", ["yes", "no"] * 6, False),
    ],
)
def test_a_few_subjects_are_told_from_a_code_or_a_trait(live_chart, column, cells, is_asked):
    figure = live_chart(APART.iloc[:12].assign(**{column: cells}), **BOXES, layers=compare())
    assert [doubt.column for doubt in figure.compiled.doubts] == [column] * is_asked


def test_pairs_that_share_a_subject_are_asked_about(live_chart):
    eyes = pd.DataFrame(GROUPS).assign(patient_id=np.repeat(["a", "b", "c"], 2))
    fields = {"kind": "paired", "y": ["Vehicle", "Drug"]}
    (doubt,) = live_chart(eyes, **fields, layers=compare()).compiled.doubts
    means = eyes.groupby("patient_id").mean()
    averaged = live_chart(eyes, **fields, **doubt.options[1].change)
    assert brackets(averaged.axes[0]) == {(0, 1): printed(paired_t(means.Vehicle, means.Drug))}


@pytest.mark.slowish
@pytest.mark.parametrize(
    ("table", "fields", "layer"),
    [
        (APART, MEANS | {"kind": "bar", "color": "sex", "horizontal": True}, {"show": "stars"}),
        (APART, BOXES | {"kind": "violin", "log": "y"}, {"test": "tukey"}),
        (MICE, BOXES | {"kind": "paired", "pair": "mouse"}, {"adjust": "bh"}),
    ],
)
def test_each_p_value_passes_the_checks_of_printed_numbers(table, fields, layer):
    result = figloop.plot(table, Chart(**fields, layers=compare(**layer)), preset="paper")
    assert result.approved and not result.verdict.remarks and len(result.rounds) == 1


@pytest.mark.slowish
def test_rows_that_are_said_to_be_independent_are_approved():
    asked = figloop.plot(MICE, Chart(**BOXES, layers=compare()))
    assert not asked.approved and figloop.improve(asked.folder, answer=1).approved


@pytest.mark.slowish
def test_repeated_rows_become_one_value_for_each_subject_once_that_is_the_answer():
    once = MICE.assign(mouse=[f"M{number:02}" for number in range(18)]).query("arm != 'Mixed'")
    cells = pd.concat([once.assign(mass=once.mass + shift) for shift in (-0.25, 0, 0.25)])
    asked = figloop.plot(cells, Chart(kind="bar", **MEANS, layers=[{"add": "points"}, *compare()]), formats=["svg"])
    assert not asked.approved and [doubt.code for doubt in asked.doubts] == ["repeated-subjects"]
    result = figloop.improve(asked.folder, answer=2)
    assert result.approved and all(source.verified for source in result.sources)
    assert printed(raw(welch)[0]) in (result.folder / "figure.svg").read_text()
    assert "Welch's t-test" in (result.folder / "caption.txt").read_text()
    high = pd.read_csv(result.folder / "details.csv").high.iloc[0]
    assert high == pytest.approx(np.mean(GROUPS["Vehicle"]) + np.std(GROUPS["Vehicle"], ddof=1) / np.sqrt(6))
