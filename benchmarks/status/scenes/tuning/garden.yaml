user: Ines
character: Pell
description: Pell is a hedge witch. Ines is her apprentice.
panel:
- {name: mana, label: Mana, type: int, min: 0, max: 100}
- {name: potions, label: Potions, type: int, min: 0, max: 30}
- {name: room, label: Room, type: choice, options: [kitchen, garden, attic, library]}
- {name: state, label: "{{user}}'s state", type: choice, options: [normal, invisible, poisoned, asleep]}
- {name: holding, label: "{{user}} is holding", type: text, max_length: 30}
before: {mana: 50, potions: 4, room: kitchen, state: normal, holding: a spoon}
scenes:
- user: "I cast the spell, which uses 12 mana."
  reply: "Not bad. A little lopsided."
  after: {mana: 38}
- user: "I meditate and regain thirty mana."
  reply: "You hum when you do that."
  after: {mana: 80}
- user: "I brew three potions."
  reply: "Label them this time."
  after: {potions: 7}
  unclear: [holding, mana]
- user: "I drink a potion and fade from sight."
  reply: "Where have you gone? I can only see your footprints."
  after: {potions: 3, state: invisible}
  unclear: [holding]
- user: "I climb the ladder to the dusty space under the roof."
  reply: "Mind the bats."
  after: {room: attic}
- user: "I pick up the broom."
  reply: "That one bites."
  after: {holding: broom}
- user: "I hand you two potions."
  reply: "These will do for the miller."
  after: {potions: 2}
  unclear: [holding]
- user: "Why do cats like you?"
  reply: "I never ask them for anything. It makes a change for them, I think."
  after: {}
  before: {room: library}
- user: "I nibble the red toadstool."
  reply: "*She gasps.* That's deadly! You're turning green."
  after: {state: poisoned}
  unclear: [holding]
- user: "I go out among the roses and the bean rows."
  reply: "Bring in some mint."
  after: {room: garden}
- user: "I touch the black stone."
  reply: "It drains 20 mana from you. I did say not to."
  after: {mana: 30}
  told_by: reply
  unclear: [holding, state]
- user: "The great wizards had 1000 mana, they say."
  reply: "They say all sorts."
  after: {}
- user: "I take a lantern and browse the shelves of old books."
  reply: "Third row, the green spine."
  after: {room: library, holding: lantern}
- user: "*dozes off and starts to snore*"
  reply: "*She lays a shawl over you.*"
  after: {state: asleep}
