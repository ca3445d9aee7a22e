user: Remy
character: Sol
description: Sol sings in a touring band. Remy is its drummer.
panel:
- {name: week, label: Tour, type: int, prefix: "week ", min: 1, max: 99}
- {name: fans, label: Fans, type: int, min: 0, max: 99999}
- {name: cash, label: Cash, type: int, unit: " euros", min: 0, max: 9999}
- {name: doing, label: Doing, type: choice, options: [rehearsing, performing, driving, sleeping]}
- {name: feeling, label: "{{char}}'s feeling", type: choice, options: [proud, embarrassed, tired, jealous]}
before: {week: 2, fans: 300, cash: 150, doing: rehearsing, feeling: proud}
scenes:
- user: "Three weeks go by."
  reply: "And not one clean shirt among us."
  after: {week: 5}
  unclear: [doing, feeling]
- user: "I give the mechanic 60 euros."
  reply: "Will it start now?"
  after: {cash: 90}
  unclear: [doing]
- user: "The club pays us ninety euros."
  reply: "Put it somewhere safe."
  after: {cash: 240}
  unclear: [doing]
- user: "Our song gets us 45 new fans."
  reply: "They even spelled my name right."
  after: {fans: 345}
- user: "I take the wheel of the van and pull onto the motorway."
  reply: "*She yawns and rubs her eyes.* I can barely stay awake."
  after: {doing: driving, feeling: tired}
- user: "We walk out on stage and the crowd roars."
  reply: "Good evening! One, two, three, four!"
  after: {doing: performing}
  unclear: [feeling]
- user: "You sang the wrong words last night."
  reply: "*She turns red and hides her face.* Did everyone notice?"
  after: {feeling: embarrassed}
- user: "Thirty fans leave us over the new album."
  reply: "They'll be back."
  after: {fans: 270}
  unclear: [feeling]
- user: "What's your favourite chord?"
  reply: "The one I can't play."
  after: {}
  before: {doing: driving, feeling: tired}
- user: "The other band got the big contract."
  reply: "Why them? It should have been us. They get everything."
  after: {feeling: jealous}
- user: "I crawl into my bunk and close my eyes."
  reply: "Night, Remy."
  after: {doing: sleeping}
  unclear: [feeling]
- user: "I buy new drumsticks."
  reply: "Fifteen euros gone, just like that."
  after: {cash: 135}
  told_by: reply
- user: "A stadium like that holds 20000 people."
  reply: "One day."
  after: {}
  unclear: [feeling]
- user: "Let's run through the chorus again until we have it right."
  reply: "From the top, then, slowly."
  after: {doing: rehearsing}
  before: {doing: driving}
