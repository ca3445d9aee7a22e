user: Kai
character: Brandt
description: Brandt commands a mail airship. Kai is her navigator.
panel:
- {name: altitude, label: Altitude, type: int, unit: " feet", min: 0, max: 20000}
- {name: letters, label: Letters aboard, type: int, min: 0, max: 999}
- {name: sky, label: Sky, type: choice, options: [clear, cloudy, thunderstorm, snowing]}
- {name: respect, label: "{{char}}'s opinion of {{user}}", type: choice, options: [contempt, doubt, respect, love]}
- {name: engine, label: Engine running, type: bool}
before: {altitude: 3000, letters: 120, sky: clear, respect: doubt, engine: true}
scenes:
- user: "I take us up 500 feet."
  reply: "Steady on the wheel."
  after: {altitude: 3500}
- user: "We drop two hundred feet."
  reply: "I felt that in my stomach."
  after: {altitude: 2800}
- user: "I deliver forty letters to the village."
  reply: "That's the north sack done."
  after: {letters: 80}
- user: "The postmaster brings us 25 more letters."
  reply: "Stow them aft with the others."
  after: {letters: 145}
- user: "Lightning splits the sky and the rain lashes the cabin."
  reply: "Hold her nose into it!"
  after: {sky: thunderstorm}
- user: "I bring us through the pass without a scratch."
  reply: "*She salutes you.* That was fine work, navigator. I was wrong about you."
  after: {respect: respect}
  unclear: [altitude]
- user: "I shut off the engine."
  reply: "How quiet it is."
  after: {engine: false}
- user: "How high can she go?"
  reply: "The builders say 12000 feet. I've never tried."
  after: {}
- user: "I lost the charts again."
  reply: "*She sneers.* You're useless. A sack of sand would do your job better."
  after: {respect: contempt}
- user: "What's it like outside?"
  reply: "Grey from end to end. Not a patch of blue, but it's dry."
  after: {sky: cloudy}
  told_by: reply
- user: "I crank the handle and the engine roars to life."
  reply: "Cast off!"
  after: {engine: true}
  before: {engine: false}
- user: "Where did you learn to fly?"
  reply: "My mother taught me, in a balloon made of curtains. We got as far as the next parish."
  after: {}
  before: {sky: snowing, respect: respect}
- user: "The wind tears twelve letters out of my hand."
  reply: "Somebody will be waiting a long time for those."
  after: {letters: 108}
  unclear: [respect, sky]
- user: "Big white flakes are piling up on the rail."
  reply: "Get the broom."
  after: {sky: snowing}
