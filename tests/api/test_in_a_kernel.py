import nbformat
import pytest
from nbclient import NotebookClient

pytestmark = pytest.mark.slow

CELLS = [
    """
import figloop, matplotlib.pyplot as plt, pandas as pd
frame = pd.DataFrame({"team": ["Red", "Red", "<b>Blue"], "score": [3, 5, 6]})
first = figloop.plot(frame, "total score by team")
first""",
    """
second = figloop.improve(first, "use the mean")
print(pd.read_csv(second.folder / "values.csv").set_index("x").y.to_dict())""",
    'figloop.plot(frame, "total score by team with a dragon")',
    """
fig, ax = plt.subplots()
ax.bar(["A", "B"], [91, 93])
ax.set_ylim(90, 95)
plt.close()
figloop.check(fig)""",
    """
try:
    figloop.improve(fig)
except figloop.FigloopError as error:
    print(error)""",
]


def test_results_and_findings_show_in_a_real_kernel():
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(each) for each in CELLS])
    NotebookClient(notebook, timeout=300).execute()
    first, revised, partial, findings, live = (cell.outputs[-1] for cell in notebook.cells)
    assert "<img" in first.data["text/html"] and "Approved." in first.data["text/html"]
    assert "sum of score by team" in first.data["text/html"] and "<b>" not in first.data["text/html"]
    assert "'Red': 4" in revised.text and "'<b>Blue': 6" in revised.text
    assert "Not approved" in partial.data["text/html"] and "dragon" in partial.data["text/html"]
    assert all(each in findings.data["text/html"] for each in ("<img", "<table", "truncated-bars"))
    assert "figloop.check" in live.text
