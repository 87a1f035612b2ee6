"""Three describers discuss a picture, and their descriptions are merged."""

from pathlib import Path

import figloop

result = figloop.describe(
    Path(__file__).parents[1] / "docs" / "images" / "demo.png",
    personas=["poetic", "factual", "sceptic=You point out what the picture does not show."],
    summary=True,
)
for turn in result.turns:
    print(f"{turn.speaker}: {turn.text}\n")
print(result.summary)
