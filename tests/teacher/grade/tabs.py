"""Stands in for a page at the marking desk. tests/browser/test_desk.py has the real one."""

import base64
import json
from itertools import count

from snake_lessons.course import SNAKE
from snake_lessons.teacher.mark import Desk

_pages = count(1)


def stripes(content, text):
    """Lesson 6, with this written answer."""
    notebook = json.loads(content)
    title = "**Why the stripes break:**"
    cell = next(each for each in notebook["cells"] if title in "".join(each["source"]))
    cell["source"] = f"{title}\n\n{text}"
    return notebook


class Tab:
    """With a marker, it is an assistant's, and sends nothing."""

    def __init__(self, desk, marker=None):
        self.desk = desk if isinstance(desk, Desk) else Desk(desk, SNAKE)
        self.marker, self.page, self.cards, self.revision = marker, next(_pages), {}, 0
        self.actions = []
        self.look()

    def look(self, actions=()):
        reply = json.loads(json.dumps(self.desk.sync(self.revision, actions)))
        self.revision, self.facts = reply["revision"], reply["facts"]
        self.cards = {key: card for key, card in (self.cards | reply["cards"]).items() if card}
        return self

    def card(self, who, exercise):
        rows = (card for card in self.cards.values() if "row" in card)
        return next(c for c in rows if who in c["row"][0] and c["row"][1] == exercise)

    def questions(self):
        return [card for card in self.cards.values() if card["kind"] == "question"]

    def question(self, name):
        return next(card for card in self.questions() if card["name"] == name)

    def needs(self):
        cards = (card for card in self.cards.values() if card.get("needs"))
        return sorted((card["row"][0], *card["needs"]) for card in cards)

    def act(self, **action):
        step = f"desk {self.page} {len(self.actions)}"
        self.actions.append({"key": f"{step} 1", **action})
        if self.marker is None:
            self.look(self.actions[-1:])
        return step

    def enter(self, who, exercise, column, value, ticks=""):
        card = self.card(who, exercise)
        version = card["hand_in" if column == "days_late" else "version"]
        change = {"column": column, "value": value, "ticks": ticks, "version": version}
        return self.act(changes=[change | {key: card[key] for key in ("row", "seen", "most")}])

    def tick(self, who, exercise, *ids):
        checked = self.card(who, exercise)["checked"] or 0
        return self.enter(who, exercise, "points", "0", " ".join([str(checked), *ids]))

    def item(self, exercise, own_id, **cells):
        blank = {"row": [f"item {own_id}", exercise, "rubric"], "ticks": "", "version": ""}
        blank |= {"seen": 0, "most": 1}
        return self.act(changes=[blank | {"column": f"@{c}", "value": cells[c]} for c in cells])

    def undo(self, *what):
        return self.act(undoes=list(what))

    def saved(self, **changes):
        facts = {key: self.facts[key] for key in ("record", "lessons")}
        whole = {"format": 1, **facts, "marker": self.marker, "actions": self.actions}
        return json.dumps(whole | changes, ensure_ascii=False).encode()

    def drop(self, content, name="marks.json"):
        reply = self.desk.merge(name, base64.b64encode(content).decode())
        self.look()
        return reply["numbers"]

    def history(self, who, exercise):
        found = self.desk.history(self.card(who, "total")["id"])
        return found[self.card(who, exercise)["id"]]
