import contextlib
import json
import tempfile

from tests.classic.scenarios import RECORDED, SCENARIOS, played

lines = []
for name in SCENARIOS:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        lines.append(f"{json.dumps(name)}: {json.dumps(played(name, 'autogen'))}")
RECORDED.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
