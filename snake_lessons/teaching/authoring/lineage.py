"""Which statements of a notebook each value was made from."""

import ast
from collections.abc import Collection, Iterable

from snake_lessons.checking.cells import Definition
from snake_lessons.teaching.authoring.steps import Step, names_read_by


class Lineage:
    """`answers` name what students write. The trail ends there, since theirs will be their own."""

    def __init__(self, steps: list[Step], answers: Collection[str]) -> None:
        self.answers = {step for step in steps if getattr(step.statement, "name", "") in answers}
        self.behind: dict[Step, set[Step]] = {}
        self._makers_at: dict[Step | None, dict[str, list[Step]]] = {}  # None is the end
        makers: dict[str, list[Step]] = {}
        for step in steps:
            self._makers_at[step] = makers
            self.behind[step] = self.of(names_read_by(step.statement), step)
            changed = {name: [*makers.get(name, []), step] for name in step.changes}
            makers = makers | changed | {name: [step] for name in step.sets}
        self._makers_at[None] = makers

    def makers_of(self, names: Iterable[str], at: Step | None) -> set[Step]:
        """The step that last set each name before that one, and any that changed its value."""
        return {step for name in names for step in self._makers_at[at].get(name, [])}

    def of(self, names: Iterable[str], at: Step | None) -> set[Step]:
        """Their makers, and all that those were made from."""
        found, waiting = set[Step](), self.makers_of(names, at)
        while waiting:
            found.add(step := waiting.pop())
            if step not in self.answers:
                waiting |= (self.behind[step] | self._called_for(step, at)) - found
        return found

    def _called_for(self, step: Step, at: Step | None) -> set[Step]:
        """A function looks its names up when it is called, and not where it is defined."""
        is_late = any(
            isinstance(each, Definition | ast.Lambda) for each in ast.walk(step.statement)
        )
        return self.makers_of(names_read_by(step.statement), at) if is_late else set()
