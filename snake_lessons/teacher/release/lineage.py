"""Which statements of a notebook each value was made from."""

import ast
from collections.abc import Collection, Iterable

from snake_lessons.engine.cells import Definition
from snake_lessons.teacher.release.steps import Step, names_read_by


class Lineage:
    """Which steps each value was made from. The trail ends at `answers`, which students write."""

    def __init__(self, steps: list[Step], answers: Collection[str]) -> None:
        self.answers = {step for step in steps if getattr(step.statement, "name", "") in answers}
        self._reads = {step: names_read_by(step.statement) for step in steps}
        self.behind: dict[Step, set[Step]] = {}
        self._makers_at: dict[Step | None, dict[str, list[Step]]] = {}  # None is the end
        makers: dict[str, list[Step]] = {}
        for step in steps:
            self._makers_at[step] = makers
            self.behind[step] = self.of(self._reads[step], step)
            changed = {name: [*makers.get(name, []), step] for name in step.changes}
            makers = makers | changed | {name: [step] for name in step.sets}
        self._makers_at[None] = makers

    def makers_of(self, names: Iterable[str], at: Step | None) -> set[Step]:
        """The step that last set each name before that one, and any that changed its value."""
        return {step for name in names for step in self._makers_at[at].get(name, [])}

    def of(self, names: Iterable[str], at: Step | None, but: Collection[Step] = ()) -> set[Step]:
        """The steps that these names were made from, at any remove, but not by way of `but`."""
        found, waiting = set[Step](), self.makers_of(names, at).difference(but)
        while waiting:
            found.add(step := waiting.pop())
            if step not in self.answers:
                used = self.makers_of(self._reads[step], step) | self._called_for(step, at)
                waiting |= used.difference(found, but)
        return found

    def needed_by_the_answers(self) -> set[Step]:
        """The steps that each answer needs when first tried. One that only fills a log is not."""
        read = {name for step in self.answers for name in self._reads[step]}
        uses = {s for s in self.behind if self.behind[s] & self.answers and not s.sets & read}
        uses = {step for step in uses if step.changes}
        needed, names, untried = set[Step](), set[str](), set[str]()
        for step in self.behind:
            if step in self.answers:
                names, untried = names | self._reads[step], untried | step.sets
            if tried := untried & {step.checks, *(task.name for task in step.tasks)}:
                needed, untried = needed | self.of(names, step, but=uses), untried - tried
        return needed | self.of(names if untried else (), None, but=uses)

    def _called_for(self, step: Step, at: Step | None) -> set[Step]:
        """The steps that a function's names stand for when it is called, and not when defined."""
        is_late = any(
            isinstance(each, Definition | ast.Lambda) for each in ast.walk(step.statement)
        )
        return self.makers_of(self._reads[step], at) if is_late else set()
