"""How a model is told to write its script. It gets no advice that serves only a rule which the user switched off."""

from collections.abc import Collection

_SCRIPTS = """\
Reply with the whole script in one fenced python block{or_tools}. It runs without a network, with matplotlib 3, \
pandas 3, numpy, scipy and seaborn; if the request names a library that is not installed, draw the same with these. \
In it, {habits}, and end with fig.savefig("figure.png", dpi=150)."""
_HABITS = {
    "missing-label": "label the axes",
    "missing-legend": "name each series",
    "misleading-ticks": "write months and categories in words",
    "colorblind": "use colour-blind-safe colours",
}
_CLAIMS = """\
Above the lines that draw each series from a table, claim it in DuckDB SQL on the table as it is loaded, keys (x, \
series, panel) first and the drawn value last. A claim may run over several comment lines. Its form is:
# shows: SELECT <key>, <statistic>(<column>) FROM {table} WHERE <filter> GROUP BY 1
It is recomputed and compared with what you draw, so write it from the request, not from your code. If you reword \
categories, do so in it too. For points, boxes, histograms, ECDFs and hexbins, select the raw rows, with no \
statistic. For a band or error bars, select the ends or the spread as well, before the value. For a survival \
curve, select each row's time, and then its event as 1 or 0.
Above what SQL cannot state, such as a simulation or a smoother, say instead what it is:
# computes: LOWESS smoother
The script will run again on newer rows. So compute from the table what depends on it: categories, limits, numbers \
in titles, and a period such as "the last 12 months", which counts back from the latest date, in the claim too."""
_STATISTICS = """\
Take every test, correlation, fit and survival curve from a scipy or numpy call on the drawn rows, with one value for \
each subject. Never type a statistic or work one out by hand, and name the test. Claim any other computed number \
in a text:
# prints: SELECT <number> FROM {table}"""
_CAPTION = """\
If a caption is asked for, or the figure is for a journal, set caption = {"title": "...", "a": f"...", "b": f"..."}, \
or one text for a single panel. Say in plain words what is drawn, the exact n, the error bars and the tests, and \
compute its numbers."""
_RULES_OF_CLAIMS = {"claim-failed", "unclaimed-series"}


def script_advice(table: str | None, ignored: Collection[str], *, has_tools: bool) -> list[str]:
    """`table` is the variable of the first table."""
    habits = [*(habit for rule, habit in _HABITS.items() if rule not in ignored), 'use layout="constrained"']
    scripts = _SCRIPTS.format(or_tools=", or submit it with a tool" if has_tools else "", habits=", ".join(habits))
    needs_claims = table is not None and not _RULES_OF_CLAIMS.issubset(ignored)
    claims = [_CLAIMS.format(table=table), _STATISTICS.format(table=table)] if needs_claims else []
    return [scripts, *claims, _CAPTION]
