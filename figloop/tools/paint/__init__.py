"""A paint page in a real browser, for showing an answer."""
