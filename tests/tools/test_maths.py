from tests.support.tools import tool_results


def test_the_maths_tools(models):
    expected = {
        ("add", '{"a": "480", "b": 1}'): "481",
        ("mine", '{"a": 10, "b": 3}'): "4",
        ("compare", '{"a": 316, "b": 385}'): "-1",
        ("divide", '{"a": 1, "b": 4}'): "0.25",
        ("cbrt", '{"a": -27}'): "-3",
        ("fibonacci_numbers", '{"n": 5}'): "[0,1,1,2,3]",
        ("fibonacci_numbers", '{"n": 0}'): "[]",
        ("strings_to_chars_to_int", '{"string": 480}'): "[52,56,48]",
        ("int_list_to_exponential_sum", '{"int_list": "[73, 78, 68, 73, 65]"}'): "7.599822246093079e33",
        ("evaluate", '{"expression": "2^3 + sqrt(16) == 12"}'): "true",
    }
    assert [each.replace("e+", "e") for each in tool_results(models, *expected)] == list(expected.values())


def test_what_is_not_arithmetic_or_too_large_is_refused(models):
    expressions = [
        "9**9**9",
        "factorial(10**9)",
        "__import__('os')",
        "(1).real",
        "'a' * 9",
        "1 / 0",
        "(" * 999 + "1" + ")" * 999,
    ]
    refused = [("evaluate", {"expression": each}) for each in expressions]
    refused += [
        ("factorial", {"a": 10**9}),
        ("add", {"a": "many", "b": 1}),
        ("create_thumbnail", {"image_path": "../a.png"}),
    ]
    assert all(result.startswith("Error: ") for result in tool_results(models, *refused))
