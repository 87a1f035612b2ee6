import json
from pathlib import Path

import pytest

from figloop import FigloopError, config_list_from_json
from figloop.configs.model_list import entries_for, find_entries
from tests.support.paths import ROOT

ENTRIES = [{"model": "a", "tags": ["coder"]}, {"model": "b"}, {"model": "c", "tags": ["critic", "cheap"]}]


def names(entries):
    return "".join(entry["model"] if isinstance(entry, dict) else entry.model for entry in entries)


def test_the_example_list_is_valid():
    assert [bool(entry.base_url) for entry in find_entries(ROOT / "OAI_CONFIG_LIST.example")] == [False, True]


def test_the_order_is_argument_variable_file(monkeypatch):
    assert find_entries(None) == []
    for name in ("OAI_CONFIG_LIST", "pointed", "given"):
        Path(name).write_text(json.dumps([{"model": name}]))
    assert names(find_entries(None)) == "OAI_CONFIG_LIST"
    monkeypatch.setenv("OAI_CONFIG_LIST", "pointed")
    assert names(find_entries(None)) == "pointed"
    monkeypatch.setenv("OAI_CONFIG_LIST", '[{"model": "inline"}]')
    assert names(find_entries(None)) == "inline"
    assert names(find_entries("given")) == "given"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_filter_dict(encoding):
    Path("OAI_CONFIG_LIST").write_text(json.dumps(ENTRIES), encoding=encoding)
    assert config_list_from_json("OAI_CONFIG_LIST") == ENTRIES
    assert names(config_list_from_json(filter_dict={"model": {"a", "b"}})) == "ab"
    assert names(config_list_from_json(filter_dict={"tags": ["cheap"], "model": "c"})) == "c"


def test_tags_pick_the_role_and_an_untagged_entry_serves_any():
    entries = find_entries({"config_list": ENTRIES, "temperature": 0})
    assert [names(entries_for(role, entries)) for role in ("coder", "critic")] == ["ab", "cb"]
    assert {entry.temperature for entry in entries} == {0}


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('[{"model": "a"}, {"api_key": "hush-hush"}]', 'models.json, entry 2: the field "model" is missing'),
        ('[{"model": "a", "apikey": "hush-hush"}]', 'entry 1: the field "apikey" is not known. Did you mean "api_key"'),
        ('[{"model": "a", "base_url": "localhost:1"}]', 'entry 1: the field "base_url" is wrong'),
        ('[{"model": "a", "api_key": "hush-hush…"}]', 'the field "api_key" is wrong'),
        ('[{"model": "a", "temperature": "hot"}]', 'the field "temperature" is wrong'),
        ('[{"model": "a", "api_type": "azure"}]', 'the field "base_url" is missing'),
        ('[\n{"model": "a", "api_key": "hush-hush",}]', "models.json is not valid JSON at line 2"),
        ('["hush-hush"]', "entry 1: it should be an object"),
        ("[]", "lists no model"),
        ("[" * 50_000, "nested too deeply"),
    ],
    ids=range(10),
)
def test_a_broken_list_names_the_file_entry_and_field_but_no_key(content, words):
    Path("models.json").write_text(content)
    with pytest.raises(FigloopError) as caught:
        find_entries("models.json")
    assert words in str(caught.value)
    assert "hush" not in str(caught.value)
