"""Which settings are sent, and which are given up when a service refuses them."""

import pytest
from autogen_core.models import UserMessage

import figloop
from figloop.configs.model_list import find_entries
from figloop.errors import ConfigError, ModelError
from figloop.models.client import ModelClient
from figloop.notes import notes_to
from tests.support import services
from tests.support.asking import ask
from tests.support.server import error


@pytest.fixture
def notes():
    with notes_to((told := []).append):
        yield told


async def test_a_vendors_own_number_is_sent_and_is_part_of_the_caches_key(server, notes):
    server.replies["m"] = ["three", "four"]
    replies = [await ask(server.entry("m", top_k=top_k, safe_prompt=True, cache_seed=1)) for top_k in (3, 4, 3)]
    assert [reply.content for reply in replies] == ["three", "four", "three"]
    assert server.requests[0].body.items() >= {"top_k": 3, "safe_prompt": True}.items()
    assert 'm is sent "top_k" and "safe_prompt"' in notes[0]


async def test_it_survives_a_dump(server):
    server.replies["m"] = ["hi"]
    dumped = ModelClient.of_entries(find_entries([server.entry("m", top_k=3)])).dump_component()
    client = ModelClient.load_component(dumped)
    await client.create([UserMessage(content="x", source="user")])
    await client.close()
    assert server.requests[0].body["top_k"] == 3


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"temprature": 0}, 'Did you mean "temperature"'),
        ({"api_base": "hush"}, '"api_base" is not known.*"extra_body".*base_url'),
        ({"headers": {"X-Key": "hush"}}, '"headers" is not known'),
        ({"top_k": float("nan")}, '"top_k" is not known'),
        ({"top_k": 3, "api_type": "local"}, '"top_k" is not known'),
    ],
)
def test_a_slip_or_what_may_be_a_key_or_an_address_is_refused(fields, words):
    with pytest.raises(ConfigError, match=words) as caught:
        find_entries([{"model": "m"} | fields])
    assert "hush" not in str(caught.value)


@pytest.mark.parametrize(
    ("setting", "value", "refusal"),
    [
        ("top_k", 3, "property 'top_k' is unsupported"),
        ("top_k", 3, "Unrecognized request argument supplied: top_k"),
        ("seed", 1, 'Invalid JSON payload received. Unknown name "seed": Cannot find field.'),
        ("reasoning_effort", "low", "Unsupported parameter: 'reasoning.effort' is not supported with this model."),
    ],
)
async def test_a_setting_that_a_refusal_names_is_left_out_from_then_on(server, notes, setting, value, refusal):
    server.replies["m"] = [error(400, refusal), "hi", "hi"]
    client = ModelClient.of_entries(find_entries([server.entry("m", temperature=0, **{setting: value})]))
    for _ in range(2):
        await client.create([UserMessage(content="x", source="user")])
    await client.close()
    assert [(setting in request.body, request.body["temperature"]) for request in server.requests] == [
        (True, 0),
        (False, 0),
        (False, 0),
    ]
    assert notes[-1] == f"m refuses this {setting}, so it is left out."


async def test_a_setting_stays_if_leaving_it_out_does_not_help(server, notes):
    server.replies["m"] = [error(400, "Bad input: 'plot the temperature'")] * 2 + ["hi"]
    client = ModelClient.of_entries(find_entries([server.entry("m", temperature=0)]))
    with pytest.raises(ModelError, match="Bad input"):
        await client.create([UserMessage(content="x", source="user")])
    await client.create([UserMessage(content="x", source="user")])
    await client.close()
    assert (server.requests[-1].body["temperature"], notes) == (0, [])


async def test_a_rejected_call_says_nothing_of_the_settings(server):
    server.replies["m"] = [services.rejected_call("missing properties: 'temperature'"), "hi"]
    await ask(server.entry("m", temperature=0))
    assert server.requests[-1].body["temperature"] == 0


@pytest.mark.parametrize(
    ("settings", "name"),
    [
        ({"max_tokens": 10**6}, "max_tokens"),
        ({"response_format": {"type": "json_object"}}, "response_format"),
        ({"extra_body": {"provider": {"data_collection": "deny"}}}, "provider"),
    ],
)
async def test_a_limit_a_format_or_a_policy_is_never_given_up(server, settings, name):
    server.replies["m"] = [error(400, f"This {name} is not supported.")]
    with pytest.raises(ModelError, match=name):
        await ask(server.entry("m", **settings))


async def test_mistral_gets_the_limit_under_its_older_name():
    with services.Mistral() as server:
        server.replies["m"] = ["hi"]
        await ask(server.entry("m", max_completion_tokens=9))
    assert server.requests[0].body["max_tokens"] == 9


@pytest.mark.parametrize("where", [{"api_type": "anthropic"}, {"base_url": "https://api.anthropic.com/v1/"}])
def test_what_anthropic_ignores_is_noted(where):
    (entry,) = find_entries([{"model": "m", "seed": 0, "reasoning_effort": "high", "max_tokens": 9} | where])
    assert list(entry.remarks) == ['The OpenAI-compatible endpoint of m ignores "reasoning_effort" and "seed".']


def test_another_vendors_keys_are_masked_in_a_dumped_agent():
    secret = "wJalrXUtnFEMI7K7MDENG"
    entries = [
        {"model": "claude", "api_type": "bedrock", "aws_secret_key": secret},
        {"model": "proxied", "extra_body": {"aws_secret_access_key": secret, "eos_token": "<|endoftext|>"}},
    ]
    dumped = figloop.FigureCreator(config=entries).dump_component().model_dump_json()
    assert secret not in dumped
    assert "<|endoftext|>" in dumped
