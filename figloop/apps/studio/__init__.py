"""The studio: one local web page to watch and steer the loop."""
