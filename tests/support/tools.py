"""Tool calls as each text protocol spells them, and a way to try tools."""

import json
import time

import figloop
from tests.support.server import calls

DONE = 'COMPLETED: {"completed": true}'


def action(name, /, **arguments):
    return f"Thought: next.\nAction: {json.dumps({'name': name, 'arguments': arguments})}"


def line(name, label="FUNCTION_CALL", /, **arguments):
    return f"{label}: {json.dumps({'name': name, 'args': arguments})}"


def calculated_answer(output):
    return f"CALCULATED_ANSWER: {json.dumps({'output': output})}"


def tool_results(models, *named_arguments, **options):
    models([calls(*named_arguments), "Done."])
    return [step.result for step in figloop.ask("Work it out.", **options).steps]


def nap():
    time.sleep(600)
