"""Graphs of who may speak after whom: a dict from each agent to a list of agents."""

import logging
import os
from collections.abc import Sequence
from typing import Any

from figloop.classic.core.reply_functions import Agent

Graph = dict[Any, list[Any]]
_log = logging.getLogger(__name__)


def has_self_loops(allowed_speaker_transitions: Graph) -> bool:
    return any(agent in followers for agent, followers in allowed_speaker_transitions.items())


def check_graph_validity(allowed_speaker_transitions_dict: Graph, agents: Sequence[Agent]) -> None:
    graph = allowed_speaker_transitions_dict
    if not isinstance(graph, dict) or not all(isinstance(followers, list) for followers in graph.values()):
        raise ValueError("Speaker transitions must be a dict of lists.")
    followers = [agent for listed in graph.values() for agent in listed]
    if not all(agent in agents for agent in graph) or not all(isinstance(agent, Agent) for agent in followers):
        raise ValueError("Speaker transitions must lead from the group's agents to agents, and not from or to names.")
    isolated = [agent for agent in agents if not graph.get(agent) and agent not in followers]
    repeated = [agent for listed in graph.values() for agent in listed if listed.count(agent) > 1]
    oddities = {
        "are isolated, with no transition from or to them": isolated,
        "are in the transitions but not in the group": [agent for agent in followers if agent not in agents],
        "are duplicates in one agent's transitions": repeated,
    }
    for oddity, concerned in oddities.items():
        if concerned:
            _log.warning("These agents %s: %s.", oddity, ", ".join(dict.fromkeys(agent.name for agent in concerned)))


def invert_disallowed_to_allowed(disallowed_speaker_transitions_dict: Graph, agents: Sequence[Agent]) -> Graph:
    barred = disallowed_speaker_transitions_dict
    return {agent: [other for other in agents if other not in barred.get(agent, [])] for agent in agents}


def visualize_speaker_transitions_dict(
    speaker_transitions_dict: Graph, agents: Sequence[Agent], export_path: str | os.PathLike[str] | None = None
) -> None:
    """Shows the agents in a circle with an arrow for each transition, or saves that."""
    import matplotlib.pyplot as plt
    import numpy as np

    angles = np.linspace(0, 2 * np.pi, len(agents), endpoint=False)
    places = {agent: (np.sin(angle), np.cos(angle)) for agent, angle in zip(agents, angles, strict=True)}
    figure, axes = plt.subplots(figsize=(6, 6), layout="constrained")
    axes.set(xlim=(-1.4, 1.4), ylim=(-1.2, 1.2), frame_on=False, xticks=[], yticks=[])
    boxes = {}
    for agent, place in places.items():
        name = agent.name + (" ↺" if agent in speaker_transitions_dict.get(agent, []) else "")
        label = axes.text(
            *place, name, ha="center", parse_math=False, bbox={"boxstyle": "round", "facecolor": "#dbe9f6"}
        )
        boxes[agent] = label.get_bbox_patch()
    for agent in agents:
        for follower in speaker_transitions_dict.get(agent, []):
            if follower in places and follower is not agent:
                arrow = {"arrowstyle": "-|>", "color": "0.3", "patchA": boxes[agent], "patchB": boxes[follower]}
                axes.annotate("", places[follower], places[agent], arrowprops=arrow)
    if export_path is None:
        plt.show()
    else:
        figure.savefig(export_path)
        plt.close(figure)
