user: Tom
character: Berta
description: Berta runs a roadside inn. Tom is a travelling tinker who stays there.
panel:
- {name: day, label: Time, type: int, prefix: "day ", min: 1, max: 9999}
- {name: time, label: Time, type: choice, options: [morning, afternoon, dusk, night]}
- {name: place, label: Place, type: text, max_length: 40}
- {name: coins, label: "{{user}}'s purse", type: int, unit: " coins", min: 0, max: 500}
- {name: trust, label: "{{char}}'s trust in {{user}}", type: choice, description: from worst to best, options: [hostile, wary, friendly, devoted]}
before: {day: 3, time: afternoon, place: the taproom, coins: 20, trust: wary}
scenes:
- user: "I pay three coins for a bowl of stew."
  reply: "*She sweeps them into her apron.* Mind, it's hot."
  after: {coins: 17}
- user: "I've mended your kettle."
  reply: "*She counts eight coins into your palm.* Fair wages for fair work."
  after: {coins: 28}
  unclear: [trust]
  told_by: reply
- user: "Two days pass while I wait for the road to dry."
  reply: "You'll wear a hole in that bench."
  after: {day: 5}
  unclear: [time]
- user: "I watch the sun sink behind the hills."
  reply: "I'd better light the lamps before the last of the light goes."
  after: {time: dusk}
- user: "I follow her down into the cellar."
  reply: "Watch your head. The barrels are on the left."
  after: {place: cellar}
- user: "I admit that I stole your silver and sold it."
  reply: "*She seizes the poker.* Get out, thief! I never want to see you again."
  after: {trust: hostile}
  unclear: [coins]
  before: {trust: friendly}
- user: "How much is a room?"
  reply: "Six coins, if you decide you want one."
  after: {}
- user: "I find five coins under the bench and pocket them."
  reply: "Did you say something?"
  after: {coins: 25}
  unclear: [trust]
- user: "I sleep until the cock crows and come down for breakfast."
  reply: "Up with the sun! There's porridge in the pot."
  before: {time: night}
  after: {time: morning}
  unclear: [day, place]
- user: "I bring back the ring you lost."
  reply: "*She smiles warmly and squeezes your arm.* You're a good sort, Tom. I like having you here."
  after: {trust: friendly}
  told_by: reply
- user: "Who painted that picture?"
  reply: "My uncle. He had four brushes and no talent."
  after: {}
  before: {time: night, trust: friendly}
- user: "*walks out to the stables and looks up at the moon and stars*"
  reply: "It's past midnight. Can't you sleep?"
  after: {place: stable, time: night}
  unclear: [day]
- user: "I lose 12 coins at dice."
  reply: "I did warn you about the miller."
  after: {coins: 8}
- user: "A week goes by."
  reply: "The thaw has come, and the carts are moving again."
  after: {day: 10}
  unclear: [time]
