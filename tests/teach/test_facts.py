import pytest

from streaming.errors import LongplayError
from streaming.teach import facts, files
from streaming.teach.facts import read_facts

CLEAN = 'question,answer,rephrase\nWho is the cat?,"Pip, of course.",Cat?\nHow old; roughly?,3,\n'
WANTED = [("Who is the cat?", "Pip, of course.", "Cat?"), ("How old; roughly?", "3", "")]


def read(tmp_path, data, name="facts.csv"):
    file = tmp_path / name
    file.write_bytes(data.encode() if isinstance(data, str) else data)
    return [(fact.question, fact.answer, fact.rephrase) for fact in read_facts(file)]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n,,\n\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("question,answer", '"Question", ANSWER '),
        "Mira's facts,,\n\n" + CLEAN,
        CLEAN + CLEAN,
        CLEAN + "\ufeff" + CLEAN,
        CLEAN + "Answer,Question\n3,How old; roughly?",
        'question,answer\nWho is the cat?,"Pip, of course."\n' + CLEAN,
        "| question | answer | rephrase |\n|---|---|:-:|\n"
        "| Who is the cat? | Pip, of course. | Cat? |\n| How old; roughly? | 3 | |",
        CLEAN.replace(" ", "\xa0"),
        "sep=;\nquestion;answer;rephrase\n"
        'Who is the cat?;Pip, of course.;Cat?\n"How old; roughly?";3',
        "id\tanswer\trephrase\tquestion\n1\tPip, of course.\tCat?\tWho is the cat?\n"
        "2\t3\t\tHow old; roughly?",
    ],
)
def test_a_spreadsheets_file_reads_like_a_clean_one(tmp_path, text):
    assert read(tmp_path, text) == WANTED


def test_json_lines_read_like_csv(tmp_path):
    text = (
        '\ufeff{"Question": "Who is the cat?", "answer": "Pip, of course.", "rephrase": "Cat?"}\r\n'
        '\r\n{"question": "How old; roughly?", "answer": 3, "rephrase": null}'
    )
    assert read(tmp_path, text, "facts.JSONL") == WANTED


def test_a_space_after_every_comma_is_only_a_style(tmp_path):
    text = "question, answer, rephrase\nWho?, Pip, Which?"
    assert read(tmp_path, text) == [("Who?", "Pip", "Which?")]


def test_a_cell_may_hold_line_breaks(tmp_path):
    text = 'question,answer\r\n貓？,"一\r\n二\u2028三"\r\n'
    assert read(tmp_path, text) == [("貓？", "一\n二\u2028三", "")]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("f.csv", "q,a\nx,y\n", "line 1: no header"),
        ("f.csv", "", "line 1: no header"),
        ("f.csv", "question,answer\n", "no facts"),
        ("f.csv", "question,answer,Answer\nx,y,z", "line 1: two columns are named answer"),
        ("f.csv", 'question,answer\nx,"y\ny"\n\nz, \n', "line 5: answer"),
        ("f.csv", "question,answer\nWho?,Pip, of course\n", "line 2: it has more cells"),
        ("f.csv", "question,answer,\nWho?,Pip, of course\n", "line 2: it has more cells"),
        ("f.csv", "question,answer,rephrase\nWho?,Pip, of course\n", "line 2: its last comma"),
        ("f.csv", 'question,answer\nx,"y\nz,w\n', "line 2: .*quotation marks"),
        ("f.csv", "question,answer\nWho?,Pip\nwho?,Pop\n", "line 3: .*another answer in .*line 2"),
        ("f.csv", "question,answer\nx,y\nz,café".encode("cp1252"), "line 3: this is not UTF-8"),
        ("f.csv", CLEAN.encode("utf-16"), "line 1: this is not UTF-8"),
        ("f.jsonl", '{"question": "x", "answer": "y"}\n{"question"', "line 2: .*JSON object"),
        ("f.jsonl", "[1]", "line 1: this is no JSON object"),
        ("f.jsonl", '{"question": "x", "answer": ["y"]}', "line 1: answer"),
        ("f.jsonl", '{"question": "x", "answer": "\\ud800"}', "line 1: "),
        ("f.jsonl", "[" * 100_000, "line 1: "),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_a_fault_is_named_with_its_line(tmp_path, name, data, message):
    with pytest.raises(LongplayError, match=f"bad_file: .*{message}"):
        read(tmp_path, data, name)


def test_a_missing_file_and_files_past_the_limits_are_refused(tmp_path, monkeypatch):
    with pytest.raises(LongplayError, match="cannot be read"):
        read_facts(tmp_path / "none.csv")
    monkeypatch.setattr(facts, "MAX_FACTS", 1)
    with pytest.raises(LongplayError, match="limit is 1 facts"):
        read(tmp_path, CLEAN)
    monkeypatch.setattr(files, "MAX_BYTES", 10)
    with pytest.raises(LongplayError, match="MB"):
        read(tmp_path, CLEAN)
