"""The rule-based planner: it turns a request into a Chart, with no model."""
