"""An SVG canvas that a model draws on through tool calls."""
