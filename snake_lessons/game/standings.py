"""Finished games, and what they add up to."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean

from snake_lessons.game.race import Run


@dataclass(frozen=True)
class Entrant:
    """`trouble` says why a game had to be stopped, if one had."""

    name: str
    runs: Sequence[Run]
    trouble: str = ""

    @property
    def wins(self) -> int:
        return sum(run.ending == "won" for run in self.runs)

    @property
    def mean_foods(self) -> float:
        return mean(run.foods for run in self.runs)

    @property
    def mean_moves(self) -> float | None:
        """In the games that it won."""
        moves = [len(run.moves) for run in self.runs if run.ending == "won"]
        return mean(moves) if moves else None

    @property
    def losses(self) -> str:
        endings = [run.ending for run in self.runs if run.ending != "won"]
        return ", ".join(f"{endings.count(each)} {each}" for each in sorted(set(endings)))

    @property
    def merit(self) -> tuple[int, float, float]:
        """Lower is better: most wins, then fewest moves in them, then most food."""
        return -self.wins, self.mean_moves or 0, -self.mean_foods

    @property
    def row(self) -> list[str]:
        moves = "" if self.mean_moves is None else f"{self.mean_moves:.0f}"
        wins = f"{self.wins} of {len(self.runs)}"
        return [self.name, wins, moves, f"{self.mean_foods:.1f}", self.losses]


COLUMNS = ["Pilot", "Wins", "Mean moves to win", "Mean foods", "Other games"]
