import numpy as np
import pandas as pd
import pytest

import figloop
from figloop.errors import InputError
from tests.support.results import values


@pytest.mark.slowish
@pytest.mark.parametrize(
    ("words", "wanted"),
    [
        ("show both temperature high and low", ("line", "date", ("temp_max", "temp_min"), None, None)),
        ("maximum temperatures over time", ("line", "date", "temp_max", None, None)),
        ("total rainfall per month", ("line", "date", "precipitation", None, "sum")),
        ("average wind by weather", ("bar", "weather", "wind", None, "mean")),
        ("how many days of each weather", ("bar", "weather", None, None, "count")),
        ("distribution of wind", ("histogram", "wind", None, None, None)),
        ("wind vs precipitaton, coloured by weather", ("scatter", "precipitation", "wind", "weather", None)),
    ],
)
def test_requests_become_charts_that_pass_the_critic(weather, words, wanted):
    chart = figloop.suggest(weather, words)
    assert (chart.kind, chart.x, chart.y, chart.color, chart.aggregate) == wanted
    assert figloop.plot(weather, words).findings == []


@pytest.mark.parametrize("words", ["something witty", "a sankey diagram of wind", "box of weather"])
def test_what_is_not_understood_is_refused_with_the_columns(weather, words, tmp_path):
    with pytest.raises(InputError, match="'temp_max', 'temp_min'"):
        figloop.plot(weather, words)
    assert not (tmp_path / "figloop-runs").exists()


def test_words_without_effect_are_named(weather):
    assert figloop.plot(weather, "wind and humidity over time").doubts[0].words == "humidity"


@pytest.fixture
def orders(tmp_path):
    chance = np.random.default_rng(1)
    pd.DataFrame(
        {
            "OrderDate": pd.date_range("2014-01-01", periods=240, freq="5D"),
            "region": np.resize(["East", "West", "North"], 240),
            "channel": np.resize(["Shop", "Web"], 240),
            "product_name": chance.choice([f"Product number {n}" for n in range(30)], 240),
            "Sales": chance.lognormal(8, 1, 240).round(2),
            "qty": chance.integers(1, 40, 240),
        }
    ).to_csv(tmp_path / "orders.csv", index=False)
    return tmp_path / "orders.csv"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "wanted"),
    [
        ("stacked bar of revenue by region and channel", {"kind": "bar", "stacked": True, "aggregate": "sum"}),
        ("top 5 products by total sales", {"x": "product_name", "top": 5}),
        ("area chart of sales per quarter by region", {"kind": "area", "time_unit": "quarter", "color": "region"}),
        ("box plot of quantity by region, one panel for each channel", {"kind": "box", "facet": "channel"}),
        ("heatmap of median sales by region and channel", {"kind": "heatmap", "aggregate": "median"}),
        ("heatmap of sales by year and month", {"kind": "heatmap", "time_unit": "month"}),
        ("correlation matrix", {"kind": "heatmap", "y": ("Sales", "qty")}),
        ("pie of sales by product", {"kind": "pie", "x": "product_name"}),
        ("mean quantity by region with 95% confidence interval", {"error": "ci", "y": "qty"}),
        ("sales vs quantity on a log scale", {"kind": "scatter", "log": "y"}),
        ('sales per month titled "Cost: $5 to $10"', {"title": "Cost: $5 to $10", "time_unit": "month"}),
        ("", {"kind": "line", "x": "OrderDate"}),
    ],
)
def test_each_kind_and_option_is_drawn_without_fault(orders, words, wanted):
    chart = figloop.suggest(orders, words)
    assert {name: getattr(chart, name) for name in wanted} == wanted
    result = figloop.plot(orders, words)
    assert result.approved and len(result.rounds) == 1


@pytest.mark.slowish
def test_filters_narrow_the_drawn_values(orders):
    result = figloop.plot(orders, "total sales by channel in 2015 where region is West")
    rows = pd.read_csv(orders).query("region == 'West' and OrderDate.str.startswith('2015')", engine="python")
    values = pd.read_csv(result.folder / "values.csv").set_index("x").y
    assert values.to_dict() == pytest.approx(rows.groupby("channel").Sales.sum().to_dict())


def test_a_filter_that_cannot_be_used_is_named(orders):
    with pytest.raises(InputError, match=r"where region is Atlantis.* 'East', 'West' and 'North'"):
        figloop.plot(orders, "total sales by channel where region is Atlantis")


@pytest.mark.slowish
def test_many_groups_are_bounded_and_it_is_said(orders):
    result = figloop.plot(orders, "sales vs quantity coloured by product")
    assert "the rest as 'Other'" in " ".join(result.notes)
    assert pd.read_csv(result.folder / "values.csv").series.nunique() == 8


@pytest.mark.slowish
def test_very_many_points_become_a_density():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(30_000, 2)), columns=["height", "weight"])
    result = figloop.plot(frame, "height vs weight")
    assert result.findings == [] and "density" in " ".join(result.notes)


def test_a_word_among_numbers_is_named_and_not_counted():
    frame = pd.DataFrame({"site": list("ABCD"), "AMOUNT": ["1", "2", "about 3", "4"]})
    with pytest.raises(InputError, match="'AMOUNT' contains 'about 3'"):
        figloop.suggest(frame, "total amount by site")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("values", "title"),
    [([0.5, 5.0], "(b) Dose {x}: 5"), (["No", "Yes"], "(b) Dose {x}: Yes"), (["high", "low"], "(b) low")],
)
def test_a_panel_of_a_bare_value_names_its_column(values, title):
    frame = pd.DataFrame({"site": list("AABB") * 3, "growth": np.arange(12) + 1.5, "dose {x}": values * 6})
    result = figloop.plot(frame, "mean growth by site, one panel for each dose", formats=["svg"])
    assert result.approved and title in (result.folder / "figure.svg").read_text()


@pytest.mark.slowish
@pytest.mark.parametrize(("unit", "short"), [("day", "d"), ("week", "wk")])
def test_a_row_of_units_does_not_hide_a_column_of_time(tmp_path, unit, short):
    table = tmp_path / "mice.csv"
    table.write_text(f"{unit},group,weight\n{short},,g\n1,a,20\n2,a,22\n3,a,23\n1,b,19\n2,b,20\n3,b,22\n")
    result = figloop.plot(table, f"mean weight by {unit}")
    assert result.approved and [float(row["y"]) for row in values(result)] == [19.5, 21, 22.5]
