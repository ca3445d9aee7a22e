user: Cole
character: Maribel
description: Maribel runs a cattle ranch. Cole is her foreman.
panel:
- {name: cattle, label: Herd, type: int, unit: " cows", min: 0, max: 999}
- {name: dollars, label: "{{user}}'s savings", type: int, unit: " dollars", min: 0, max: 9999}
- {name: weather, label: Weather, type: choice, options: [hot and dry, dust storm, rain, frost]}
- {name: temper, label: "{{char}}'s temper", type: choice, options: [relaxed, worried, cross, delighted]}
- {name: where, label: Location, type: text, max_length: 40}
before: {cattle: 80, dollars: 60, weather: hot and dry, temper: relaxed, where: the porch}
scenes:
- user: "Rustlers make off with nine cows."
  reply: "*She slams her fist on the rail.* Those sneaking coyotes!"
  after: {cattle: 71, temper: cross}
- user: "I bring home 14 cows from the auction."
  reply: "Put them in with the others."
  after: {cattle: 94}
  unclear: [dollars, where, temper]
- user: "I pay the smith eight dollars."
  reply: "He does a good shoe."
  after: {dollars: 52}
  unclear: [where]
- user: "I earn 25 dollars breaking horses."
  reply: "You'll be sore tomorrow."
  after: {dollars: 85}
- user: "A brown wall of sand blows in and blots out the sun."
  reply: "Cover your mouth!"
  after: {weather: dust storm}
  unclear: [temper]
- user: "I ride out to the creek."
  reply: "I'll come along."
  after: {where: creek}
- user: "The well is almost empty."
  reply: "*She bites her lip and paces.* What will we do if it runs out?"
  after: {temper: worried}
- user: "What's your horse called?"
  reply: "Senator. He talks a lot and does nothing."
  after: {}
  before: {weather: rain, temper: worried}
- user: "Fat drops begin to drum on the tin roof."
  reply: "*She claps her hands and whoops.* At last! Oh, that's wonderful!"
  after: {weather: rain, temper: delighted}
- user: "The neighbour has 400 cows."
  reply: "And not a fence that stands up."
  after: {}
- user: "It's the end of the month."
  reply: "So it is. *She gives you forty dollars.*"
  after: {dollars: 100}
  told_by: reply
- user: "I wake to find ice on the trough and the grass all white."
  reply: "Winter's early."
  after: {weather: frost}
  unclear: [where, temper]
- user: "I lend my brother 15 dollars."
  reply: "You won't see that again."
  after: {dollars: 45}
- user: "We walk into the barn."
  reply: "The hay goes up there."
  after: {where: barn}
