import pytest

from figloop.testing import assert_clean


def test_assert_clean_lists_the_errors_and_leaves_the_figure_as_it_was(draw):
    figure = draw("ax.plot(x)")
    line = figure.axes[0].lines[0]
    assert_clean(figure.axes[0])
    assert "draw" not in vars(line)
    line.set_color("white")
    with pytest.raises(AssertionError, match="low-contrast: a line"):
        assert_clean(figure)
