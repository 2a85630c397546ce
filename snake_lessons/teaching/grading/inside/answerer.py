"""Makes the calls that the grader asks for, and sends back plain values. It judges nothing.

The grader chooses an answer and its setting, and then sends arguments until it has had enough.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from snake_lessons.checking.catalogue import Catalogue
from snake_lessons.checking.exercise import Call, Case, Remote, ask
from snake_lessons.checking.isolation import isolated, swapped
from snake_lessons.checking.limits import off_the_meter
from snake_lessons.checking.seam import Stopped
from snake_lessons.checking.source import globals_used
from snake_lessons.checking.transport import arguments_as_data, call_as_data, call_from, case_from
from snake_lessons.teaching.grading.inside.marker import digest, is_attempted
from snake_lessons.teaching.grading.inside.program import Program, run_noting_checks
from snake_lessons.teaching.grading.inside.setting import keep_the_kit
from snake_lessons.teaching.grading.messages import Channel, Job

Names = dict[str, Any]


class _Sent(Case):
    """An argument whose name ends in = is passed by that name."""

    def apply(self, function: Callable[..., Any], arguments: dict[str, Any]) -> Any:
        named = {name[:-1]: value for name, value in arguments.items() if name.endswith("=")}
        return function(*list(arguments.values())[: len(arguments) - len(named)], **named)


def answer_calls(catalogue: Catalogue, job: Job, channel: Channel) -> None:
    restore_the_kit = keep_the_kit()
    program, at_checks = run_noting_checks(catalogue, job, channel)
    restore_the_kit()
    settings = {name: _settings(catalogue, name, program, at_checks) for name in job.exercises}
    channel.send(
        settings={name: len(each) for name, each in settings.items()},
        helpers={name: _helpers(catalogue, name, each) for name, each in settings.items()},
        is_cut_short=bool(job.lost) or any(not each.message for each in program.troubles),
    )
    order = channel.receive()
    while name := order.get("answer"):
        lent = {each: Remote(partial(_borrow, channel, each)) for each in order["lent"]}
        names = settings[name][order["setting"]] | lent
        with swapped(program.namespace, names), isolated(program.namespace, names[name]):
            while "arguments" in (order := channel.receive()):
                _reply(channel, names[name], case_from(order["arguments"], kind=_Sent))
    channel.send(**order)  # which shows that nothing is left unread


def _settings(
    catalogue: Catalogue, name: str, program: Program, at_checks: dict[str, Names]
) -> list[Names]:
    """What the names meant at its check, after its own cell, and at the end, where that differs."""
    as_written = program.as_written.get(name, {})
    if not is_attempted(catalogue[name], answer := as_written.get(name)):
        return []
    found: dict[str, Names] = {}
    for names in (at_checks.get(name, {}), as_written, program.namespace | {name: answer}):
        if names.get(name) is answer:
            with swapped(program.namespace, names):
                found.setdefault(digest(globals_used(answer)), names)
    return list(found.values())


def _helpers(catalogue: Catalogue, name: str, settings: list[Names]) -> list[str]:
    used = globals_used(settings[0][name]) if settings else {}
    return [each for each in used if catalogue.is_private(each)]


def _reply(channel: Channel, answer: Callable[..., Any], case: Case) -> None:
    try:
        channel.send(call=call_as_data(ask(answer, case), case))
    except Stopped as stop:
        channel.send(fault=stop.fault.kind, summary=stop.fault.summary)


def _borrow(channel: Channel, name: str, case: Case) -> Call:
    """The teacher's own function runs in a third process."""
    arguments = arguments_as_data(case.arguments)
    with off_the_meter():
        channel.send(borrow=name, arguments=arguments)
        reply = channel.receive()
    if "call" not in reply:
        raise ValueError(name)
    return call_from(reply["call"], case)
