user: Mateo
character: Yuna
description: Yuna and Mateo are two sailors cast away on an island.
panel:
- {name: day, label: Days stranded, type: int, min: 1, max: 999}
- {name: fish, label: Fish, type: int, min: 0, max: 99}
- {name: health, label: "{{user}}'s health", type: int, min: 0, max: 100}
- {name: spot, label: Spot, type: choice, options: [the beach, the jungle, the cave, the cliff top]}
- {name: spirits, label: "{{char}}'s spirits", type: choice, options: [hopeful, despairing, playful, irritable]}
before: {day: 6, fish: 5, health: 75, spot: the beach, spirits: hopeful}
scenes:
- user: "Four days pass."
  reply: "I've cut the notches in the post."
  after: {day: 10}
- user: "I catch six fish."
  reply: "I'll get the fire going."
  after: {fish: 11}
- user: "We grill three fish and eat them."
  reply: "They could do with salt."
  after: {fish: 2}
  unclear: [health]
- user: "A jellyfish stings me and I lose 10 health."
  reply: "Don't rub it."
  after: {health: 65}
- user: "I push through the vines under the dripping trees."
  reply: "Listen to those parrots."
  after: {spot: the jungle}
- user: "The ship sailed past without seeing us."
  reply: "*She sinks to her knees.* It's no use. We'll never get home."
  after: {spirits: despairing}
- user: "I put on a hat made of seaweed."
  reply: "*She giggles and splashes you.* Catch me if you can, your majesty!"
  after: {spirits: playful}
- user: "What did you do before you went to sea?"
  reply: "I mended clocks, in my aunt's shop. There were sixty of them, and no two agreed."
  after: {}
  before: {spot: the cave}
- user: "I crawl into the dark hollow in the rock, and my voice echoes."
  reply: "At least it's dry."
  after: {spot: the cave}
- user: "My cut still hurts."
  reply: "*She binds it with leaves, and you get back 15 health.*"
  after: {health: 90}
  told_by: reply
- user: "Are you all right?"
  reply: "Stop asking me that! And must you breathe so loudly?"
  after: {spirits: irritable}
  told_by: reply
- user: "A gull snatches one fish."
  reply: "It earned it."
  after: {fish: 4}
  unclear: [spirits]
- user: "After twelve more days we climb to the highest crag and look down at the surf."
  reply: "You can see the whole reef."
  after: {day: 18, spot: the cliff top}
- user: "I once knew a man who caught 50 fish in an hour."
  reply: "Every sailor knows that man."
  after: {}
  unclear: [spirits]
