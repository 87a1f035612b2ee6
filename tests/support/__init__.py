"""What more than one test module needs. Fixtures are in tests/conftest.py."""
