import pytest

# So that a failed assertion in a shared function shows its values.
pytest.register_assert_rewrite("tests.support")
