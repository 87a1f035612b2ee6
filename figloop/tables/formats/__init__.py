"""The readers of all that is no plain CSV file. Called as `formats.read_workbook`, each loads when it is first needed.

`__init__.pyi` lists them. What tells one format from another stays outside, since it runs for every file.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
