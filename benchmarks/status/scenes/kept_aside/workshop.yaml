user: Dev
character: Halima
description: Halima builds clockwork animals. Dev is her business partner.
panel:
- {name: gears, label: Gears, type: int, min: 0, max: 500}
- {name: guilders, label: Till, type: int, unit: " guilders", min: 0, max: 9999}
- {name: season, label: Season, type: choice, options: [spring, summer, autumn, winter]}
- {name: bond, label: Partnership, type: choice, options: [close friends, polite, quarrelling]}
- {name: project, label: Project, type: text, max_length: 40}
before: {gears: 48, guilders: 210, season: spring, bond: polite, project: a brass beetle}
scenes:
- user: "I fit eleven gears into the frame."
  reply: "Gently with the small ones."
  after: {gears: 37}
  unclear: [project]
- user: "A box of 100 gears arrives for us."
  reply: "Put it under the bench."
  after: {gears: 148}
- user: "I sell the music box for 55 guilders."
  reply: "I'll miss that tune."
  after: {guilders: 265}
  unclear: [project]
- user: "The rent takes seventy guilders."
  reply: "It goes up every year."
  after: {guilders: 140}
- user: "Let's start building a mechanical owl."
  reply: "I'll draw the wings."
  after: {project: owl}
- user: "You ruined the order, and you know it!"
  reply: "Me? It was your fault! Don't you dare shout at me!"
  after: {bond: quarrelling}
- user: "Snow piles against the window as the year ends."
  reply: "Stoke the stove."
  after: {season: winter}
- user: "Who taught you to solder?"
  reply: "A plumber, who thought I was wasting it."
  after: {}
  before: {season: autumn, bond: close friends}
- user: "I couldn't have done any of this without you."
  reply: "*She hugs you.* You're the best friend I ever had."
  after: {bond: close friends}
- user: "The palace clock has 3000 gears."
  reply: "And it's still slow."
  after: {}
- user: "The long hot days of July come round."
  reply: "Prop the door open."
  after: {season: summer}
- user: "Did the baron ever settle up?"
  reply: "This morning. He paid us 120 guilders."
  after: {guilders: 330}
  told_by: reply
- user: "I spend 9 guilders on oil."
  reply: "Good, we were nearly out."
  after: {guilders: 201}
- user: "What shall we make next?"
  reply: "A singing frog. I've begun on it already."
  after: {project: frog}
  told_by: reply
