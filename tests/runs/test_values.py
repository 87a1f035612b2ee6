import pandas as pd

import figloop
from tests.support.results import values


def test_names_and_cells_stay_text():
    hostile = '");import os;os.abort()#\n$x^$'
    frame = pd.DataFrame({"team": ["=1+1", "$5 to $10", "NA"], f"score {hostile}": [1, 2, 3]})
    result = figloop.plot(frame, "score by team")
    assert result.approved
    assert {row["x"] for row in values(result)} == {"'=1+1", "$5 to $10", "NA"}
