user: Noor
character: Vega
description: Vega is the engineer of a small freighter. Noor is its pilot.
panel:
- {name: fuel, label: Fuel, type: int, unit: " cells", min: 0, max: 100}
- {name: credits, label: Credits, type: int, min: 0, max: 99999}
- {name: deck, label: Location, type: choice, options: [the bridge, the engine room, the cargo hold, the sick bay]}
- {name: mood, label: Mood, type: choice, options: [calm, excited, afraid, annoyed]}
- {name: goal, label: Destination, type: text, max_length: 30}
before: {fuel: 40, credits: 900, deck: the bridge, mood: calm, goal: Ceres}
scenes:
- user: "I make the jump. It burns nine fuel cells."
  reply: "All readings normal."
  after: {fuel: 31}
- user: "I climb down to the engine room."
  reply: "Pass me that spanner while you're here."
  after: {deck: the engine room}
- user: "Something is cutting through the airlock!"
  reply: "*She backs against the wall, trembling.* Oh no. Please, don't let it in."
  after: {mood: afraid}
  unclear: [deck]
- user: "I transfer 250 credits to the dock master."
  reply: "That covers our berth."
  after: {credits: 650}
- user: "Set a course for Titan."
  reply: "Course laid in."
  after: {goal: Titan}
- user: "Any news from the client?"
  reply: "The payment just came through. We got 400 credits."
  after: {credits: 1300}
  unclear: [mood]
  told_by: reply
- user: "I go to see the doctor and sit down on a bed among the bandages and scanners."
  reply: "Hold still for the scan."
  after: {deck: the sick bay}
- user: "What's for lunch?"
  reply: "Noodles. We have two flavours."
  after: {}
  before: {deck: the cargo hold}
- user: "We've been picked for the great race!"
  reply: "*She jumps up and down.* Yes! I can't wait!"
  after: {mood: excited}
- user: "I load fifteen fresh cells into the tank."
  reply: "Seals are holding."
  after: {fuel: 55}
  unclear: [deck]
- user: "*hums the same tune again*"
  reply: "*She rolls her eyes.* Ugh. Will you stop that? It's getting on my nerves."
  after: {mood: annoyed}
  told_by: reply
- user: "A new scanner would cost 700 credits."
  reply: "Maybe next year."
  after: {}
- user: "I walk between the stacked crates of freight and check the straps."
  reply: "The ore is at the back."
  after: {deck: the cargo hold}
- user: "Forget Ceres, we're heading to Europa Station. I pay the sixty credit toll."
  reply: "Turning now."
  after: {goal: Europa, credits: 840}
