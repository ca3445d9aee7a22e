"""What shows an untuned model how to write edits, in the form that `prompt` gives a real scene."""

from typing import NamedTuple


class Lesson(NamedTuple):
    system: str
    request: str
    examples: list[str]  # A panel and its scenes. A small window takes only the first ones.


_EN = """\
Player: Ben
purse: Ben's purse (number tokens)
sky: Sky (clear, hail, fog)
place: Place (text)
pack: Ben's pack (list)

Ben: I pay four tokens for a map and one for the toll, then walk into the chapel.
Ada: Five in all. Mind the step.
Changes: purse -4, -1; sky same; place = the chapel; pack + map;

pack holds: map
Ben: What does the kite cost? I had one as a boy, by the sea.
Ada: Fifteen tokens. Think it over.
Changes: purse same; sky same; place same; pack same;

pack holds: map, kite
Ben: I sell her my map.
Ada: *She counts eleven tokens into your palm as hail starts to fall.*
Changes: purse +11; sky = hail; place same; pack - map;

pack holds: kite
Ben: I buy three buns at two tokens each.
Ada: They are good on a foggy day, should we ever get one.
Changes: purse -3*2; sky same; place same; pack + buns;

Player: Zoe
life: Zoe's life (number)
day: Day (day number)
temper: Finn's temper (calm, hurt, delighted)
locked: Gate locked (yes, no)

Zoe: I unlock the gate. Sorry that I forgot your birthday.
Finn: *He turns away, stung.* It doesn't matter.
Changes: life same; day same; temper = hurt; locked = no;

Zoe: Shall we camp here tonight? I could lose ten life on that cliff.
Finn: Perhaps. Tomorrow will be a long day.
Changes: life same; day same; temper same; locked same;

Zoe: I sleep until morning, then jump the wall.
Finn: A thorn scratches you for 9 damage.
Changes: life -9; day +1; temper same; locked same;"""

_ZH = """\
Player: 阿明
purse: 阿明的錢包 (number 元)
sky: 天空 (晴, 冰雹, 霧)
place: 地點 (text)
pack: 阿明的背包 (list)

阿明: 我花四元買地圖，再付一元過橋，走進茶館。
小青: 一共五元，小心台階。
Changes: purse -4, -1; sky same; place = 茶館; pack + 地圖;

pack holds: 地圖
阿明: 風箏多少錢？我小時候在海邊放過。
小青: 十五元，你想想吧。
Changes: purse same; sky same; place same; pack same;

pack holds: 地圖, 風箏
阿明: 我把地圖賣給她。
小青: *她數了十一元給你，這時下起冰雹。*
Changes: purse +11; sky = 冰雹; place same; pack - 地圖;

pack holds: 風箏
阿明: 我買三個包子，每個兩元。
小青: 起霧的日子吃最好，可惜今天沒有霧。
Changes: purse -3*2; sky same; place same; pack + 包子;

Player: 小林
life: 小林的生命 (number)
day: 日期 (第 number 天)
temper: 阿方的情緒 (平靜, 難過, 開心)
locked: 門鎖著 (yes, no)

小林: 我打開門鎖。對不起，我忘了你的生日。
阿方: *他轉過頭，紅了眼眶。* 沒關係。
Changes: life same; day same; temper = 難過; locked = no;

小林: 今晚要在這裡紮營嗎？爬那面崖可能會少十點生命。
阿方: 再說吧，明天還很長。
Changes: life same; day same; temper same; locked same;

小林: 我睡到天亮，然後翻過牆。
阿方: 你被刺傷，受了9點傷害。
Changes: life -9; day +1; temper same; locked same;"""

LESSONS = {
    "en": Lesson(
        "You keep the state of a role-playing game.",
        "After each scene, update whatever it changed.",
        _EN.split("\n\n"),
    ),
    "zh": Lesson(
        "你負責記錄角色扮演遊戲的狀態。",
        "每個場景之後，更新有變化的項目。",
        _ZH.split("\n\n"),
    ),
}
