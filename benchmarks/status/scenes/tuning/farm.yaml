user: Wen
character: Hollis
description: Hollis owns a hill farm. Wen has come to work there for a year.
panel:
- {name: weather, label: Weather, type: choice, options: [sunny, light rain, heavy rain, snow, fog]}
- {name: season, label: Season, type: choice, options: [spring, summer, autumn, winter]}
- {name: eggs, label: Eggs in the basket, type: int, min: 0, max: 200}
- {name: money, label: Money, type: int, prefix: $, min: 0, max: 9999}
- {name: task, label: Current task, type: text, max_length: 40}
before: {weather: sunny, season: summer, eggs: 10, money: 45, task: mending the fence}
scenes:
- user: "I gather seven eggs from the coop."
  reply: "The brown hen's been busy."
  after: {eggs: 17}
  unclear: [task]
- user: "The sky opens and it comes down in buckets."
  reply: "What a downpour! The yard's flooding."
  after: {weather: heavy rain}
- user: "I spend $18 on seed."
  reply: "That'll do the top field."
  after: {money: 27}
  unclear: [task]
- user: "Months go by. The leaves turn red and fall."
  reply: "Harvest's nearly in."
  after: {season: autumn}
  unclear: [weather, task]
- user: "I start milking the cows."
  reply: "Warm your hands first."
  after: {task: milk}
- user: "I crack three eggs into the pan."
  reply: "Plenty of pepper on mine."
  after: {eggs: 7}
  unclear: [task]
- user: "Does the dog have a name?"
  reply: "Biscuit. He's twelve."
  after: {}
  before: {weather: fog, season: spring}
- user: "I look out of the window."
  reply: "White flakes are settling on the fields. Midwinter's here all right."
  after: {weather: snow, season: winter}
  told_by: reply
- user: "Is it pay day?"
  reply: "It is. Here's sixty dollars, you've earned it."
  after: {money: 105}
  told_by: reply
- user: "A thick grey mist rolls in and I can't see the barn."
  reply: "Stay by the wall or you'll get lost."
  after: {weather: fog}
- user: "I sell four eggs to the neighbour and get 2 dollars."
  reply: "She always comes on Fridays."
  after: {eggs: 6, money: 47}
  unclear: [task]
- user: "Do you ever get snow up here?"
  reply: "Some years. Not for a good while now."
  after: {}
- user: "What should I do next?"
  reply: "Leave that and go and chop firewood. *You pick up the axe as a fine drizzle begins.*"
  after: {task: wood, weather: light rain}
  told_by: reply
- user: "The clouds clear and the sky is bright blue."
  reply: "Good drying day."
  before: {weather: heavy rain}
  after: {weather: sunny}
