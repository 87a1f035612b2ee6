"""The agents that review a rendering."""
