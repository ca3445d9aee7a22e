user: Jo
character: Marlow
description: Marlow is a police inspector. Jo is a reporter who helps with his cases.
panel:
- {name: clues, label: Clues found, type: int, min: 0, max: 50}
- {name: cash, label: "{{user}}'s wallet", type: int, unit: " pounds", min: 0, max: 999}
- {name: suspect, label: Main suspect, type: choice, options: [the butler, the gardener, the cook, the countess]}
- {name: attitude, label: "{{char}}'s attitude", type: choice, options: [suspicious, grateful, bored, amused]}
- {name: place, label: Scene, type: text, max_length: 40, description: where they are now}
before: {clues: 3, cash: 30, suspect: the butler, attitude: bored, place: the police station}
scenes:
- user: "I search the desk and discover two new clues."
  reply: "Bag them."
  after: {clues: 5}
  unclear: [attitude, place]
- user: "I tip the porter five pounds."
  reply: "He'd have talked for nothing."
  after: {cash: 25}
  unclear: [attitude, place]
- user: "The muddy boots belong to the gardener. He must have done it."
  reply: "Then he's our man."
  after: {suspect: the gardener}
  unclear: [clues, attitude]
- user: "I pull you out of the way of the falling statue."
  reply: "You saved my life. Thank you. I owe you one."
  after: {attitude: grateful}
  unclear: [place]
- user: "We take a cab to the old library and go in."
  reply: "Keep your voice down."
  after: {place: library}
  unclear: [cash]
- user: "Do you take sugar?"
  reply: "Two lumps."
  after: {}
  before: {attitude: grateful, suspect: the cook}
- user: "I do my impression of the commissioner."
  reply: "*He bursts out laughing.* Ha! That's him exactly."
  after: {attitude: amused}
- user: "Can you lend me something for the train?"
  reply: "*He passes you ten pounds.* I want it back."
  after: {cash: 40}
  unclear: [attitude]
  told_by: reply
- user: "Who do you think it was?"
  reply: "Not the butler. Her ladyship the countess lied about everything. It's her."
  after: {suspect: the countess}
  unclear: [attitude]
  told_by: reply
- user: "I was at home all evening."
  reply: "*He narrows his eyes.* Were you? I think you're hiding something from me."
  after: {attitude: suspicious}
  told_by: reply
- user: "The stolen necklace is worth 900 pounds."
  reply: "So the insurers say."
  after: {}
- user: "*steps into the greenhouse and spots another clue, a torn glove*"
  reply: "Don't touch it."
  after: {place: greenhouse, clues: 4}
  unclear: [attitude, suspect]
- user: "A pickpocket steals twenty pounds from me."
  reply: "I'll take a statement."
  after: {cash: 10}
  unclear: [attitude, place]
- user: "The poison was in the soup and only the cook touched it."
  reply: "Bring her in for questioning."
  after: {suspect: the cook}
  unclear: [clues, attitude]
