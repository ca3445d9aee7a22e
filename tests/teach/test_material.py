from streaming.teach.chats import Chat, Line
from streaming.teach.facts import Fact
from streaming.teach.material import gather


def chat(*replies):
    lines = []
    for reply in replies:
        for role, text in [("user", "Go on."), ("assistant", reply)]:
            where = f"line {len(lines) + 1}"
            lines.append(Line({"role": role, "content": text}, where, role == "assistant"))
    return Chat(lines)


def test_what_does_not_fit_is_reported_by_its_line_and_the_rest_is_kept(make_script):
    script, *_ = make_script(window=256)
    long = "the lantern " * 300
    facts = [
        Fact(question="Who?", answer=long, where="line 7"),
        Fact(question=long, answer="Pip.", where="line 8"),
        Fact(question="Where?", answer="Here.", rephrase=long, where="line 9"),
    ]
    material = gather(script, facts, [chat("Yes.", long, "No.")])
    places = [cause.partition(":")[0] for cause in material.left_out]
    assert places == ["line 7", "line 8", "line 9, rephrase", "line 4"]
    assert all("raise window" in cause for cause in material.left_out)
    assert material.facts == facts[2:]
    assert [reply.index for reply in material.replies] == [1, 5]


def test_dialogue_kept_aside_is_nowhere_in_what_is_taught(make_script):
    script, engine, _ = make_script()
    branch = chat("Secret 2.")
    material = gather(script, [], [branch, chat(*map(str, range(13)), "Secret 1.", "Secret 2.")])
    text_of = engine.vocabulary.text_of
    assert [text_of(each.labels[:-1]) for each in material.kept_aside] == ["Secret 1.", "Secret 2."]
    taught = [reply.example for reply in material.replies]
    assert len(taught) == 13
    assert not any("Secret" in text_of(each.prompt + each.labels) for each in taught)
