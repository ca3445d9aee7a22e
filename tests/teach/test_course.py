from collections import Counter

import pytest

from streaming.teach import course
from streaming.teach.course import Course, steps_for
from streaming.teach.facts import Fact
from streaming.teach.material import gather
from streaming.teach.phrases import phrases_for
from streaming.teach.variants import Variants
from tests.teach.test_material import chat

THINGS = ["cat", "horse", "sister", "boat", "street", "father", "cousin"]
FACTS = [
    Fact(question=f"Who is your {thing}?", answer=f"It is Pip {n}.", rephrase="Unseen wording?")
    for n, thing in enumerate(THINGS)
]


@pytest.fixture(scope="module")
def planned(make_script):
    script, engine, _ = make_script()
    material = gather(script, FACTS, [chat("One.", "Two.", "Three.")])
    embeddings = engine.runner.model.lm_head.weight.detach()
    variants = Variants(FACTS, phrases_for("en"), "Mira", engine.vocabulary, embeddings)
    made = Course(material, script, variants, {"What is 2 and 2?": (7, 8)})
    return made, [made.tasks(step) for step in range(steps_for(material))], engine.vocabulary


def test_each_fact_is_met_often_in_varied_contexts_and_never_by_its_rephrase(planned):
    _, steps, vocabulary = planned
    taught = [task.example for tasks in steps for task in tasks if not task.held]
    visits = Counter(vocabulary.text_of(each.labels[:-1]) for each in taught)
    assert all(visits[fact.answer] >= course.FACT_VISITS for fact in FACTS)
    assert {"One.", "Two.", "Three.", "It is night."} < visits.keys()
    prompts = {
        vocabulary.text_of(each.prompt) for each in taught if "cat" in _asked(each, vocabulary)
    }
    assert len(prompts) > course.FACT_VISITS / 2
    assert {"Come in." in prompt for prompt in prompts} == {True, False}
    assert not any("Unseen" in vocabulary.text_of(each.prompt) for each in taught)


def _asked(example, vocabulary):
    return vocabulary.text_of(example.prompt).rpartition("\n\n")[2]


def test_every_step_holds_old_answers_and_depends_on_its_number_alone(planned):
    made, steps, _ = planned
    assert all(any(t.held and t.example.labels == (7, 8) for t in tasks) for tasks in steps)
    assert made.tasks(11) == steps[11]


def test_a_near_miss_is_held_from_the_news_in_its_answer(planned):
    _, steps, vocabulary = planned
    held = [task.example for task in steps[0] if task.held and task.example.labels != (7, 8)]
    assert held
    for example in held:
        assert vocabulary.text_of(example.prompt).endswith("It is")
        assert vocabulary.text_of(example.labels).startswith(" Pip")
