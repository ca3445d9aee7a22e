user: Sam
character: Yara
description: Yara is the skipper of a trading schooner. Sam is her mate.
panel:
- {name: weather, label: Weather, type: choice, options: [clear, foggy, stormy, snowing]}
- {name: ship, label: The ship is, type: choice, options: [in port, at sea, aground]}
- {name: rations, label: Rations, type: int, min: 0, max: 300}
- {name: crew, label: Crew, type: int, unit: " sailors", min: 0, max: 60}
- {name: days, label: Days on the voyage, type: int, min: 0, max: 999}
before: {weather: clear, ship: at sea, rations: 50, crew: 14, days: 20}
scenes:
- user: "Thunder cracks and a gale tears at the sails."
  reply: "Reef the main!"
  after: {weather: stormy}
- user: "We eat six rations."
  reply: "Biscuit again."
  after: {rations: 44}
- user: "We tie up at the quay and I hire three sailors."
  reply: "Show them their hammocks."
  after: {ship: in port, crew: 17}
- user: "Four days pass without incident."
  reply: "I've nearly finished my book."
  after: {days: 24}
- user: "What was that noise?"
  reply: "We've run onto a sandbank. She's stuck fast and won't move."
  after: {ship: aground}
  told_by: reply
- user: "Why did you name her the Petrel?"
  reply: "My mother liked the bird."
  after: {}
  before: {weather: foggy, ship: in port}
- user: "I buy 30 rations and stow them below."
  reply: "Keep them dry."
  after: {rations: 80}
  before: {ship: in port}
- user: "We cast off and sail out until the land is gone."
  reply: "Nothing but open water now."
  before: {ship: in port}
  after: {ship: at sea}
  unclear: [days]
- user: "Is everyone aboard?"
  reply: "No. Two sailors deserted and they aren't coming back."
  after: {crew: 12}
  before: {ship: in port}
  told_by: reply
- user: "A dense mist closes in and hides the bow."
  reply: "Ring the bell every minute."
  after: {weather: foggy}
- user: "Rats have spoiled eleven of our rations."
  reply: "Over the side with them."
  after: {rations: 39}
- user: "I once served on a ship with ninety hands."
  reply: "Sounds crowded."
  after: {}
- user: "*brushes the falling flakes off the rail*"
  reply: "The whole deck's turning white."
  after: {weather: snowing}
- user: "After two more days the wind dies and the sun comes out."
  reply: "Not a cloud left."
  before: {weather: stormy}
  after: {days: 22, weather: clear}
