"""The PettingZoo and Gymnasium environments, which wrap a `LearningTable`."""

from typing import Any, Self

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.utils import seeding
from numpy.typing import NDArray
from pettingzoo import AECEnv

from arena.learn.table import LearningTable
from arena.spades.positions import whole

# Scores and bags have no limit, but Gymnasium warns of an infinite bound.
_BOUND = 1e10
_RENDER_MODES = ["ansi", "human"]


def _observation_space(table: LearningTable) -> spaces.Space[Any]:
    return spaces.Box(-_BOUND, _BOUND, (table.encoding.size,), np.float32)


def _checked(seed: Any) -> int | None:
    return None if seed is None else whole("seed", seed, 0, 2**128)


class TableEnv(AECEnv):  # type: ignore[misc]
    """A PettingZoo environment for several learners.

    An agent that is not to move sees what it saw at its last turn, and has no legal action.
    """

    def __init__(self, table: LearningTable, render_mode: str | None) -> None:
        super().__init__()
        self.metadata = {
            "name": "spades_v0",
            "render_modes": _RENDER_MODES,
            "is_parallelizable": False,
        }
        self.render_mode = render_mode
        self._table = table
        self._agents = {seat: f"player_{seat}" for seat in table.learners}
        self._generator: np.random.Generator | None = None
        self.agent_selection = self._agents[table.learners[0]]
        self._no_action = table.encoding.mask([])
        self.possible_agents = list(self._agents.values())
        self.action_spaces, self.observation_spaces = {}, {}
        for agent in self.possible_agents:
            self.action_spaces[agent] = spaces.Discrete(len(table.encoding.actions))
            masks = spaces.Box(0, 1, self._no_action.shape, np.int8)
            parts = {"observation": _observation_space(table), "action_mask": masks}
            self.observation_spaces[agent] = spaces.Dict(dict(parts))

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        if seed is not None or self._generator is None:
            self._generator, _ = seeding.np_random(_checked(seed))
        self._table.reset(self._generator)
        self.agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._seen = dict.fromkeys(self.agents, np.zeros(self._table.encoding.size, np.float32))
        self._was_rewarded = False
        self._select()

    def _select(self) -> None:
        self.agent_selection = agent = self._agents[self._table.game.state.seat]
        self._seen[agent], self._mask = self._table.observe()

    def observe(self, agent: str) -> dict[str, Any]:
        is_to_move = not self._table.game.ending and agent == self.agent_selection
        mask = self._mask if is_to_move else self._no_action
        return {"observation": self._seen[agent].copy(), "action_mask": mask.copy()}

    def step(self, action: Any) -> None:
        table = self._table
        if table.game.ending and self.agents:
            return self._was_dead_step(action)  # type: ignore[no-any-return]
        table.step(table.move_for(action))
        self._cumulative_rewards[self.agent_selection] = 0.0
        if table.rewards or self._was_rewarded:
            for seat, agent in self._agents.items():
                team = table.game.state.team_of(seat)
                self.rewards[agent] = table.rewards[team] if table.rewards else 0.0
            self._accumulate_rewards()
            self._was_rewarded = bool(table.rewards)
        if table.game.ending:
            self.terminations = dict.fromkeys(self.agents, True)
            self._seen = {
                agent: table.last_observation(seat) for seat, agent in self._agents.items()
            }
        else:
            self._select()
        if self.render_mode == "human":
            self.render()

    def request(self) -> dict[str, Any]:
        """Return the position, as the agent to move would be sent it."""
        return self._table.game.state.request()

    def render(self) -> str | None:
        return self._table.render(self.render_mode)

    def close(self) -> None:
        self._table.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class SoloEnv(gymnasium.Env[NDArray[np.float32], np.int64]):
    """A Gymnasium environment for one learner.

    Gymnasium's own tools take no notice of a mask. So an illegal action is no error here: it
    forfeits the game, as a bot's would, and `info["illegal"]` says why.
    """

    def __init__(self, table: LearningTable, render_mode: str | None) -> None:
        self.metadata = {"render_modes": _RENDER_MODES, "render_fps": 1}
        self.render_mode = render_mode
        self.action_space = spaces.Discrete(len(table.encoding.actions))
        self.observation_space = _observation_space(table)
        self._table = table
        self._mask = table.encoding.mask([])

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.float32], dict[str, Any]]:
        super().reset(seed=_checked(seed))
        self._table.reset(self.np_random)
        self._seen, self._mask = self._table.observe()
        return self._seen.copy(), {"action_mask": self._mask.copy()}

    def step(self, action: Any) -> tuple[NDArray[np.float32], float, bool, bool, dict[str, Any]]:
        table, info = self._table, dict[str, Any]()
        move = table.move_for(action)
        if move in table.game.state.moves:
            table.step(move)
        else:
            info["illegal"] = str(table.game.state.refusal(move))
            table.forfeit()
        if table.game.ending:
            self._mask = table.encoding.mask([])
            if table.game.state.is_over:  # a forfeit changes nothing that it sees
                self._seen = table.last_observation(table.learners[0])
        else:
            self._seen, self._mask = table.observe()
        if self.render_mode == "human":
            self.render()
        team = table.game.state.team_of(table.learners[0])
        reward = table.rewards[team] if table.rewards else 0.0
        info["action_mask"] = self._mask.copy()
        return self._seen.copy(), reward, bool(table.game.ending), False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Return a flag for each legal action. sb3-contrib looks for a method of this name."""
        return self._mask.astype(bool)

    def request(self) -> dict[str, Any]:
        """Return the position, as the learner would be sent it."""
        return self._table.game.state.request()

    def render(self) -> Any:
        return self._table.render(self.render_mode)

    def close(self) -> None:
        self._table.close()
