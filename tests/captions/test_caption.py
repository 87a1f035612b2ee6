import pytest

import figloop
from tests.captions.trial import figure


def drafted(**parts):
    figure(**parts)
    return figloop.improve("trial.py", data="trial.csv", no_model=True).caption


def test_a_draft_gives_each_panel_its_marks_and_its_exact_n():
    assert drafted() == (
        "[Give the figure a title]. (a) Score by arm. Bars show means. Error bars show the standard error of the mean. "
        "n = 5 (=Drug) and 7 (Placebo). (b) Score against age (years). Each point is one observation. n = 12."
    )


@pytest.mark.slowish
@pytest.mark.parametrize(
    ("whiskers", "words"),
    [
        ("1.5", "within 1.5 times"),
        ("(0, 100)", "whiskers the range"),
        ("(10, 90)", "[say what]"),
    ],
)
def test_a_draft_says_what_whiskers_reach_only_if_it_knows(whiskers, words):
    boxes = f"""
        arms = dict(list(df.groupby("arm").score))
        left.boxplot(arms.values(), tick_labels=list(arms), whis={whiskers})
    """
    assert words in drafted(left=boxes)


@pytest.mark.slowish
def test_a_draft_names_the_rows_that_were_kept():
    bars = """
        # shows: SELECT arm, avg(score) FROM df WHERE age > 40 GROUP BY 1
        means = df[df.age > 40].groupby("arm").score.mean()
        left.bar(means.index, means)
    """
    assert "those where age > 40. n = 3 (=Drug) and 5 (Placebo)." in drafted(left=bars)


@pytest.mark.slowish
def test_an_n_under_a_bar_is_not_said_twice():
    bars = """
        scores = df.groupby("arm").score
        left.bar([f"{arm}\\n(n = {n})" for arm, n in scores.size().items()], scores.mean())
    """
    assert "n = 5 (=Drug) and 7 (Placebo)." in drafted(left=bars)


@pytest.mark.slowish
def test_a_lone_series_is_not_named_beside_each_n():
    bars = """
        means = df.groupby("arm").score.mean()
        left.bar(means.index, means, label="Mean score")
    """
    assert "n = 5 (=Drug) and 7 (Placebo)." in drafted(left=bars)


@pytest.mark.slowish
def test_a_draft_holds_no_sql():
    bars = """
        # shows: SELECT arm, exp(avg(ln(score))) FROM df GROUP BY 1
        means = df.groupby("arm").score.agg(lambda scores: scores.prod() ** (1 / len(scores)))
        left.bar(means.index, means)
    """
    assert "(a) Score by arm. [Say how the bars were computed.]" in drafted(left=bars)


@pytest.mark.slowish
def test_a_formula_gets_a_sentence_of_its_own():
    bars = """
        # shows: SELECT arm, sum(CASE WHEN site = 'A' THEN score * 0.5 ELSE score END) FROM df WHERE age > 30 GROUP BY 1
        totals = df.score.where(df.site != "A", df.score * 0.5)[df.age > 30].groupby(df.arm).sum()
        left.bar(totals.index, totals)
    """
    said = "Bars show totals. Each row counts as score × 0.5 if site is A, and otherwise score. The data are those"
    assert f"{said} where age > 30." in drafted(left=bars)


@pytest.mark.slowish
def test_the_critic_sees_the_coder_s_caption_and_a_new_caption_answers_a_follow_up(models):
    captions = [
        'caption = {"title": "Scores", "b": f"Ages of {len(df)} people", "a": "<b>Means</b>, by " + df.email[0]}',
        'caption = "Scores of adults"',
    ]
    server = models([f"```python\n{figure(closing=caption)}```" for caption in captions], ["NO_ISSUES"] * 2)
    first = figloop.plot("trial.csv", "score by arm and by age", analyst=False)
    assert first.caption == "Scores. (a) <b>Means</b>, by person0@example.org. (b) Ages of 12 people."
    assert (first.folder / "caption.txt").read_text().startswith(f"Caption: {first.caption}\n")
    assert "&lt;b&gt;Means&lt;/b&gt;, by person0" in first.report.read_text()
    told = server.to("critic")[0].text
    assert "(b) Ages of 12 people." in told and "person0" not in told
    second = figloop.improve(first, "say that they are adults", analyst=False)
    assert second.approved and second.caption == "Scores of adults." and len(server.to("critic")) == 2


@pytest.mark.slowish
def test_the_rows_behind_a_count_of_distinct_things_are_not_its_n():
    bars = """
        # shows: SELECT arm, count(DISTINCT age) FROM df GROUP BY 1
        ages = df.groupby("arm").age.nunique()
        left.bar(ages.index, ages)
    """
    assert "n = " not in drafted(left=bars).partition("(b)")[0]
