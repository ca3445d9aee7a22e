user: Priya
character: Anselm
description: Anselm is the night guard of a museum. Priya is a conservator who works late.
panel:
- {name: battery, label: Torch battery, type: int, unit: " percent", min: 0, max: 100}
- {name: keys, label: Keys, type: int, min: 0, max: 40}
- {name: hall, label: Gallery, type: choice, options: [dinosaurs, ancient Egypt, paintings, insects]}
- {name: nerves, label: "{{char}}'s nerves", type: choice, options: [steady, terrified, sleepy, curious]}
- {name: alarm, label: Alarm ringing, type: bool}
before: {battery: 70, keys: 6, hall: paintings, nerves: steady, alarm: false}
scenes:
- user: "The torch uses up 15 percent of its battery."
  reply: "Switch it off between rooms."
  after: {battery: 55}
- user: "I charge the torch and add twenty percent."
  reply: "That should see us out."
  after: {battery: 90}
- user: "I find three keys in the drawer."
  reply: "So that's where they went."
  after: {keys: 9}
- user: "Two keys slip from my ring and fall down the drain."
  reply: "I'll have to write that up."
  after: {keys: 4}
- user: "We stop beside the mummies and the golden mask."
  reply: "I always say good evening to them."
  after: {hall: ancient Egypt}
- user: "Something moans in the dark."
  reply: "*He goes white and his knees knock.* W-what was that? Help!"
  after: {nerves: terrified}
- user: "I lean on the glass case and set off the alarm."
  reply: "Not again."
  after: {alarm: true}
  unclear: [nerves]
- user: "What's in your sandwich?"
  reply: "Egg. It's always egg. I've thought about cheese, but I never get round to it."
  after: {}
  before: {hall: insects, nerves: sleepy}
- user: "I walk under the huge skeleton of the tyrannosaur."
  reply: "He needs dusting."
  after: {hall: dinosaurs}
- user: "There's a hidden drawer in this frame."
  reply: "*He leans closer.* Really? I wonder what's inside. How does it open?"
  after: {nerves: curious}
- user: "The director carries thirty keys."
  reply: "And can never find the right one."
  after: {}
- user: "I type the code and the alarm falls silent."
  reply: "*His eyelids droop and he nods in his chair.* Wake me at six."
  after: {alarm: false, nerves: sleepy}
  before: {alarm: true}
- user: "Can I get into the store rooms?"
  reply: "*He unhooks four keys and gives them to you.*"
  after: {keys: 10}
  told_by: reply
- user: "I look at the rows of pinned beetles and butterflies."
  reply: "There are more in the basement."
  after: {hall: insects}
