"""A figure's caption: the one that its script gives, or else a draft from its Accounts."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from figloop.accounts.account import Account, Audit
from figloop.captions.headings import axis_labels, figure_title, heading_of, plain
from figloop.checks.evidence import Evidence
from figloop.records import Caption
from figloop.render.panel_names import panel_letter, panel_title
from figloop.render.scene import Scene
from figloop.text import listing, printable

_NAMED = 6


def caption_of(evidence: Evidence) -> Caption:
    if given := evidence.scene.caption_text:
        return Caption(text=given, is_a_draft=False)
    return Caption(text=printable(" ".join(_draft(evidence))) or "[Say what the figure shows.]")


def caption_file(caption: Caption, alt_text: str) -> str:
    name = "Caption (a draft)" if caption.is_a_draft else "Caption"
    return f"{name}: {caption.text}\n\nAlt text (a draft): {alt_text}\n"


def _draft(evidence: Evidence) -> list[str]:
    """Panel by panel. What holds for all of them is said once, at the end."""
    scene, audit = evidence.scene, evidence.audit
    if audit is None or not audit.accounts:
        return _as_sentence(heading_of(evidence))
    from figloop.captions.sentences import sentences_on  # It needs sqlglot, which only a table is worth loading.

    by_letter = defaultdict[str, list[Account]](list)
    for account in audit.accounts:
        by_letter[panel_letter(scene, account.drawn.panel)].append(account)
    title = figure_title(evidence)
    if len(by_letter) < 2 or "" in by_letter:
        subject = "" if audit.chart_words else _heading(audit.accounts, audit, scene)
        return [*_as_sentence(title), *_as_sentence(subject), *sentences_on(audit.accounts, audit, scene)]
    panels = {letter: sentences_on(by_letter[letter], audit, scene, letter) for letter in sorted(by_letter)}
    shared = [sentence for sentence in next(iter(panels.values())) if all(sentence in own for own in panels.values())]
    parts = _as_sentence(title or "[Give the figure a title]")
    for letter, sentences in panels.items():
        parts += [f"({letter})", *_as_sentence(_heading(by_letter[letter], audit, scene, letter))]
        parts += [sentence for sentence in sentences if sentence not in shared]
    return [*parts, *(["In all panels:", *shared] if shared else [])]


def _heading(accounts: Sequence[Account], audit: Audit, scene: Scene, letter: str = "") -> str:
    """A script's own title may be a group, a finding or a P value, so it only follows what the axes say."""
    panels = dict.fromkeys(account.drawn.panel for account in accounts)
    panel_titles = dict.fromkeys(filter(None, (plain(panel_title(scene, panel)) for panel in panels)))
    titles = listing(panel_titles, _NAMED)
    if audit.chart_words:
        own = audit.chart_words.get(letter.lower())
        return own.title if own else titles
    subject = _subject(scene, accounts, named_later=panel_titles)
    return f"{subject}: {titles}" if subject and titles else subject or titles


def _subject(scene: Scene, accounts: Sequence[Account], named_later: Collection[str]) -> str:
    """In the words of its axes and its legend, which its author chose for readers."""
    labels = [axis_labels(scene, account.drawn) for account in accounts]
    keys, values = (listing(dict.fromkeys(filter(None, side))) for side in zip(*labels, strict=True))
    if all(account.is_a_histogram for account in accounts):
        subject = keys and f"Distribution of {_in_a_sentence(keys)}"
    else:
        link = "by" if any(account.drawn.labels for account in accounts) else "against"
        subject = f"{values} {link} {_in_a_sentence(keys)}" if values and keys else values or keys
    names = (plain(name) for account in accounts if account.drawn.name for name in account.fixed.values())
    groups = dict.fromkeys(name for name in names if name not in named_later)
    return f"{subject}, for {listing(groups, _NAMED)}" if subject and len(groups) > 1 else subject


def _in_a_sentence(label: str) -> str:
    first_word = label.split()[0]
    return label[0].lower() + label[1:] if first_word.istitle() and len(first_word) > 2 else label


def _as_sentence(words: str) -> list[str]:
    return [f"{words.rstrip('.')}."] if words else []
