import pytest

from streaming.home import bundled_root
from streaming.story.cards import read_card
from tests.story.playing import chat, play


def shipped(file):
    return read_card((bundled_root() / "model_card" / "characters" / file).read_bytes())


def test_the_sink_holds_the_card_the_user_and_the_pinned_facts_in_order():
    book = [
        {"constant": True, "content": "Later lore."},
        {"constant": True, "content": "Early lore.", "position": "before_char"},
        {"keys": ["lamp"], "content": "Keyed lore."},
    ]
    persona = play(
        about="A sailor.",
        memory=["Ann owes a coin.", " "],
        description="{{char}} mends kites.\r\n",
        personality="calm",
        scenario="A windy day.",
        mes_example="{{user}}: Hi.\r\n{{char}}: Hello.\r\n<start>\r\n<START>\r\nMira: Careful.",
        first_mes="Welcome.",
        creator_notes="Not for the model.",
        post_history_instructions="Not for the sink.",
        character_book={"entries": book},
    )
    assert persona.sink.split("\n\n") == [
        "You are Mira, talking with Ann. Stay in character, and write only Mira's next reply.",
        "Early lore.",
        "Mira mends kites.",
        "Mira's personality: calm",
        "Scenario: A windy day.",
        "Later lore.",
        "Examples of how Mira talks:\nAnn: Hi.\nMira: Hello.",
        "Mira: Careful.",
        "About Ann: A sailor.",
        "Facts to remember:\n- Ann owes a coin.",
    ]
    assert persona.warnings == []


def test_empty_fields_leave_no_headings():
    assert list(play(mes_example="<START>\n", personality=" ").sink_parts) == ["system prompt"]


def test_a_system_prompt_replaces_the_default_unless_it_asks_for_it():
    assert play(system_prompt="Be {{char}}.").sink == "Be Mira."
    assert play(system_prompt="{{Original}} Rhyme.{{original}}").sink == f"{play().sink} Rhyme."


def test_a_nickname_is_the_name_in_play():
    persona = play(nickname="Mi", first_mes="I am {{char}}.")
    assert (persona.name, persona.card.name, persona.greetings) == ("Mi", "Mira", ["I am Mi."])


def test_greetings_start_with_the_first_that_says_something():
    assert play(first_mes="Hi {{user}}", alternate_greetings=["Ho"]).greetings == ["Hi Ann", "Ho"]
    assert play(first_mes="", alternate_greetings=[" ", None, "Ho"]).greetings == ["Ho"]
    assert play().greetings == []


def test_macros_never_expand_in_what_the_user_supplies():
    typed = "{{char}} <USER> {{roll:6}} <START> {{original}}"
    persona = play(user=typed, about=typed, memory=[typed], system_prompt="{{user}}|{{persona}}")
    assert persona.sink.count(typed) == 5
    assert persona.warnings == []


def test_random_and_time_macros_leave_the_sink_and_greetings_steady():
    text = "{{roll:1000000}} {{random:a,b,c}} {{time}} {{lastMessage}}"
    book = {"entries": [{"constant": True, "content": text}]}
    first, second = (play(description=text, first_mes=text, character_book=book) for _ in "12")
    first.lore(chat("hello"))
    assert (first.sink, first.greetings) == (second.sink, second.greetings)
    assert "{{" not in first.sink


def test_instructions_are_the_note_and_then_the_post_history_text():
    persona = play(
        post_history_instructions="{{original}}Answer {{lastUserMessage}}, not {{lastCharMessage}}",
        extensions={"depth_prompt": {"prompt": "{{char}} hums.", "depth": 0}},
    )
    said = persona.instructions(chat("that", "{{char}}"))
    assert said == "Mira hums.\n\nAnswer {{char}}, not that"
    assert persona.warnings == []
    assert play().instructions(chat("hi")) == ""


def test_dice_in_instructions_follow_the_transcript():
    first, second = (play(post_history_instructions="{{roll:1000000}}") for _ in "12")
    assert first.instructions(chat("a")) == second.instructions(chat("a"))
    assert first.instructions(chat("a")) != first.instructions(chat("b"))


@pytest.mark.parametrize(
    ("description", "language"),
    [
        ("She mends kites at the 風箏 shop.", "en"),
        ("{{char}}在{{user}}的 Kite Shop 修風箏。", "zh"),
        ("彼女は毎日凧を修理しています。", "en"),
        ("", "en"),
    ],
)
def test_longplays_own_words_follow_the_cards_language(description, language):
    persona = play(description=description)
    assert persona.language == language
    assert persona.sink.startswith({"en": "You are Mira", "zh": "你是Mira"}[language])


def test_warnings_gather_from_every_part_and_are_bounded():
    book = {"entries": [{"keys": ["a"], "content": "{{one}}"}]}
    persona = play(name="", post_history_instructions="{{two}}", character_book=book)
    assert [w.split()[0] for w in persona.warnings] == ["the", "{{one}}", "{{two}}"]
    many = play(description="".join(f"{{{{m{n}}}}}" for n in range(80)))
    assert many.warnings[50:] == ["and 30 more"]


@pytest.mark.parametrize(
    ("file", "language", "line"),
    [("odile.json", "en", "Is that your goose?"), ("yingtang.json", "zh", "這是你的貓嗎？")],
)
def test_the_shipped_characters_are_complete(file, language, line):
    card = shipped(file)
    persona = play(card)
    assert (persona.language, persona.warnings, len(persona.greetings)) == (language, [], 3)
    assert len(persona.panel.check({}, [])) == len(persona.panel.fields) == 6
    assert "examples" in persona.sink_parts
    assert card.portrait
    assert any(note.used for note in persona.lore(chat(line)))


@pytest.mark.parametrize(
    ("file", "line", "status", "words"),
    [
        ("odile.json", "Whose letter is it?", {"trust": "friendly"}, "her brother"),
        ("odile.json", "Whose letter is it?", {"bag": ["a small brass key"]}, "lock-keeper"),
        ("odile.json", "Hello.", {"coins": 2}, "with 2 left"),
        ("odile.json", "Hello, goose.", {"bag": ["dried peas"]}, "smelled the peas"),
        ("odile.json", "I am tired.", {"time": "night"}, "hammock"),
        ("yingtang.json", "這本留言簿是誰的？", {"trust": "知己"}, "再見外婆"),
        ("yingtang.json", "你好。", {"coins": 20}, "只剩20元"),
        ("yingtang.json", "貓呢？", {"bag": ["兩塊桂花糕"]}, "不肯走"),
        ("yingtang.json", "窗外是哪裡？", {"time": "早上"}, "茶園"),
    ],
)
def test_the_shipped_lore_follows_the_panel(file, line, status, words):
    persona = play(shipped(file))

    def told(values):
        notes = persona.lore(chat(line), persona.panel.check(values, ()))
        return any(words in note.text for note in notes if note.used)

    assert (told({}), told(status)) == (False, True)
