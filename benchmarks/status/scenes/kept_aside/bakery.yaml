user: Nell
character: Otto
description: Otto is a master baker. Nell has just become his partner in the shop.
panel:
- {name: till, label: Money in the till, type: int, unit: " euros", min: 0, max: 9999}
- {name: loaves, label: Loaves, type: int, min: 0, max: 200}
- {name: shop, label: Shop, type: choice, options: [empty, crowded, closed]}
- {name: feeling, label: "{{char}} feels", type: choice, options: [happy, embarrassed, furious, nervous]}
- {name: oven, label: Oven on, type: bool}
before: {till: 120, loaves: 24, shop: empty, feeling: happy, oven: true}
scenes:
- user: "I bake twelve more loaves."
  reply: "Top shelf."
  after: {loaves: 36}
- user: "A coach party pours in and the queue goes out of the door."
  reply: "Next, please!"
  after: {shop: crowded}
  unclear: [feeling]
- user: "I pay the miller 45 euros."
  reply: "Get a receipt."
  after: {till: 75}
- user: "Your apron is on backwards and everyone saw."
  reply: "*He blushes and hides his face.* Oh dear. How silly I must look."
  after: {feeling: embarrassed}
  unclear: [shop]
- user: "I switch off the oven."
  reply: "Leave its door ajar."
  after: {oven: false}
- user: "Why rye?"
  reply: "It keeps for eight days."
  after: {}
  before: {shop: closed, feeling: nervous, oven: false}
- user: "A customer pays us nine euros for a cake."
  reply: "Box it up nicely."
  after: {till: 129}
  unclear: [shop]
- user: "I lock the door and pull down the shutters."
  reply: "That's us done until tomorrow."
  after: {shop: closed}
  unclear: [oven]
- user: "I sell five loaves."
  reply: "The seeded ones always go first."
  after: {loaves: 19}
  unclear: [till, shop]
- user: "The rival baker has copied your recipe."
  reply: "*He slams his fist on the counter.* That scoundrel! How dare he!"
  after: {feeling: furious}
- user: "The food critic will be here any minute."
  reply: "*He wrings his hands.* What if she hates it? My knees are knocking."
  after: {feeling: nervous}
- user: "A new mixer costs 800 euros."
  reply: "The old one still turns."
  after: {}
- user: "Has the hotel settled its bill?"
  reply: "Just now. I've put the seventy euros in the till."
  after: {till: 190}
  told_by: reply
- user: "*waves the last customer out and fires up the oven*"
  reply: "Not a soul left. Listen to that quiet."
  before: {shop: crowded, oven: false}
  after: {shop: empty, oven: true}
  unclear: [feeling]
