user: Lena
character: Oswin
description: Oswin keeps a stall in a river market. Lena is a trader who visits it.
panel:
- {name: silver, label: "{{user}}'s purse", type: int, unit: " silver", min: 0, max: 999}
- {name: apples, label: Apples, type: int, min: 0, max: 99}
- {name: time, label: Time of day, type: choice, options: [dawn, noon, evening, midnight]}
- {name: mood, label: "{{char}}'s mood", type: choice, options: [cheerful, gloomy, furious, nervous]}
- {name: place, label: Place, type: text, max_length: 40}
before: {silver: 35, apples: 9, time: noon, mood: cheerful, place: the fruit stall}
scenes:
- user: "I pay him 4 silver."
  reply: "*He bites one of them and drops it in his box.* A pleasure doing business with you, Lena."
  after: {silver: 31}
- user: "I buy tea for 2 silver."
  reply: "It's the best on the river. My sister dries the leaves herself, you know, up in the loft."
  after: {silver: 33}
- user: "Here's ten silver for your trouble."
  reply: "That's more than it was worth."
  after: {silver: 25}
- user: "I win seven silver from the boatman."
  reply: "He never could play cards."
  after: {silver: 42}
- user: "I eat two apples."
  reply: "You'll have no stock left at that rate."
  after: {apples: 7}
- user: "I sit down on the bench and stretch my legs."
  reply: "It's a good bench. People leave all sorts of things on it."
  after: {}
  unclear: [place]
- user: "Your barrow has rolled into the river."
  reply: "*He hurls his cap to the ground and bellows.* Who left the brake off? I'll have his hide!"
  after: {mood: furious}
  unclear: [place]
- user: "I wait until the sun goes down."
  reply: "*He lights the lantern over the stall.* That's the day's trade done."
  after: {time: evening}
- user: "We go across to the customs house."
  reply: "*He wipes his damp palms and glances at the door.* I hope they don't open the third crate."
  after: {place: customs, mood: nervous}
- user: "What do you charge for a melon?"
  reply: "Five silver, or nine for two."
  after: {}
- user: "I've swept up for you."
  reply: "*He hands you six apples.* Wages."
  after: {apples: 15}
  told_by: reply
- user: "How is business?"
  reply: "*He sighs and stares at the ground.* Nobody comes any more. I don't know why I bother."
  after: {mood: gloomy}
  told_by: reply
- user: "I get up as the first light shows in the east."
  reply: "Early birds get the best pitches."
  after: {time: dawn}
  before: {time: midnight}
- user: "Is that your cat?"
  reply: "It's nobody's cat. It just sits there."
  after: {}
  before: {mood: gloomy, time: evening}
