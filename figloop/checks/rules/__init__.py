"""The rules, one to a file, in the order in which their faults are mended: values first, layout last."""

from importlib import import_module

from figloop.checks.rule import Rule

_FILES = (
    "data_not_used",
    "claim_failed",
    "misplaced_values",
    "mislabelled_series",
    "wrong_statistic",
    "wrong_scale",
    "wrong_subset",
    "double_counted",
    "wrong_count",
    "wrong_printed_value",
    "wrong_top_n",
    "exchanged_axes",
    "overdrawn_bars",
    "fraction_as_percent",
    "empty_plot",
    "numbers_as_text",
    "truncated_bars",
    "missing_legend",
    "missing_glyph",
    "indistinct_colors",
    "low_contrast",
    "tiny_text",
    "legend_covers_data",
    "text_overlap",
    "text_clipped",
    "shape_off_canvas",
    "shape_invisible",
    "shape_hidden",
    "text_spills",
    "external_reference",
    "invented_unit",
    "missing_label",
    "overplotting",
    "colorblind",
)
RULES: dict[str, Rule] = {rule.name: rule for rule in (import_module(f"{__name__}.{file}").RULE for file in _FILES)}
