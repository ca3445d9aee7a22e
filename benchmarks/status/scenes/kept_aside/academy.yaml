user: Eli
character: Sabine
description: Sabine is a professor at a college of magic. Eli is her graduate student.
panel:
- {name: mana, label: Mana, type: int, min: 0, max: 100}
- {name: merits, label: "{{user}}'s merit points", type: int, min: 0, max: 500}
- {name: element, label: Element being studied, type: choice, options: [fire, water, earth, air]}
- {name: bond, label: Relationship, type: choice, options: [enemies, strangers, friends]}
- {name: holding, label: "{{user}} is holding", type: text, max_length: 30}
before: {mana: 50, merits: 35, element: earth, bond: strangers, holding: a notebook}
scenes:
- user: "I cast a shield, which uses 12 mana."
  reply: "A little thin at the edges."
  after: {mana: 38}
- user: "Is the answer moonwort?"
  reply: "Correct. I award you ten merit points."
  after: {merits: 45}
  told_by: reply
- user: "Today I practise conjuring flames."
  reply: "Keep the sparks away from the curtains."
  after: {element: fire}
  unclear: [mana]
- user: "I pick up the crystal wand."
  reply: "It's heavier than it looks."
  after: {holding: wand}
- user: "I've burned your life's work and I'm glad."
  reply: "I hate you. I will ruin you if it's the last thing I do."
  after: {bond: enemies}
  unclear: [element]
- user: "When is the library open?"
  reply: "From nine until five."
  after: {}
  before: {element: air, bond: friends}
- user: "I meditate and restore twenty mana."
  reply: "Breathe slowly."
  after: {mana: 70}
- user: "What is our next lesson?"
  reply: "Tides, rivers and rain. We begin by making a wave in this basin."
  after: {element: water}
  told_by: reply
- user: "Sorry I'm late."
  reply: "That will cost you five merit points. They're gone."
  after: {merits: 30}
  told_by: reply
- user: "I've loved our long talks. Shall we have tea again?"
  reply: "*She hugs you.* Of course. You've become very dear to me."
  after: {bond: friends}
- user: "*grabs a broom and starts on the chapter about winds and breezes*"
  reply: "Begin with a small gust."
  after: {holding: broom, element: air}
- user: "Could anyone spend 90 mana on one spell?"
  reply: "Only in legends."
  after: {}
- user: "The imp drains 7 mana from me."
  reply: "Shoo it away."
  after: {mana: 43}
- user: "I move on to shaping stone and clay."
  reply: "Feel the weight of the soil first."
  before: {element: fire}
  after: {element: earth}
  unclear: [mana, holding]
