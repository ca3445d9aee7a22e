"""What a new message wants from the past: which subjects, whose words, which days, how badly."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from enum import Enum, auto

import regex

from streaming.story.recall.days import Days, find_days
from streaming.story.recall.text import grams, terms, words

LONGEST = 2000  # characters searched for, from the end of a message, where its question tends to be
LIGHT = 0.3  # the weight of a word that small talk is made of, where other words weigh 1
GRAM = 0.45  # a word of two characters is three grams

_LIGHT_WORDS = regex.compile(
    "(?:day|time|morning|afternoon|evening|night|week|weekend|tomorrow|minute|moment|life|mind|plan"
    "|want|need|like|love|feel|sound|look|seem|talk|chat|ask|make|take|keep|come|see|hope|wish|try"
    ")(?:s|ing)?|new|next|late|lately|later|soon|back|long|little|happy|glad|lovely|fun|best|better"
)
_APPEAL = regex.compile(
    r"\b(?:remember|recall|remind me|forg[eo]t|earlier|last time)\b"
    r"|\b(?:I|you) (?:told|said|mentioned)\b"
    r"|[記记]得|忘[了記记]|提[過过到醒]|[說说講讲][過过]|告[訴诉][過过]|上次",
    regex.IGNORECASE,
)
_QUESTION = regex.compile(
    r"[?？]|(?:^|[.!,*] )(?:whats?(?! an? )|which|who|whose|where|when|why|how|tell me)\b"
    r"|[什甚][麼么]|哪|[誰谁]|[嗎吗]|多少",
    regex.IGNORECASE,
)
_PAST = regex.compile(
    r"\b(?:did|was|were|had|has|happened|ago|again)\b|[之以]前|那[天次時时]", regex.IGNORECASE
)
_PROPER_NOUN = regex.compile(r"(?<=[\p{L}\d] )\p{Lu}\p{L}")
POINTS_BACK = regex.compile(r"\b(?:its?|he|him|his|she|her|they|them|their)\b|[他她它牠]", regex.I)
_SOMEONE = regex.compile(r"\b(?:he|him|his|she|her)\b|[他她]", regex.IGNORECASE)
_OPENING = regex.compile(
    r"\b(?:we|I|you)(?: two)? (?:first )?(?:me?et(?: you| me)?|(?:get|got|come|came) to know"
    r"(?: each other| you| me)?)(?=\W*$)|\bfirst (?:met|meeting|conversation|chat)\b"
    r"|(?:[我你]們|[我你]们)\w{0,6}(?:[認认][識识]|相遇)|第一次[見见]面",
    regex.IGNORECASE,
)
_PRONOUNS = {
    "user": r"\b(?:i|my|mine|(?:what|who) \w+ me)\b|我(?![們们])",
    "assistant": r"\b(?:you|yours?)\b|[你妳您]",
}
# One sentence both asks and is about the user, unlike "I draw my sword. Who is there?"
_ASKS_OWN = regex.compile(
    r"(?:^|[.!?])(?=[^.!?]*\b(?:I|me|my|mine|we|our)\b)[^.!?]*\b(?:whats?|which|who|whose|where"
    r"|when|why|how|remember|recall|remind|tell me|(?:do|does|did|am|is|are|was|were|have|has|had)"
    r" (?:I|my|we|our))\b|我",
    regex.IGNORECASE,
)
# These pronouns say nothing about whose words are wanted: "do you remember my cat?"
_FRAME = regex.compile(
    r"\byou (?:still )?(?:remember|recall|know|tell|remind|think)\b|\b(?:can|may|shall|should) I\b"
    r"|\bwhere (?:am I|are we)(?=\W*$)|\bdo (?:I|we) (?:see|hear|smell|notice)\b"
    r"|你[還还]?(?:[記记]得|知道)|告[訴诉]我",
    regex.IGNORECASE,
)


class Need(Enum):
    REMARK = auto()  # "It looks like rain."
    HINT = auto()  # a general question, or a remark that names someone: "Do you like rain?"
    SEEK = auto()  # an appeal to memory, or a question about a person or the past


@dataclass(frozen=True)
class Query:
    text: str  # in the first person, as the passages are
    words: dict[str, float]  # with their weights, as are the grams
    grams: dict[str, float]
    about: str | None  # the role whose words are wanted, when the message points to just one
    about_self: bool  # the user asks about their own past, in the first person
    wants_answer: bool  # from memory, unlike a request or a question about the scene
    need: Need
    days: Days | None
    about_opening: bool  # how the chat began

    @property
    def has_subject(self) -> bool:
        return bool(self.words or self.grams or self.days or self.about_opening or self.about_self)

    @classmethod
    def parse(
        cls, message: str, previous: str, names: Mapping[str, str], today: date | None = None
    ) -> "Query":
        """`previous` is the user's message before this one, and `names` has each role's name."""
        subject = text = message[-LONGEST:]
        named = set()
        for role, name in names.items():
            subject, mentioned = _without_name(subject, name)
            text, _ = _without_name(text, name, "I", "my")
            if mentioned:
                named.add(role)
        unframed = _FRAME.sub(" ", subject)
        roles = named | {r for r in names if regex.search(_PRONOUNS[r], unframed, regex.IGNORECASE)}
        need = _need(subject, personal=bool(named) or "user" in roles)

        asks_own = bool(_ASKS_OWN.search(unframed))
        vague = len(words(subject)) + len(grams(subject)) / 3 < 2 and POINTS_BACK.search(subject)
        if need is not Need.REMARK and not named and (vague or _SOMEONE.search(subject)):
            # "What's his trade?" goes on from the message before it.
            before = cls.parse(previous, "", names) if previous else None
            if before and (
                need is Need.SEEK or _SOMEONE.search(subject) or before.need is Need.SEEK
            ):
                need, roles = Need.SEEK, roles or {before.about or "user"}
                subject, text = f"{before.text} {subject}", f"{before.text} {text}"
                asks_own = True

        days, openings = None, 0
        if need is Need.SEEK:
            subject, openings = _OPENING.subn("", subject)
            days, subject = find_days(subject, today) if today else (None, subject)
        seeks = need is Need.SEEK and "assistant" not in roles
        about_self = seeks and asks_own and not named and bool(roles or not (days or openings))
        looks_back = seeks and (_APPEAL.search(text) or _PAST.search(text))
        return cls(
            text=text,
            words={w: LIGHT if _LIGHT_WORDS.fullmatch(w) else 1.0 for w in words(subject)},
            grams=dict.fromkeys(grams(subject), GRAM),
            about=next(iter(roles)) if len(roles) == 1 else None,
            about_self=about_self,
            wants_answer=bool(about_self or looks_back or days or openings),
            need=need,
            days=days,
            about_opening=openings > 0,
        )


def _need(text: str, *, personal: bool) -> Need:
    question, proper_noun = _QUESTION.search(text), _PROPER_NOUN.search(text)
    if _APPEAL.search(text) or (question and (personal or proper_noun or _PAST.search(text))):
        return Need.SEEK
    return Need.HINT if question or proper_noun else Need.REMARK


def _without_name(text: str, name: str, stand_in: str = "", own: str = "") -> tuple[str, bool]:
    """Take a speaker's name out of a text, and say whether it did more than address them.

    One part of a name counts only as it is spelt, so that "Old Keeper" leaves "old" alone.
    """
    if not terms(name):  # such as "You"
        return text, False
    parts = [part for part in name.split() if part.istitle() and terms(part)]
    forms = [f"(?i:{regex.escape(name)})", *map(regex.escape, parts)]
    pattern = rf"(?<!\p{{Latin}})(?:{'|'.join(forms)})(?!\p{{Latin}})(['’]s)?"
    address = rf"{pattern}[,，!！]|(?:[,，]|(?i:hi|hey|hello)) ?{pattern}(?=[.!?。？]|$)"
    text, mentions = regex.subn(
        pattern, lambda found: own if found[1] else stand_in, regex.sub(address, "", text)
    )
    return text.strip(), mentions > 0
