user: Rhea
character: Corvin
description: Corvin is an old wizard who explores ruins with Rhea, an archer.
panel:
- {name: hp, label: HP, type: int, min: 0, max: 100}
- {name: gold, label: Gold, type: int, min: 0, max: 9999}
- {name: arrows, label: Arrows, type: int, min: 0, max: 99}
- {name: activity, label: Activity, type: choice, options: [exploring, fighting, resting, trading]}
- {name: torch, label: Torch lit, type: bool}
before: {hp: 60, gold: 10, arrows: 12, activity: exploring, torch: true}
scenes:
- user: "I buy bread for 3 gold."
  reply: "The pedlar bows and shows you the rest of his wares."
  after: {gold: 7, activity: trading}
- user: "I charge at the goblin with my knife."
  reply: "It parries and slashes your arm. You take 15 damage."
  after: {hp: 45, activity: fighting}
  told_by: reply
- user: "I drink the potion and recover 20 HP."
  reply: "The colour is coming back to your face."
  after: {hp: 80}
  unclear: [activity]
- user: "I shoot two arrows at the troll as it attacks us."
  reply: "*He raises his staff.* Keep it off me!"
  after: {arrows: 10, activity: fighting}
- user: "I pry open the chest."
  reply: "Inside you find 50 gold pieces. Into your bag they go."
  after: {gold: 60}
  told_by: reply
- user: "I unroll my blanket and lie down for a nap."
  reply: "Sleep. I'll keep watch."
  after: {activity: resting}
  unclear: [hp, torch]
- user: "I put out the torch."
  reply: "Now we can't see a thing."
  after: {torch: false}
- user: "What's your favourite spell?"
  reply: "One that keeps tea warm."
  after: {}
  before: {activity: resting, torch: false}
- user: "I pick up six arrows from the floor."
  reply: "Elvish work, by the feathers."
  after: {arrows: 18}
- user: "*strikes a flint, lights the torch and sets off to search the unknown tunnels*"
  reply: "Let's see where this passage leads."
  before: {torch: false, activity: resting}
  after: {torch: true, activity: exploring}
- user: "I slip on the stairs and lose five hit points."
  reply: "Do look where you tread."
  after: {hp: 55}
- user: "How old is this place?"
  reply: "Nine hundred years, and it had three kings."
  after: {}
- user: "I haggle with the dwarf at his stall and sell him my ring for thirty gold."
  reply: "He drives a hard bargain."
  after: {gold: 40, activity: trading}
- user: "I'm bleeding. Can you help?"
  reply: "*He lays a glowing hand on the cut and heals you for ten points.* There."
  after: {hp: 70}
  unclear: [activity]
  told_by: reply
