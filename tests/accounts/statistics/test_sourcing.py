"""At week 8, Welch's P is 0.00012 for Chow and Fat, 0.13 for Chow and Keto, and 0.0046 for Fat and Keto."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from figloop.checks.numbers import numbers_in
from tests.support.printed import evidence_of, mice, outcomes

BARS = "ax.bar(diets, [s.mean() for s in samples], yerr=[s.sem() for s in samples])"
BOXES = "ax.boxplot(samples, positions=range(3), tick_labels=diets)"
STRIPS = """
    for i, s in enumerate(samples):
        ax.scatter(i + np.linspace(-0.1, 0.13, 10), s)
    ax.set_xticks(range(3), diets)
"""
DODGED = """
    for week, side in ((0, -0.2), (8, 0.2)):
        ax.bar(np.arange(3) + side, df[df.week == week].groupby("diet").mass.mean(), 0.4, label=f"Week {week}")
    ax.set_xticks(range(3), diets); ax.legend()
    weeks = [[df.mass[(df.diet == diet) & (df.week == week)].to_numpy() for week in (0, 8)] for diet in diets]
"""
SCATTER = "ax.scatter(last.mass, last.glucose)"
BY_DIET = "for diet, own in last.groupby('diet'): ax.scatter(own.mass, own.glucose, label={}); ax.legend()"
PAIRS = "pairs = [(0, 1), (0, 2), (1, 2)]; raw = np.array([welch(samples[i], samples[j]) for i, j in pairs])"
EACH_PAIR = "for k, ((i, j), p) in enumerate(zip(pairs, {})): bracket(i, j, {}, 36 + 5 * k)"
GROWTH = """
    curve = lambda x, top, km: top * x / (km + x)
    (top, km), _ = optimize.curve_fit(curve, last.mass, last.glucose, [100, 300])
"""
FALSE, MISNAMED, MISPLACED = "false-statistic", "misnamed-statistic", "wrong-groups"


def title(words):
    return f"ax.set_title({words!r})"


def three(outcome):
    return " ".join([outcome] * 3)


QUICK = {
    "a P in its place": ("call", BARS, "bracket(0, 2, f'P = {welch(chow, keto):.2f}')"),
    "a P on another pair": (MISPLACED, BARS, "bracket(0, 2, f'P = {welch(fat, keto):.4f}')"),
    "a typed P, stars and n that are false": (
        f"{FALSE} wrong-count",
        BARS,
        "bracket(0, 2, '*** P = 0.0001, n = 40 per group')",
    ),
    "a typed P and n that are right": (
        "recomputed recomputed",
        BARS,
        "bracket(0, 2, 'ns, P = 0.13, n = 10 per group')",
    ),
    "r as R²": (MISNAMED, SCATTER, "ax.set_title(f'$R^2$ = {last.mass.corr(last.glucose):.2f}')"),
    "raw values called adjusted": (
        three(MISNAMED),
        BARS,
        PAIRS,
        EACH_PAIR.format("raw", "f'P = {p:.2g}'"),
        title("Bonferroni-corrected"),
    ),
}
SLOW = {
    # Where a P value stands.
    "boxes": (MISPLACED, BOXES, "bracket(0, 1, f'p = {welch(chow, keto):.2f}')"),
    "violins": (
        f"{MISPLACED} recomputed",
        "ax.violinplot(samples, range(3)); ax.set_xticks(range(3), diets)",
        "bracket(0, 1, f'p = {welch(chow, keto):.2f}'); bracket(1, 2, 'p = 0.0046', 46)",
    ),
    "marks that are not verified": (
        MISPLACED,
        "ax.bar(diets, [s.mean() / chow.mean() * 30 for s in samples])",
        "bracket(0, 1, f'p = {welch(chow, keto):.2f}')",
    ),
    "strips": (MISPLACED, STRIPS, "bracket(0, 1, f'p = {welch(chow, keto):.2f}')"),
    "hlines": (
        MISPLACED,
        BARS,
        "ax.hlines(36, 0, 1); ax.text(0.5, 36.3, f'P = {welch(fat, keto):.2g}', ha='center'); ax.set_ylim(0, 45)",
    ),
    "an arrow": (
        "wrong-stars",
        BARS,
        "ax.annotate('', (0, 36), (2, 36), arrowprops={'arrowstyle': '|-|'}); ax.set_ylim(0, 45)",
        "ax.text(1, 37, stars(welch(chow, fat)), ha='center')",
    ),
    "bars that lie": (
        MISPLACED,
        "ax.barh(diets, [s.mean() for s in samples]); ax.plot([35, 36, 36, 35], [0, 0, 1, 1]); ax.set_xlim(0, 50)",
        "ax.text(36.5, 0.5, f'P = {welch(fat, keto):.2g}', va='center')",
    ),
    "seaborn in another order": (
        f"{MISPLACED} call",
        "import seaborn as sns; sns.barplot(last, x='diet', y='mass', order=['Keto', 'Chow', 'Fat'], errorbar='sd')",
        "bracket(0, 1, f'P = {welch(chow, fat):.2g}'); bracket(0, 2, f'P = {welch(keto, fat):.2g}', 46)",
    ),
    "a bare P": (MISPLACED, BARS, "bracket(0, 1, f'{welch(fat, keto):.4f}')"),
    "stars against a control": (
        "call call",
        BARS,
        "for i in (1, 2): ax.text(i, 34, stars(welch(chow, samples[i])), ha='center')",
    ),
    "stars against a control, shifted": (
        "wrong-stars wrong-stars",
        BARS,
        "for i in (1, 2): ax.text(i, 34, stars(welch(chow, samples[3 - i])), ha='center')",
    ),
    "over dodged bars": (
        three("call"),
        DODGED,
        "for i, own in enumerate(weeks): ax.text(i, 33, f'P = {stats.ttest_rel(*own).pvalue:.1e}', ha='center')",
    ),
    "over dodged bars, reversed": (
        f"{MISPLACED} call {MISPLACED}",
        DODGED,
        "for i, own in enumerate(weeks[::-1]): ax.text(i, 33, f'P = {stats.ttest_rel(*own).pvalue:.1e}', ha='center')",
    ),
    "another column": (
        MISPLACED,
        BARS,
        'bracket(0, 1, f"P = {welch(*(last.glucose[last.diet == diet] for diet in diets[:2])):.2g}")',
    ),
    "a forgotten filter": (
        MISPLACED,
        "females = last[last.sex == 'F']; ax.bar(diets, females.groupby('diet').mass.mean())",
        "bracket(0, 1, f'P = {welch(chow, fat):.2g}')",
    ),
    "names in a caption": (MISPLACED, BARS, "caption = f'Chow vs Keto, P = {welch(chow, fat):.2g}.'"),
    "a test of something that is not drawn": (
        "call",
        BARS,
        "first = df[df.week == 0]; p = stats.f_oneway(*(own for _, own in first.groupby('diet').mass)).pvalue",
        "caption = f'Starting masses were alike (ANOVA, P = {p:.2f}).'",
    ),
    "a list in a corner": (
        three("call"),
        BARS,
        PAIRS,
        "for k, p in enumerate(raw): ax.text(0.9, 0.9 - k / 9, f'P = {p:.2g}', transform=ax.transAxes, ha='right')",
    ),
    "a line for each subject": (
        f"call {MISPLACED}",
        "wide = df[df.diet == 'Chow'].pivot(index='mouse', columns='week', values='mass')",
        "for mouse, own in wide.iterrows(): ax.plot([0, 1, 2], [*own, own[8] + own[0] % 3], 'o-', label=mouse)",
        "ax.set_xticks(range(3), ['Start', 'End', 'Later']); p = stats.ttest_rel(wide[0], wide[8]).pvalue",
        "bracket(0, 1, stars(p)); bracket(0, 2, f'P = {p:.2g}', 46)",
    ),
    # Stars.
    "stars by custom": (three("call"), BOXES, PAIRS, EACH_PAIR.format("raw", "stars(p)")),
    "stars by a key": (
        "call",
        BARS,
        "welch(fat, keto); bracket(1, 2, '***'); ax.set_xlabel('* p<0.1, ** p<0.05, *** p<0.01')",
    ),
    "too many stars": ("wrong-stars", BARS, "welch(fat, keto); bracket(1, 2, '***')"),
    "too few for the key": (
        "wrong-stars",
        BARS,
        "welch(chow, fat); bracket(0, 1, '*'); caption = 'P < 0.05 (*), P < 0.01 (**); ns, not significant.'",
    ),
    "one level of stars": ("call", BARS, "welch(chow, fat); bracket(0, 1, '*')"),
    "typed stars": ("wrong-stars", BARS, "bracket(0, 2, '**')"),
    "stars beside their P": ("wrong-stars call", BARS, "bracket(1, 2, f'*** (P = {welch(fat, keto):.4f})')"),
    "a footnote": ("", BARS, "ax.text(1, 33, '*'); fig.text(0, 0, '* provisional'); ax.set_ylabel('Delay (ns)')"),
    # Names.
    "another test": (MISNAMED, BARS, "bracket(1, 2, f'P = {welch(fat, keto):.4f}')", title("Mann–Whitney U test")),
    "another test that prints the same": (
        "recomputed",
        BARS,
        "bracket(1, 2, stars(welch(fat, keto)))",
        title("Mann–Whitney U test"),
    ),
    "unpaired for paired": (
        MISNAMED,
        DODGED,
        "bracket(-0.2, 0.2, stars(welch(*weeks[0]))); caption = 'Two-sided paired t-tests.'",
    ),
    "one-sided for two": (
        MISNAMED,
        BARS,
        "bracket(0, 2, f\"P = {stats.ttest_ind(chow, keto, alternative='less').pvalue:.3f}\")",
        title("Two-tailed t-test"),
    ),
    "halved": ("call", BARS, "bracket(0, 2, f'P = {welch(chow, keto) / 2:.3f}')", title("One-sided t-test")),
    "ANOVA for Kruskal": (MISNAMED, BOXES, "ax.set_title(f'Kruskal–Wallis p = {stats.f_oneway(*samples).pvalue:.2g}')"),
    "an ANOVA and its pairs": (
        "call call call call",
        BARS,
        "ax.set_title(f'ANOVA P = {stats.f_oneway(*samples).pvalue:.2g}, Tukey HSD')",
        "pairs = [(0, 1), (0, 2), (1, 2)]; tukey = stats.tukey_hsd(*samples).pvalue",
        EACH_PAIR.format("[tukey[pair] for pair in pairs]", "f'P = {p:.2g}'"),
    ),
    "an ANOVA, and a typed pair": (
        "recomputed call",
        BARS,
        "bracket(0, 2, 'ns'); ax.set_title(f'ANOVA P = {stats.f_oneway(*samples).pvalue:.2g}')",
    ),
    "t-tests for Tukey": (MISNAMED, BARS, "bracket(0, 2, f'P = {welch(chow, keto):.2f}')", title("ANOVA and Tukey")),
    "Pearson for Spearman": (
        f"{MISNAMED} {MISNAMED}",
        SCATTER,
        "r, p = stats.pearsonr(last.mass, last.glucose); ax.set_title(f'Spearman ρ = {r:.2f}\\nP = {p:.1e}')",
    ),
    "adjusted by hand": (
        three("call"),
        BARS,
        PAIRS,
        EACH_PAIR.format("np.minimum(3 * raw, 1)", "f'$P_{{adj}}$ = {p:.2g}'"),
    ),
    "adjusted by a call": (
        three("call"),
        BARS,
        PAIRS,
        EACH_PAIR.format("stats.false_discovery_control(raw)", "f'q = {p:.2g}'"),
        title("Benjamini–Hochberg"),
    ),
    "raw stars called adjusted": (
        f"call call {MISNAMED}",
        BARS,
        PAIRS,
        EACH_PAIR.format("raw", "stars(p)"),
        title("Bonferroni"),
    ),
    "an adjusted threshold": (
        three("call"),
        BARS,
        PAIRS,
        EACH_PAIR.format("raw", "f'P = {p:.2g}'"),
        title("Bonferroni threshold 0.0167"),
    ),
    # Typed numbers.
    "a power of ten": ("recomputed", BARS, "bracket(0, 1, r'$P = 1.2 \\times 10^{-4}$')"),
    "a false power of ten": (FALSE, BARS, "bracket(0, 1, 'Welch P = 1.2 × 10⁻⁵')"),
    "a P in a variable": (FALSE, BARS, "p = 0.02; bracket(0, 2, f'P = {p:.3f}')"),
    "a model's P": ("unchecked", BARS, "bracket(0, 2, 'P = 0.02')", title("Linear mixed model")),
    "a typed ANOVA": (f"{FALSE} recomputed recomputed recomputed", BOXES, title("F(2, 27) = 8.4, P < 0.001")),
    "a typed r": (f"{FALSE} recomputed", SCATTER, title("r = 0.85, p < 0.001")),
    "a typed line": (three("recomputed"), SCATTER, title("y = 0.24x + 0.18, R² = 0.52")),
    "a false slope": (FALSE, SCATTER, title("Slope 0.31")),
    "a published slope": ("unchecked", SCATTER, title("Lee et al. found a slope of 0.31")),
    "a reference line": (
        "unchecked",
        SCATTER,
        "ax.plot([22, 34], [6.8, 10.5], label='Harper rule (slope 0.31)'); ax.legend()",
    ),
    "a volcano's thresholds": (
        "",
        "ax.scatter(range(3), [-np.log10(welch(chow, own + 1)) for own in samples]); plt.title('One with p < 0.001')",
        "ax.axhline(-np.log10(0.05 / 3), label=f'Bonferroni p = {0.05 / 3:.4f}'); ax.legend()",
    ),
    "a threshold": ("", SCATTER, "ax.axhline(7, label='p = 0.05'); ax.legend()"),
    "a false mean": (FALSE, "ax.hist(last.mass)", "ax.axvline(30.2, label='Mean = 30.2'); ax.legend()"),
    "another mean": ("unchecked", "ax.hist(last.mass)", "ax.axvline(30.2, label='Colony mean = 30.2'); ax.legend()"),
    "a median called the mean": (MISNAMED, "ax.hist(last.mass)", "ax.set_title(f'Mean {last.mass.median():.2f} g')"),
    "a parameter": ("call", SCATTER, GROWTH, "ax.set_title(f'$K_m$ = {km / 1000:.2f} kg')"),
    "a typed parameter": (FALSE, SCATTER, GROWTH, title("$K_m$ = 31 g")),
    "a year and a dose": ("", BARS, title("Trial of 2019, 5 mg/kg, t = 8 weeks")),
    "a title that says significant": (
        FALSE,
        "ax.boxplot([chow, keto], tick_labels=diets[::2])",
        title("Significantly heavier (p < 0.01)"),
    ),
    # Estimates.
    "an r for each series": (three("call"), BY_DIET.format("f'{diet} (r = {own.mass.corr(own.glucose):.2f})'")),
    "the r of all for each series": (
        three(MISPLACED),
        BY_DIET.format("f'{diet} (r = {last.mass.corr(last.glucose):.2f})'"),
    ),
    "the r of all in a title": (
        "call",
        BY_DIET.format("diet"),
        "ax.set_title(f'r = {np.corrcoef(last.mass, last.glucose)[0, 1]:.2f}')",
    ),
    "an intercept as the slope": (
        MISNAMED,
        SCATTER,
        "start, slope = np.polyfit(last.mass, last.glucose, 1); ax.set_title(f'slope = {slope:.3f}')",
    ),
    "columns sorted apart": (
        FALSE,
        "x, y = np.sort(last.mass), np.sort(last.glucose); ax.scatter(x, y)",
        "ax.set_title(f'r = {stats.pearsonr(x, y)[0]:.2f}')",
    ),
    # Counts and subjects.
    "a test of repeated rows": (
        "repeated-subjects",
        "both = [df.mass[df.diet == diet] for diet in diets]; ax.bar(diets, [own.mean() for own in both])",
        "bracket(0, 1, f'P = {welch(*both[:2]):.3f}')",
    ),
    "a test of each subject's mean": (
        "recomputed call",
        "means = df.groupby(['diet', 'mouse']).mass.mean(); ax.bar(diets, df.groupby('diet').mass.mean())",
        "bracket(0, 1, f'P = {welch(means.Chow, means.Fat):.3f}'); ax.set_xlabel('n = 10 mice per diet')",
    ),
    "rows called mice": ("wrong-count", "ax.bar(diets, df.groupby('diet').mass.mean())", title("n = 20 mice per diet")),
    "the total as the n of each": ("wrong-count", BARS, "caption = 'Mean ± s.e.m. (n = 30 per group).'"),
    "a note that counts something else": ("unchecked", SCATTER, "ax.text(24, 8, 'Outliers removed: n = 7')"),
    "a caption that counts a part": (
        "unchecked",
        BARS,
        "caption = f\"Females on Chow, n = {((last.diet == 'Chow') & (last.sex == 'F')).sum()}.\"",
    ),
    "rows called animals": (
        three("wrong-count"),
        "ax.bar([f'{diet} (n = 20 animals)' for diet in diets], df.groupby('diet').mass.mean() * 1.3 + 2)",
    ),
    "summaries in a sentence": (
        "recomputed unchecked",
        BARS,
        "caption = 'Mean mass was 31.5 on Fat and 29.4 on Keto.'",
    ),
    # Claims.
    "a claim": (
        "claim",
        BARS,
        "# prints: SELECT avg(glucose) FROM df WHERE week = 0",
        "ax.set_title(f'Starting glucose: mean {df.glucose[df.week == 0].mean():.2f}')",
    ),
    "a claim that fails": (
        f"unchecked {FALSE}",
        BARS,
        "# prints: SELECT avg(glucose) FROM df WHERE week = 0",
        "ax.set_title(f'Starting glucose: mean {df.glucose.mean():.3f}')",
    ),
    "a typed claim": (FALSE, SCATTER, "# prints: SELECT 0.85 FROM df", title("r = 0.85")),
}
CASES = [
    pytest.param(case[0], case[1:], id=name, marks=[pytest.mark.slow] * (name in SLOW))
    for name, case in (QUICK | SLOW).items()
]


@pytest.mark.parametrize(("expected", "code"), CASES)
def test_each_printed_statistic_has_its_source_or_its_fault(expected, code):
    assert outcomes(*code) == expected


def test_a_test_is_told_by_its_groups_and_what_they_share():
    audit = evidence_of(BARS, "bracket(1, 2, stars(welch(fat.to_numpy(), list(keto))))").audit
    (test,) = audit.tests
    assert (test.method, test.groups, test.where) == ("Welch's t-test", ("Fat", "Keto"), "week 8")
    assert (test.sizes, test.panel) == ((10, 10), 0)


@pytest.mark.slowish
def test_a_date_on_an_axis_is_not_listed_among_the_printed_numbers():
    code = "ax.set_xticks([0, 1, 2], ['02 Jan 2024', 'Feb 2024', 'Keto 45'])"
    printed = {number.printed for number in numbers_in(evidence_of(BARS, code))}
    assert "45" in printed and printed.isdisjoint({"02", "2024"})


@pytest.mark.slowish
def test_a_number_that_no_words_name_has_a_source_too():
    code = "ax.bar_label(ax.containers[-1], fmt='%.1f'); ax.set_title('Week 8 of 2019, on 45 kcal')"
    numbers = evidence_of(BARS, code, request="the trial of 2019").audit.numbers
    sources = {number.printed: number.source for number in numbers}
    expected = {"31.5": "drawn", "8": "cell", "2019": "request", "45": "unchecked", "10": "tick"}
    assert sources.items() >= expected.items()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "expected"), [("P = {p:.2g}", "recomputed"), ("P = 0.3, HR 0.95", f"{FALSE} {FALSE}")]
)
def test_a_log_rank_test_and_a_hazard_ratio_are_recomputed_from_survival_curves(words, expected):
    days = np.random.default_rng(1).exponential(np.repeat([100, 300], 40)).round() + 1
    frame = pd.DataFrame({"arm": np.repeat(["Sham", "Drug"], 40), "days": days, "died": np.arange(80) % 5 > 0})
    arms = [stats.CensoredData.right_censored(own.days, ~own.died) for _, own in frame.groupby("arm")]
    code = f"""
        import matplotlib.pyplot as plt, numpy as np, pandas as pd
        from scipy import stats
        for arm, own in pd.read_csv("mice.csv").groupby("arm"):
            curve = stats.ecdf(stats.CensoredData.right_censored(own.days, own.died == 0)).sf
            plt.step(np.r_[0, curve.quantiles], np.r_[1, curve.probabilities], where="post", label=arm)
        plt.legend(title="Log-rank {words.format(p=stats.logrank(*arms).pvalue)}")
    """
    assert outcomes(code, frame=frame.astype({"died": int})) == expected


@pytest.mark.slow
def test_an_n_leaves_blanks_out_and_a_test_must_not_count_a_cages_mice_as_independent():
    frame = mice().query("week == 8").drop(columns="mouse").assign(cage=np.arange(30) // 5)
    frame.loc[frame.index[0], "mass"] = np.nan
    code = """
        import matplotlib.pyplot as plt, pandas as pd
        from scipy import stats
        masses = pd.read_csv("mice.csv").groupby("diet").mass
        plt.bar([f"{diet} (n = {n})" for diet, n in masses.size().items()], masses.mean())
        plt.title(f"P = {stats.f_oneway(*(own.dropna() for _, own in masses)).pvalue:.2g}")
    """
    assert outcomes(code, frame=frame) == "wrong-count recomputed recomputed repeated-subjects"


@pytest.mark.slowish
@pytest.mark.parametrize(
    ("test", "first_column", "expected"),
    [("ttest_ind", "mouse", "repeated-subjects"), ("ttest_rel", "mouse", "call"), ("ttest_ind", "row", "call")],
)
def test_two_columns_of_the_same_subjects_are_not_independent_groups(test, first_column, expected):
    frame = pd.DataFrame({first_column: [*"abcdef"], "before": [9, 14, 11, 17, 12, 8], "after": [7, 13, 8, 15, 11, 5]})
    code = f"""
        import matplotlib.pyplot as plt, pandas as pd
        from scipy import stats
        df = pd.read_csv("mice.csv")
        plt.bar(["before", "after"], [df.before.mean(), df.after.mean()])
        plt.title(f"P = {{stats.{test}(df.before, df.after).pvalue:.2g}}")
    """
    assert outcomes(code, frame=frame) == expected


@pytest.mark.slowish
def test_a_table_of_results_is_the_source_of_its_own_p_values_and_counts():
    frame = pd.DataFrame(
        {"gene": ["Abc", "Def", "Ghi"], "fold": [1.5, 2.5, 0.5], "n": [6, 7, 8], "p": [0.03, 0.2, 0.6]}
    )
    code = """
        import matplotlib.pyplot as plt, pandas as pd
        df = pd.read_csv("mice.csv")
        bars = plt.bar([f"{gene} (n = {n})" for gene, n in zip(df.gene, df["n"])], df.fold)
        plt.bar_label(bars, [f"P = {p}" for p in df["p"]])
    """
    assert set(outcomes(code, frame=frame).split()) <= {"cell", "recomputed"}
