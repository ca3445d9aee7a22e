user: Ravi
character: Greta
description: Greta is a mountain guide. Ravi has hired her for a long trek.
panel:
- {name: day, label: Day, type: int, min: 1, max: 365}
- {name: stamina, label: Stamina, type: int, min: 0, max: 100}
- {name: terrain, label: Terrain, type: choice, options: [pine forest, glacier, rocky ridge, river valley]}
- {name: condition, label: "{{user}}'s condition", type: choice, options: [healthy, injured, sick, hungry]}
- {name: tent, label: Tent pitched, type: bool}
before: {day: 4, stamina: 70, terrain: river valley, condition: healthy, tent: false}
scenes:
- user: "We wait out the wind for three days."
  reply: "I've known it last longer."
  after: {day: 7}
  unclear: [tent]
- user: "The climb costs me 20 stamina."
  reply: "Short steps. Steady breath."
  after: {stamina: 50}
  unclear: [terrain]
- user: "We step out onto the blue ice and rope up."
  reply: "Watch for crevasses."
  after: {terrain: glacier}
- user: "I fall and twist my ankle badly."
  reply: "Don't stand on it. I'll get the splint."
  after: {condition: injured}
  unclear: [stamina]
- user: "I put up the tent."
  reply: "Peg the corners well."
  after: {tent: true}
- user: "How long have you been guiding?"
  reply: "Sixteen seasons."
  after: {}
  before: {terrain: glacier, condition: injured, tent: true}
- user: "I take a break and get back fifteen stamina."
  reply: "Ready when you are."
  after: {stamina: 85}
- user: "Where are we now?"
  reply: "Among the tall trees. Smell the resin, and mind the cones underfoot."
  after: {terrain: pine forest}
  told_by: reply
- user: "I have a fever and I can't stop coughing."
  reply: "You're burning up."
  after: {condition: sick}
  unclear: [stamina]
- user: "The next day I take down the tent and pack it."
  reply: "Leave nothing behind."
  before: {tent: true}
  after: {day: 5, tent: false}
- user: "My stomach is growling. I haven't eaten a thing."
  reply: "There's a hut not far off."
  after: {condition: hungry}
  unclear: [stamina]
- user: "My sister once walked for forty days."
  reply: "She sounds tough."
  after: {}
- user: "*scrambles over boulders along the narrow crest, losing 8 stamina*"
  reply: "Sheer drop on both sides. Go slowly."
  after: {terrain: rocky ridge, stamina: 62}
- user: "Ten days later I'm fully recovered and feel great."
  reply: "You look it."
  before: {condition: sick}
  after: {day: 14, condition: healthy}
  unclear: [stamina, tent]
