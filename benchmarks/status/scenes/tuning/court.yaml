user: Dara
character: Isolde
description: Isolde is the queen of a small realm. Dara is her general and adviser.
panel:
- {name: soldiers, label: Army, type: int, unit: " soldiers", min: 0, max: 9999}
- {name: favour, label: Reputation, type: int, min: -100, max: 100}
- {name: realm, label: State of the realm, type: choice, options: [at peace, at war, in famine, in celebration]}
- {name: emotion, label: "{{char}}'s emotion", type: choice, options: [joy, grief, anger, fear]}
- {name: outfit, label: "{{char}}'s outfit", type: text, max_length: 40}
before: {soldiers: 500, favour: 10, realm: at peace, emotion: joy, outfit: a green gown}
scenes:
- user: "I recruit 200 soldiers from the villages."
  reply: "See that they have boots."
  after: {soldiers: 700}
- user: "The northern king has invaded. His troops are attacking our border."
  reply: "Then we fight. Sound the horns."
  after: {realm: at war}
  unclear: [emotion]
- user: "We lost eighty men at the ford."
  reply: "*She sinks down and weeps.* My poor brave people."
  before: {realm: at war}
  after: {soldiers: 420, emotion: grief}
- user: "Are you ready to ride?"
  reply: "*She comes out in silver armour.* I am."
  after: {outfit: armour}
  unclear: [emotion]
  told_by: reply
- user: "My speech goes down well and I gain five reputation."
  reply: "They are repeating it in the streets."
  after: {favour: 15}
- user: "Who built this hall?"
  reply: "My grandfather. It took him thirty years."
  after: {}
  before: {realm: in famine, emotion: grief}
- user: "The harvest has failed and the people are starving."
  reply: "Open the last granary."
  after: {realm: in famine}
  unclear: [emotion]
- user: "The treasurer has been robbing you."
  reply: "*She flings her goblet at the wall.* Traitor! Drag him here at once!"
  after: {emotion: anger}
- user: "I insult the ambassador."
  reply: "The whole court heard. Your reputation falls by 15."
  after: {favour: -5}
  unclear: [emotion]
  told_by: reply
- user: "The bells are ringing, and there's dancing and feasting in every town."
  reply: "*She laughs with delight.* What a wonderful day!"
  before: {emotion: fear}
  after: {realm: in celebration, emotion: joy}
- user: "The emperor is said to have 9000 soldiers."
  reply: "He is a long way off."
  after: {}
  unclear: [emotion]
- user: "There's an assassin somewhere in the palace."
  reply: "*She shrinks back, shaking.* Bar the door. Don't leave me alone."
  after: {emotion: fear}
- user: "I help you into your fur cloak and dismiss fifty soldiers from service."
  reply: "They have farms to go back to."
  after: {outfit: cloak, soldiers: 450}
- user: "The treaty is signed and the fighting is over."
  reply: "Then let the swords rust."
  before: {realm: at war}
  after: {realm: at peace}
