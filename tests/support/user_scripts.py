"""Scripts as a user would have them on disk."""

from pathlib import Path

import figloop

PLOT = "import matplotlib.pyplot as plt\nplt.plot([1, 3, 2])\nplt.xlabel('x'); plt.ylabel('y')\n"
TINY = "plt.title('small', fontsize=4)\n"
IMPORTS = "import matplotlib.pyplot as plt\nimport numpy as np\nimport pandas as pd\n"
CUT = "plt.bar(['a', 'b'], [91, 93]); plt.ylim(90, 94)"


def write(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(content, encoding="utf-8")
    return name


def improve_script(code, request="", **options):
    Path("mine.py").write_text(IMPORTS + code + "\n", encoding="utf-8")
    return figloop.improve("mine.py", request, **options)
