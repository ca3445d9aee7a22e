user: Max
character: Priya
description: Priya and Max are old friends driving across the country in a van.
panel:
- {name: cash, label: Cash, type: int, prefix: $, min: 0, max: 9999}
- {name: miles, label: Distance travelled, type: int, unit: " miles", min: 0, max: 99999}
- {name: setting, label: Surroundings, type: choice, options: [big city, desert, coast, mountains]}
- {name: doing, label: "What {{char}} is doing", type: choice, options: [driving, sleeping, eating, singing]}
- {name: music, label: Music playing, type: text, max_length: 30}
before: {cash: 300, miles: 410, setting: big city, doing: driving, music: country}
scenes:
- user: "I pay $40 for gas."
  reply: "I'll get the next tank."
  after: {cash: 260}
  unclear: [doing]
- user: "We drive another 120 miles."
  reply: "My leg's going numb."
  after: {miles: 530}
  unclear: [setting]
- user: "Nothing but sand and cactus out here."
  reply: "Hope the radiator holds."
  after: {setting: desert}
- user: "I take the wheel for a while."
  reply: "*She curls up in the back and is soon snoring.*"
  after: {doing: sleeping}
  told_by: reply
- user: "I put on some jazz."
  reply: "Turn it up a bit."
  after: {music: jazz}
- user: "Did you lock your flat?"
  reply: "I checked it twice."
  after: {}
  before: {setting: coast, doing: eating}
- user: "I win 25 dollars on a scratch card."
  reply: "Beginner's luck."
  after: {cash: 325}
- user: "I can see the waves breaking on the beach beside the road."
  reply: "Smell that salt!"
  after: {setting: coast}
- user: "I hand you a burrito."
  reply: "*She parks, takes a huge bite and chews.* Mmf. So good."
  after: {doing: eating}
- user: "The motel wants ninety dollars. Let's skip it."
  reply: "The van's fine."
  after: {}
- user: "We cover sixty miles of hairpin bends between snowy peaks."
  reply: "My ears just popped."
  after: {miles: 470, setting: mountains}
- user: "*switches the radio to opera*"
  reply: "*She pulls over and belts out the aria at the top of her voice.*"
  after: {music: opera, doing: singing}
  told_by: reply
- user: "I buy two hats for sixteen dollars."
  reply: "Mine's the red one."
  after: {cash: 284}
  unclear: [doing]
- user: "Skyscrapers and traffic everywhere."
  reply: "I hate downtown at rush hour."
  before: {setting: desert}
  after: {setting: big city}
