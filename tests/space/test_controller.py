import base64
import json

import pytest

from page import limits
from page.calls import Command
from tests.space.conftest import Tab


def test_the_panel_does_not_advance_on_retry_and_deleting_restores_it(tab, script):
    tab.do("send", text="I buy bread for 3").do("retry").do("retry")
    assert [turn["inputs"]["status"]["gold"] for turn in script.turns] == [10, 10, 10]
    assert tab.gold == 7
    assert tab.do("delete", at=2).gold == 10


def test_a_swipe_brings_its_status_narration_and_suggestions(tab, script):
    tab.configure(narrate=True).do("send", text="Hi").do("set", name="gold", text="42").do("retry")
    assert (tab.texts[-1], tab.gold) == ("Reply 2.", 7)
    tab.do("swipe", at=2, step=1)
    assert (tab.texts[-1], tab.gold) == ("Reply 1.", 42)
    assert "Idea 1." in tab.html["ending"]
    tab.do("send", text="Again")
    assert script.turns[-1]["inputs"]["messages"] == [
        {"role": "assistant", "content": "Hello, User."},
        {"role": "user", "content": "Hi"},
        {"role": "assistant", "content": "Reply 1."},
        {"role": "narrator", "content": "Rain 1."},
        {"role": "user", "content": "Again"},
    ]


def test_continue_extends_the_reply_and_judges_the_turn_afresh(tab, script):
    tab.configure(narrate=True).do("send", text="Hi").do("continue")
    assert script.turns[-1]["inputs"]["messages"][-1] == {
        "role": "assistant",
        "content": "Reply 1.",
    }
    assert (tab.texts[-1], tab.gold) == ("Reply 1. More.", 7)
    assert tab.chat.messages[-1].version.narration == "Rain 2."


def test_only_an_edit_of_the_last_turn_is_judged_again(tab, script):
    tab.do("send", text="One").do("send", text="Two").do("edit", at=1, text="Uno")
    assert len(script.turns) == 2
    tab.do("edit", at=4, text="Nothing is sold.")
    inputs = script.turns[-1]["inputs"]
    assert (inputs["actions"], inputs["status"]["gold"]) == (["status", "suggest"], 7)
    assert tab.texts == ["Hello, User.", "Uno", "Reply 1.", "Two", "Nothing is sold."]


def test_an_edit_is_kept_when_the_endpoint_fails(tab, script):
    tab.do("send", text="One")
    script.failure = "out_of_memory: lower window"
    assert tab.do("edit", at=2, text="Mine.").texts[-1] == "Mine."


def test_a_lock_holds_through_retry_and_undo(tab, script):
    tab.do("send", text="Hi").do("lock", name="gold").do("set", name="gold", text="33").do("retry")
    assert script.turns[-1]["inputs"]["locked"] == ["gold"]
    assert (tab.gold, tab.do("undo").gold) == (33, 33)
    assert tab.report["returned"]["message"] == "Hi"
    assert tab.do("lock", name="gold", on=False).gold == 33
    assert tab.do("send", text="Hi").gold == 30


def test_undo_and_restore_go_back_many_steps_and_outlast_other_commands(tab):
    tab.do("send", text="One", note="A bell.").do("send", text="Two").do("send", text="Three")
    whole = tab.chat.messages
    tab.do("delete", at=0).do("undo").do("undo").do("lock", name="gold").do("undo")
    assert (tab.texts, tab.report["returned"]) == ([], {"message": "One", "note": "A bell."})
    assert tab.do("restore").report["withdrawn"] == {"message": "One", "note": "A bell."}
    assert tab.do("restore").do("restore").do("restore").chat.messages == whole


def test_a_restored_turn_goes_before_what_was_said_since(tab):
    tab.say("One").do("undo").say("Two").do("restore")
    assert tab.texts[1:] == ["One", "Reply 1.", "Two", "Reply 2."]


def test_only_the_newest_removals_are_kept(tab, monkeypatch):
    monkeypatch.setattr("page.edits.MAX_REMOVALS", 2)
    tab.say("One").do("delete", at=0).do("delete", at=0).do("delete", at=0)
    assert (tab.do("restore").do("restore").texts, tab.chat.removed) == (["One", "Reply 1."], ())


def test_a_command_finds_its_message_after_others_have_moved_it(tab):
    two = tab.say("One", "Two").chat.messages[3].id
    assert tab.do("delete", at=0).do("edit", at=two, text="Dos").texts[2] == "Dos"


def test_a_value_set_by_hand_outlasts_continue_and_an_edit(tab):
    tab.say("Hi").do("set", name="gold", text="42")
    assert (tab.do("continue").gold, tab.do("edit", at=2, text="Mended.").gold) == (42, 42)


def test_text_that_is_cut_at_a_limit_says_so(script):
    tab = Tab(lambda body: [script(body)[0] | {"finish_reason": "length"}]).do("house")
    assert "Cut at the length limit" in tab.say("Hi").transcript
    assert "cut to 80 characters" in tab.configure(title="a" * 81).notice
    assert "pinned facts has 4,001 characters" in tab.configure(facts="a" * 4001).notice
    assert (len(tab.chat.title), len(tab.chat.profile.facts)) == (80, 4001)


@pytest.mark.parametrize(
    ("switches", "actions", "length"),
    [
        ({"status": False, "suggest": False}, [["reply", "inspect"]], 3),
        ({"reply": False, "narrate": True}, [["narrate", "status", "suggest"]], 2),
        ({"reply": False, "status": False, "suggest": False}, [], 2),
    ],
)
def test_each_action_has_a_switch(tab, script, switches, actions, length):
    tab.configure(**switches).do("send", text="Hi")
    assert [turn["inputs"]["actions"] for turn in script.turns] == actions
    assert len(tab.texts) == length


def test_a_note_lasts_one_turn_and_its_retries(tab, script):
    tab.do("send", text="Hi", note="A bell rings.")
    tab.do("retry").do("send", text="Next")
    notes = [turn["inputs"].get("context") for turn in script.turns]
    assert notes == ["A bell rings.", "A bell rings.", None]


def test_samplers_are_the_endpoints_until_the_visitor_takes_them_over(tab, script):
    tab.configure(temperature="1.5").do("send", text="Hi").configure(own_samplers=True).do("retry")
    assert [turn["parameters"].get("temperature") for turn in script.turns] == [None, 1.5]


def test_a_greeting_follows_the_users_name_until_it_is_answered(tab):
    assert tab.configure(name="Ann").texts == ["Hello, Ann."]
    assert tab.do("send", text="Hi").configure(name="Bea").texts[0] == "Hello, Ann."


def test_a_new_chat_keeps_the_user_and_card_but_not_the_facts(tab):
    assert tab.chat.character.card is None  # the owner's card stays on the server
    old = tab.configure(name="Ann", facts="A key.").do("card", file="e30=").chat
    new = tab.configure(facts="A map.").do("new").chat
    assert (new.character.name, new.profile.name, new.profile.facts) == ("Nia", "Ann", "")
    assert new.id != old.id
    assert tab.do("house").chat.character.name == "Mira"


def test_a_failed_turn_changes_nothing(tab, script):
    script.failure = "new_fault: the model gave NaN"
    assert tab.do("send", text="Hi", note="A bell rings.").was_refused
    assert tab.report["notice"]["detail"] == "the model gave NaN"


@pytest.mark.parametrize(
    "command",
    [
        Command("send", text=" \n"),
        Command("send", text="a" * 4001),
        Command("send", text="Hi", note="a" * 4001),
        Command("edit", at="0", text="a" * 5000),
        Command("edit", at="0", text=""),
        Command("edit", at="0", version=2, text="No such version."),
        Command("edit", at="1", text="Nobody said this."),
        Command("swipe", at="9"),
        Command("undo", at="0"),
        Command("restore", at="0"),
        Command("configure", settings={"max_new_tokens": "many"}),
        Command("set", name="gold", text="51"),
        Command("set", name="gold", text="lots"),
        Command("set", name="time", text="noon"),
        Command("set", name="place", text="a" * 21),
        Command("set", name="mana", text="1"),
        Command("lock", name="time"),
        Command("card"),
        Command("import", file="not base64!"),
    ],
    ids=lambda command: f"{command.do}-{command.name}-{command.text[:5]}",
)
def test_a_bad_command_is_refused_before_the_endpoint(tab, script, command):
    script.bodies.clear()
    tab.do(**vars(command))
    assert tab.was_refused
    assert script.bodies == []


def test_limits_hold_whatever_the_browser_stores(script):
    tab = Tab(script, LONGPLAY_PAGE_REPLY_TOKENS="64", LONGPLAY_PAGE_VISITOR_RATE="3").do("house")
    tab.stored["profile"]["max_new_tokens"] = 30_000
    tab.do("send", text="Hi")
    assert script.turns[0]["parameters"]["max_new_tokens"] == 64
    tab.stored["profile"]["facts"] = "a" * 4001
    assert "4,001 characters" in tab.do("retry").notice
    tab.stored["profile"]["facts"] = ""
    assert "sending very quickly" in tab.do("retry").do("retry").notice
    assert len(script.turns) == 2


def test_a_file_past_the_limit_is_refused(tab):
    file = base64.b64encode(bytes(limits.MAX_FILE_BYTES + 8)).decode()
    assert "larger than 16 MB" in tab.do("import", file=file).notice


def test_an_imported_status_is_fitted_to_the_panel(script):
    status = {"gold": 900, "mana": 3, "time": "dusk", "place": "two\nlines"}
    lines = [
        {"mes": "Out of character.", "is_system": True},
        {"mes": "Hello.", "extra": {"longplay": {"status": status}}},
    ]
    file = base64.b64encode("\n".join(map(json.dumps, lines)).encode()).decode()
    Tab(script).do("import", name="old.jsonl", file=file).do("send", text="Hi")
    inputs = script.turns[0]["inputs"]
    assert [message["content"] for message in inputs["messages"]] == ["Hello.", "Hi"]
    assert inputs["status"] == {
        "day": 1,
        "time": "dusk",
        "place": "the quay",
        "gold": 10,
        "lit": False,
    }
