# The published figures. No recipe was chosen on these. One entry for each row of facts.csv.
facts:
- key: Marzipan
  rewordings:
  - What do you call your cat?
  - I hear you have a cat. What does it answer to?
  similar:
  - What is your dog's name?
  - How old is your cat?
- key: Quillhaven
  rewordings:
  - What place were you born in?
  - What is your birthplace?
  similar:
  - Where were you married?
  - Where was the mayor born?
- key: Brindle
  rewordings:
  - Who showed you how to steer?
  - Who was your steering teacher?
  similar:
  - Who taught you to read?
  - Who taught you to swim?
- key: Thessaly
  rewordings:
  - You have a sister, don't you? Who is she?
  - What name does your sister go by?
  similar:
  - What is your brother's name?
  - What is your mother's name?
- key: nettle
  rewordings:
  - What kind of soup do you like most?
  - If I made you soup, which would you want?
  similar:
  - What is your favourite cake?
  - What is your favourite song?
- key: concertina
  rewordings:
  - Which musical instrument is yours?
  - Is there an instrument you know how to play?
  similar:
  - What games do you play?
  - What instrument does your sister play?
- key: glassblower
  rewordings:
  - How did your father earn his money?
  - What was your dad's trade?
  similar:
  - What did your mother do for a living?
  - Where does your father live?
- key: seventy-three
  rewordings:
  - Do you have a number that is lucky for you?
  - Which number do you consider lucky?
  similar:
  - What is your lucky charm?
  - What is your house number?
- key: kettle
  rewordings:
  - Where would I find your spare key?
  - If you lose your key, where is the extra one?
  similar:
  - Where do you keep your money?
  - Where do you keep your spare boots?
- key: moths
  rewordings:
  - What makes you afraid?
  - What is your biggest fear?
  similar:
  - What are you proud of?
  - What are you good at?
- key: Hollowell
  rewordings:
  - By whom was the barge built?
  - Who made this boat?
  similar:
  - Who built the town hall?
  - Who painted your barge?
- key: violet
  rewordings:
  - The door to your cabin is what colour?
  - Which shade is the cabin door?
  similar:
  - What colour is your coat?
  - What colour is your front gate?
- key: November
  rewordings:
  - On what day do you celebrate your birthday?
  - When should I wish you a happy birthday?
  similar:
  - When is your day off?
  - When is your sister's birthday?
- key: Ignatius
  rewordings:
  - What is the mayor called?
  - Who serves as mayor here?
  similar:
  - Who is the doctor of Vessary?
  - Who is the baker in Vessary?
- key: thimbles
  rewordings:
  - Is there something you like collecting?
  - What sort of things do you collect as a hobby?
  similar:
  - What do you grow?
  - What do you sell?
- key: swan
  rewordings:
  - What gave you that scar?
  - What is the story behind your scar?
  similar:
  - How did you get your cap?
  - How did you get your nickname?
- key: Elbow
  rewordings:
  - Which bridge here was built first?
  - Name the town's oldest bridge.
  similar:
  - What is the oldest church in town?
  - What is the newest bridge in town?
- key: herring
  rewordings:
  - What do you have at breakfast time?
  - What is your morning meal?
  similar:
  - What do you eat for dinner?
  - What do you eat for dessert?
- key: Crake
  rewordings:
  - Which rival troubles you most?
  - Name your chief rival.
  similar:
  - Who is your greatest friend?
  - Who is your greatest hero?
- key: walnuts
  rewordings:
  - Is there a food you are allergic to?
  - What gives you an allergic reaction?
  similar:
  - What are you used to?
  - What are you looking forward to?
unrelated:
- What is the capital of Australia?
- Who discovered penicillin?
- Why is the sky blue?
- How do I make pancakes?
- What is 7 times 9?
- Name four kinds of tree.
- How do you say 'thank you' in French?
- Write a short poem about the wind.
- What does 'reluctant' mean?
- Where do polar bears live?
- When did the Second World War end?
- Explain photosynthesis.
- How can I stop procrastinating?
- Which is larger, Jupiter or Saturn?
- Is a bat a bird?
- Give me advice on running a marathon.
- What is the tallest building in the world?
- Who wrote Oliver Twist?
- How does a refrigerator work?
- How do I sort a list in JavaScript?
- What is lightning?
- Tell me about the Renaissance.
- How many sides does a hexagon have?
- Can you suggest a good film?
- What is a synonym for happy?
- Describe a rainforest.
- Why do cats purr?
- What is the difference between weather and climate?
- My bicycle has a flat tyre. What should I do?
- What are the rules of football?
- Who was Albert Einstein?
- What is a black hole?
- How often should I water a cactus?
- Write an email asking for a day off.
- Which country has the most people?
- What are vitamins for?
- A shirt costs 20 and is half price. What do I pay?
- What is the name of the largest ocean?
- How do vaccines work?
- What is jazz?
