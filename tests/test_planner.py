import pytest

import figloop
from figloop.errors import InputError
from figloop.tables.profile import profile
from figloop.tables.sources import read_table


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


@pytest.mark.parametrize("words", ["something nice", "a sankey diagram of wind", "histogram of weather"])
def test_what_is_not_understood_is_refused_with_the_columns(weather, words, tmp_path):
    with pytest.raises(InputError, match="'temp_max', 'temp_min'"):
        figloop.plot(weather, words)
    assert not (tmp_path / "figloop-runs").exists()


def test_words_without_effect_are_named(weather):
    assert "'humidity'" in figloop.plot(weather, "wind and humidity over time").notes[-1]


def test_a_profile_does_not_grow_with_the_rows(weather):
    frame = read_table(weather).frame
    few, many = (len(profile(read_table(rows), "df")) for rows in (frame[:50], frame.sample(50_000, replace=True)))
    assert many < 1.1 * few
