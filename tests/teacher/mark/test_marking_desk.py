"""What the marking desk puts in the record, and what comes out of that."""

import json
import re
import shutil

import pytest

from snake_lessons.course import SNAKE
from snake_lessons.locale import speaking
from snake_lessons.notebook.storage import UserError
from snake_lessons.teacher.mark.contents import briefs_of
from snake_lessons.teacher.release.own_course import open_course
from tests.teacher.grade.desk import ANN, BO, PAIR, gradebook
from tests.teacher.grade.handins import run, write
from tests.teacher.grade.stored import FIVE, FOUR, STRIPES, THREE, UNCHECKED
from tests.teacher.grade.tabs import Tab, stripes
from tests.wording import says

WHY, UP = "why_stripes_break", "next_position"
WRITTEN = {
    "leeann_41_901_a.ipynb": stripes(STRIPES, "Both ends are red."),
    "parkbo_42_902_a.ipynb": stripes(STRIPES, "It is odd."),
}


@pytest.fixture
def tab(desk):
    """Each has 5 points from the checks, and a written answer that is worth 2."""
    desk.grade(WRITTEN, gradebook(ANN, BO), *desk.settings(f"[points]\n{WHY} = 2"))
    tab = Tab(desk.out)
    tab.item(WHY, "a", text="Ends", worth="1.5")
    tab.item(WHY, "b", text="Vague", worth="-0.5")
    return tab


def totals(tab):
    return [tab.look().card(who, "total")["points"] for who in ("lee", "park")]


def test_it_opens_on_what_needs_a_person(desk):
    files = {"leeann_LATE_41_901_a.ipynb": FIVE, "parkbo_42_902_a.ipynb": UNCHECKED}
    files |= {"cy_43_903_a.ipynb": FOUR, "di_44_904_a.ipynb": FOUR, "ed_45_905_a.ipynb": FOUR}
    desk.grade(files, None, *desk.settings("[late]\npercent_a_day = 10"))
    desk.type_in("di", UP, points="1")
    copies = [desk.copy(f"{n}.csv", ("cy", "crawl", {"points": n})) for n in "02"]
    desk.grade(
        files | {"di_44_906_a.ipynb": FIVE}, None, *(w for c in copies for w in ("--merge", c))
    )
    tab = Tab(desk.out)
    assert tab.needs() == [
        ("cy (43)", "conflict"),
        ("di (44)", "changed"),
        ("leeann (41)", "late"),
        ("parkbo (42)", "unchecked"),
    ]
    earlier = tab.desk.contents([own_id := tab.card("di", UP)["id"]])[own_id]["earlier"]
    assert earlier.count("y + 1") == 2
    tab.enter("cy", "crawl", "points", "0")
    tab.enter("di", UP, "points", "1")
    tab.enter("lee", UP, "days_late", "2")
    tab.enter("park", "renumber", "points", "0.5")
    assert (tab.needs(), tab.facts["is_written"]) == ([], False)
    assert says(tab.desk.write()["lines"][0], "nothing_to_do")
    assert desk.points() == ["3", "5", "4", "4", "4.5"]
    assert tab.look().facts["is_written"]
    desk.grade(files | {"di_44_906_a.ipynb": FIVE, "leeann_LATE_41_907_a.ipynb": THREE})
    assert tab.look().card("lee", UP)["for_other_work"] == ["days_late"]


def test_an_items_points_follow_everyone_who_has_it(desk, tab):
    tab.tick("lee", WHY, "a")
    tab.tick("park", WHY, "a", "b")
    assert totals(tab) == [6.5, 6]
    change = tab.item(WHY, "a", worth="2")
    assert totals(tab) == [7, 6.5]
    assert not says(desk.grade(WRITTEN), "entries_put_back")
    assert (desk.marks(), desk.row("park", WHY)["points"]) == (["5", "4.64"], "1.5")
    assert re.findall(r"<b>([^<]*)</b> \xa0(.*?)</li>", desk.feedback("park")) == [
        ("+2", "Ends"),
        ("\u22120.5", "Vague"),
    ]
    tab.undo(change)
    tab.tick("lee", WHY, "b")
    assert totals(tab) == [5, 6]  # nothing goes below 0
    tab.item(WHY, "", down="yes")  # which must not move a mark that somebody saw as it is
    assert totals(tab)[0] == 5
    desk.grade(WRITTEN, None, *desk.settings(f"[points]\n{WHY} = 5"))
    assert tab.look().needs() == [("leeann (41)", "changed"), ("parkbo (42)", "changed")]


def test_points_in_the_sheet_replace_the_ticks_that_it_showed_and_no_others(desk, tab):
    tab.tick("lee", WHY, "a")
    tab.desk.write()
    tab.look().tick("park", WHY, "a")
    for who in ("lee", "park"):
        desk.type_in(who, WHY, points="1")
    tab.desk.write()
    assert (totals(tab), tab.needs()) == ([6, None], [("parkbo (42)", "conflict")])
    assert "Ends" not in desk.feedback("lee") + desk.feedback("park")


def test_ticks_outlast_a_resubmission_that_is_confirmed_in_the_sheet(desk, tab):
    tab.tick("lee", WHY, "a")
    desk.grade(files := WRITTEN | {"leeann_41_903_a.ipynb": stripes(STRIPES, "Both are red.")})
    desk.type_in("lee", WHY, flag="")
    assert not says(desk.grade(files), "changed_answers")
    tab.item(WHY, "a", worth="1")
    assert totals(tab)[0] == 6


def test_a_sheet_that_was_typed_in_is_taken_when_the_desk_opens(desk, tab):
    desk.type_in("lee", WHY, points="2")
    assert Tab(desk.out).needs() == [("parkbo (42)", "written")]
    desk.type_in("lee", WHY, points="1")
    desk.grade(WRITTEN)
    assert desk.points()[0] == "6"
    assert tab.look().facts["is_written"]
    desk.type_in("lee", WHY, points="0")
    assert not tab.look().facts["is_written"]


def test_two_tabs_lose_nothing(tab):
    other = Tab(tab.desk)
    tab.enter("lee", WHY, "comment", "Good.")
    tab.tick("lee", WHY, "a")
    other.enter("lee", WHY, "points", "2")
    assert ("leeann (41)", "conflict") in other.needs()
    tab.enter("lee", WHY, "comment", "Very good.")
    other.look().enter("lee", WHY, "points", "2")
    assert totals(tab)[0] == 7
    assert [each["value"] for each in tab.card("lee", WHY)["cells"]["comment"]] == ["Very good."]


def test_a_page_is_not_in_conflict_with_itself_and_may_send_an_action_twice(tab):
    slow = Tab(tab.desk, marker="")
    slow.tick("lee", WHY, "a")
    slow.tick("lee", WHY, "a", "b")
    slow.look(slow.actions[:1])
    slow.look(slow.actions)
    tab.look().enter("lee", WHY, "points", "2")
    slow.look(slow.actions)
    assert totals(tab)[0] == 7


def test_a_mark_for_work_that_a_run_has_just_replaced_says_so(desk, tab):
    desk.grade(WRITTEN | {"leeann_41_903_a.ipynb": stripes(STRIPES, "No idea.")})
    tab.tick("lee", WHY, "a")
    assert ("leeann (41)", "changed") in tab.needs()


def test_undoing_brings_back_what_was_there_and_is_in_the_history(tab):
    first, second = tab.tick("lee", WHY, "a"), tab.enter("lee", WHY, "points", "2")
    tab.undo(second)
    assert totals(tab)[0] == 6.5
    tab.undo(first)
    assert totals(tab)[0] is None
    kinds = [each["what"].kind for each in tab.history("lee", WHY)["entries"]]
    assert kinds == ["history_worth", "history_undone", "history_undone"]


def test_an_item_whose_making_was_undone_counts_for_those_who_have_it(tab):
    making = tab.item(WHY, "c", text="Clear", worth="2")
    Tab(tab.desk).tick("lee", WHY, "c")
    tab.undo(making)
    assert totals(tab)[0] == 7
    assert [item["is_removed"] for item in tab.question(WHY)["items"]] == [False, False, True]


def test_a_group_is_marked_at_once_and_one_can_be_taken_out(desk):
    desk.grade(files := {"ann.ipynb": FOUR, "bo.ipynb": THREE, "cy.ipynb": FOUR})
    tab = Tab(desk.out)
    tab.item(UP, "a", text="Only a sign", worth="0.5")
    tab.tick("mistake", UP, "a")
    tab.enter("mistake", UP, "comment", "Row 0 is at the top.")
    tab.enter("cy", UP, "@apart", tab.card("mistake", UP)["row"][0])
    desk.grade(files)
    assert desk.points() == ["4.5", "3.5", "4"]
    for words in ("Only a sign", "Row 0 is at the top.<"):
        assert [words in desk.feedback(who) for who in ("ann", "cy")] == [True, False]


def test_a_comment_stays_on_its_line_and_never_moves_to_another(desk):
    desk.grade()
    tab = Tab(desk.out)
    [lines] = tab.desk.contents([own_id := tab.card("park", UP)["id"]])[own_id]["code"]
    place = next(number for number, (text, _) in enumerate(lines) if "y + 1" in text)
    tab.enter("park", UP, f"@line {place} {lines[place][0]}", "Up is <minus>.")
    tab.desk.write()
    assert 'y + 1)</span>\n<em class="pinned">Up is <minus>.</em>' in desk.feedback("park")
    assert "&lt;minus" in next(desk.out.glob("feedback/park*")).read_text(encoding="utf-8")
    assert "@line" not in (desk.out / "review.csv").read_text(encoding="utf-8")
    desk.grade(PAIR | {"parkbo_42_903_a.ipynb": FIVE})
    assert "Up is <minus>." in (page := desk.feedback("park")) and 'class="pinned"' not in page


def test_the_public_solution_is_pointed_out_on_a_students_page(desk):
    desk.grade()
    tab = Tab(desk.out)
    assert [tab.history(who, UP)["is_public"] for who in ("lee", "park")] == [True, False]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_question_has_its_own_text_and_model_answer(language):
    with speaking(language):
        for lesson in SNAKE.lessons:
            briefs = briefs_of(open_course(SNAKE, None), lesson)
            for name in SNAKE.marked_in(lesson):
                question, _, model, is_code = briefs[name]
                assert bool(re.search("[\u4e00-\u9fff]", question)) == (language == "zh")
                assert "SOLUTION" not in question + model
                if name in SNAKE.projects.values():
                    assert "| 3 |" in question and not model
                    continue
                assert f"`{name}" in question and name in model if is_code else model
                assert is_code or model.isascii() == (language == "en")


def test_a_students_markdown_stays_text(desk):
    text = (
        "**Red** <img src=x onerror=a()> [b](javascript:c()) ![d](http://e/f.png) <http://g>\n# H"
    )
    desk.grade({"ann.ipynb": stripes(STRIPES, text)})
    tab = Tab(desk.out)
    html = tab.desk.contents([own_id := tab.card("ann", WHY)["id"]])[own_id]["html"]
    assert set(re.findall(r"<(\w+)", html)) == {"div", "p", "strong"}
    assert "http://e/f.png" in html


def test_an_assistants_files_can_come_in_any_order_under_any_name(desk, tab):
    maria = Tab(tab.desk, "玛丽亚")
    slip = maria.tick("park", WHY, "a")
    maria.tick("lee", WHY, "a")
    early = maria.saved()
    maria.undo(slip)
    maria.item(WHY, "m", text="Clear", worth="2")
    maria.tick("lee", WHY, "m")
    write(desk.folder, {"a.json": early, "b/a.json": maria.saved()})
    for name in ("a.json", "b/a.json", "a.json"):
        desk.grade(WRITTEN, None, "--merge", desk.folder / name)
    assert desk.points() == ["7", ""]
    assert tab.look().history("lee", WHY)["entries"][-1]["by"] == "玛丽亚"
    tab.item(WHY, "m", worth="1.25")
    maria.item(WHY, "m", worth="0.5")
    tab.drop(maria.saved())
    assert totals(tab)[0] == 6.25
    tab.enter("lee", WHY, "points", "1")
    assert (tab.drop(maria.saved()), totals(tab)) == ([], [6, None])


def test_one_assistant_in_two_browsers_may_differ_from_herself(tab):
    at_home, at_work = Tab(tab.desk, "Maria"), Tab(tab.desk, "Maria")
    for page, points in [(at_home, "2"), (at_work, "1")]:
        page.enter("lee", WHY, "points", points)
        tab.drop(page.saved())
    assert ("leeann (41)", "conflict") in tab.needs()


def test_two_assistants_who_differ_are_a_conflict_and_a_drop_can_be_undone(tab):
    maria, tom = Tab(tab.desk, "Maria"), Tab(tab.desk, "Tom")
    theirs = maria.tick("lee", WHY, "a")
    tom.undo(theirs)  # which is not his to undo
    tom.enter("lee", WHY, "points", "2")
    tab.drop(maria.saved())
    numbers = tab.drop(tom.saved())
    assert totals(tab)[0] is None
    tab.undo(*numbers)
    assert totals(tab)[0] == 6.5
    tab.drop(tom.saved())
    assert ("leeann (41)", "conflict") in tab.needs()


def test_a_file_that_is_not_right_changes_nothing(tab):
    maria = Tab(tab.desk, "Maria")
    maria.tick("park", WHY, "a")
    maria.enter("lee", WHY, "points", "2")
    whole = maria.saved()
    for content, kind in [
        (maria.saved(record="another"), "actions_of_another_folder"),
        (maria.saved(format=2), "review_too_new"),
        (whole[:-20], "not_saved_actions"),
        (whole.replace(b'"value": "2"', b'"value": "two"'), "not_saved_actions"),
        (whole.replace(b'"points"', b'"@undo"'), "not_saved_actions"),
        (b"[]", "not_saved_actions"),
    ]:
        with pytest.raises(UserError) as refusal:
            tab.drop(content)
        assert (refusal.value.kind, totals(tab)) == (kind, [None, None])


def given_to(desk, name):
    page = next(desk.out.glob(f"assistants/{name}*")).read_text(encoding="utf-8")
    return json.loads(re.search("const GIVEN = (.*);", page)[1]), page


def test_each_assistant_gets_their_share_and_no_more(desk, tab):
    questions = [tab.question(name)["id"] for name in (WHY, "jump_tail")]
    lines = tab.desk.share(["Maria", " Tom", "", "../Cy"], questions, "student")["lines"]
    assert [line.kind for line in lines] == ["share_written", "share_written", "share_is_empty"]
    pages = [given_to(desk, name)[1] for name in ("Maria", "Tom")]
    found = {("leeann" in page, "Both ends are red" in page, "parkbo" in page) for page in pages}
    assert found == {(True, True, False), (False, False, True)}
    assert not re.search(r"\b_\(", pages[0])  # a text that was marked for translation, but missed
    tab.desk.share(["Maria", "Tom"], questions, "question")
    for name, exercise in [("Maria", WHY), ("Tom", "jump_tail")]:
        cards = given_to(desk, name)[0]["cards"].values()
        assert [card["row"][1] for card in cards if card["kind"] == "answer"] == [exercise] * 2


def test_a_folder_with_no_record_is_refused_and_so_is_a_change_once_it_has_gone(desk, tab):
    result = run("mark", desk.folder, "--no-browser")
    assert result.exit_code == 1 and says(result.output, "no_record")
    shutil.move(desk.out / "marks.db", desk.folder)
    with pytest.raises(UserError):
        tab.tick("lee", WHY, "a")
    assert not (desk.out / "marks.db").exists()
