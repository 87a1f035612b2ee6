from .assertions import assert_clean as assert_clean
from .scripted import ScriptedModel as ScriptedModel
from .scripted import cut_off as cut_off
from .scripted import tool_call as tool_call
