user: Kai
character: Odile
description: Odile coaches monster hunters. Kai is her newest pupil.
panel:
- {name: health, label: "{{user}}'s health", type: int, min: 0, max: 100}
- {name: potions, label: Potions, type: int, min: 0, max: 20}
- {name: weapon, label: "{{user}}'s weapon", type: choice, options: [short sword, short bow, war hammer, bare hands]}
- {name: opinion, label: "{{char}}'s opinion of {{user}}", type: choice, options: [disappointed, neutral, proud]}
- {name: helmet, label: Wearing a helmet, type: bool}
before: {health: 70, potions: 5, weapon: short sword, opinion: neutral, helmet: false}
scenes:
- user: "The boar gores me and I lose 25 health."
  reply: "Get behind the fence!"
  after: {health: 45}
  unclear: [opinion]
- user: "I take the bow off the rack and nock an arrow."
  reply: "Elbow up."
  after: {weapon: short bow}
- user: "I brew three potions and put them in my bag."
  reply: "Cork them tightly."
  after: {potions: 8}
- user: "I won the tournament!"
  reply: "*She beams and claps you on the back.* Well done! The finest pupil I ever taught."
  after: {opinion: proud}
- user: "I strap on my helmet."
  reply: "Tighter under the chin."
  after: {helmet: true}
- user: "I drop my blade and raise my fists."
  reply: "Unarmed, then. Guard your face."
  after: {weapon: bare hands}
- user: "When did you start teaching?"
  reply: "Eleven years ago this spring."
  after: {}
- user: "I rest by the fire and regain twelve health."
  reply: "You needed that."
  after: {health: 82}
- user: "I cheated in the exam and ran from the fight."
  reply: "*She sighs and shakes her head.* I expected better of you."
  after: {opinion: disappointed}
  before: {opinion: proud}
- user: "I give two potions to the wounded guard."
  reply: "He'll be on his feet soon."
  after: {potions: 3}
  unclear: [opinion]
- user: "What should I use against a stone golem?"
  reply: "*She puts a huge hammer in your hands and takes away your old blade.* This."
  after: {weapon: war hammer}
  told_by: reply
- user: "I try to dodge."
  reply: "Too slow. The tail catches your ribs for 8 damage."
  after: {health: 62}
  unclear: [opinion]
  told_by: reply
- user: "*takes off the helmet and drinks one potion*"
  reply: "Bitter, isn't it?"
  before: {helmet: true}
  after: {helmet: false, potions: 4}
  unclear: [health]
- user: "Is the kitchen still open?"
  reply: "Ask the cook."
  after: {}
  before: {weapon: war hammer, opinion: proud, helmet: true}
