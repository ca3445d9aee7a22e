user: Lena
character: Idris
description: Idris guides caravans across the desert. Lena is a mapmaker who travels with him.
panel:
- {name: day, label: Day, type: int, min: 1, max: 999}
- {name: silver, label: Silver, type: int, min: 0, max: 999}
- {name: time, label: Time of day, type: choice, options: [dawn, noon, evening, night]}
- {name: mood, label: "{{char}}'s mood", type: choice, options: [cheerful, worried, angry, sad]}
- {name: place, label: Location, type: text, max_length: 40}
before: {day: 6, silver: 40, time: dawn, mood: cheerful, place: the camp}
scenes:
- user: "I buy a new waterskin for seven silver."
  reply: "Goat hide. It will last you."
  after: {silver: 33}
- user: "We ride on for three days."
  reply: "The dunes all look alike by now."
  after: {day: 9}
  unclear: [time, place, mood]
- user: "I sell my spare compass for 15 silver."
  reply: "He would have gone higher."
  after: {silver: 55}
- user: "The sun is straight overhead and our shadows have vanished."
  reply: "We rest until the worst of the heat is over."
  after: {time: noon}
- user: "I let your camels loose as a joke."
  reply: "*He hurls his staff down and shouts.* You fool! Have you any idea what you've done?"
  after: {mood: angry}
  told_by: reply
- user: "We reach the oasis at last."
  reply: "Let the animals drink first."
  after: {place: oasis}
  unclear: [mood]
- user: "How do you tie that knot?"
  reply: "Twice around, then back through the loop."
  after: {}
  before: {time: evening, mood: worried}
- user: "Here is the map you ordered."
  reply: "*He hands you twenty silver.* As we agreed."
  after: {silver: 60}
  told_by: reply
- user: "Idris, I'm so sorry. Your old camel has died."
  reply: "*Tears run into his beard.* She carried me since I was young."
  after: {mood: sad}
- user: "I lie on my blanket in the dark and count the stars."
  reply: "That bright one points north."
  after: {time: night}
  unclear: [place]
- user: "*gives the gatekeeper 4 silver and walks into the bazaar*"
  reply: "Keep close to me in this crowd."
  after: {silver: 36, place: bazaar}
- user: "They say the sultan owns a thousand silver cups."
  reply: "They say many things."
  after: {}
- user: "The next well is dry and the scouts haven't come back."
  reply: "*He paces, biting his nails.* I don't like this. What if something has happened to them?"
  after: {mood: worried}
  unclear: [place]
- user: "Five days later the wind finally drops."
  reply: "Then we load up and go."
  after: {day: 11}
  unclear: [time, mood]
