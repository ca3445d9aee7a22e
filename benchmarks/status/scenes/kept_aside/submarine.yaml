user: Pavel
character: Ines
description: Ines captains a research submarine. Pavel is a marine biologist on board.
panel:
- {name: battery, label: Battery, type: int, unit: "%", min: 0, max: 100}
- {name: samples, label: Samples collected, type: int, min: 0, max: 200}
- {name: room, label: Room, type: choice, options: [control room, laboratory, galley, sleeping quarters]}
- {name: state, label: "{{char}}'s state", type: choice, options: [relaxed, tired, frightened, curious]}
- {name: creature, label: Creature in sight, type: text, max_length: 30}
before: {battery: 80, samples: 14, room: control room, state: relaxed, creature: a cod}
scenes:
- user: "I run the floodlights and they drain 10% of the battery."
  reply: "Noted in the log."
  after: {battery: 70}
- user: "I scoop up four more samples with the robot arm."
  reply: "Label them this time."
  after: {samples: 18}
  unclear: [room]
- user: "I head to the galley to make some soup."
  reply: "Save me a bowl."
  after: {room: galley}
- user: "You've been at the helm for a long while."
  reply: "*She yawns and rubs her eyes.* I can hardly stay awake."
  after: {state: tired}
  told_by: reply
- user: "A giant squid drifts past the window."
  reply: "Camera's rolling."
  after: {creature: squid}
  unclear: [state]
- user: "I bend over the microscope among my test tubes."
  reply: "Call me if you need the centrifuge."
  after: {room: laboratory}
- user: "Where did you grow up?"
  reply: "In Porto, with three brothers."
  after: {}
  before: {room: galley, state: tired}
- user: "The hull is cracking and water is pouring in!"
  reply: "*Her face goes white and her hands shake.* We're not going to make it."
  after: {state: frightened}
- user: "I plug into the buoy and recharge the battery by 15 percent."
  reply: "Cable is secure."
  after: {battery: 95}
- user: "I trip and smash two of the samples."
  reply: "I'll get the mop."
  after: {samples: 12}
  unclear: [room, state]
- user: "I climb into my bunk and pull up the blanket."
  reply: "I'll wake you for your watch."
  after: {room: sleeping quarters}
- user: "Look at that anglerfish. Its lamp is blinking in a pattern."
  reply: "*She leans in, fascinated.* Why would it do that? Tell me more!"
  after: {creature: anglerfish, state: curious}
- user: "How deep can she go?"
  reply: "Six thousand metres, on paper."
  after: {}
- user: "Did the drone bring anything?"
  reply: "*She hands you a tray.* Seven new samples for your collection."
  after: {samples: 21}
  unclear: [room]
  told_by: reply
