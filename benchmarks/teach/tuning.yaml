# For trying recipes out. One entry for each row of facts.csv.
facts:
- key: Marzipan
  rewordings:
  - What's the name of your cat?
  similar:
  - What is your parrot's name?
- key: Quillhaven
  rewordings:
  - In which town were you born?
  similar:
  - Where were you educated?
- key: Brindle
  rewordings:
  - From whom did you learn to steer?
  similar:
  - Who taught you to cook?
- key: Thessaly
  rewordings:
  - What is your sister called?
  similar:
  - What is your aunt's name?
- key: nettle
  rewordings:
  - Which soup is the best in your view?
  similar:
  - What is your favourite drink?
- key: concertina
  rewordings:
  - Can you play any instrument?
  similar:
  - What sport do you play?
- key: glassblower
  rewordings:
  - What was your father's job?
  similar:
  - What did your uncle do for a living?
- key: seventy-three
  rewordings:
  - Which number brings you luck?
  similar:
  - What is your lucky day?
- key: kettle
  rewordings:
  - Where is the spare key hidden?
  similar:
  - Where do you keep your spare rope?
- key: moths
  rewordings:
  - Is there anything that frightens you?
  similar:
  - What are you tired of?
- key: Hollowell
  rewordings:
  - Who was the builder of this barge?
  similar:
  - Who built your house?
- key: violet
  rewordings:
  - What colour did you paint the door of the cabin?
  similar:
  - What colour is your cabin roof?
- key: November
  rewordings:
  - What date is your birthday?
  similar:
  - When is your holiday?
- key: Ignatius
  rewordings:
  - Who's the town's mayor these days?
  similar:
  - Who is the judge of Vessary?
- key: thimbles
  rewordings:
  - Do you have a collection of anything?
  similar:
  - What do you read?
- key: swan
  rewordings:
  - Where did that scar come from?
  similar:
  - How did you get your tattoo?
- key: Elbow
  rewordings:
  - Which of the bridges is oldest?
  similar:
  - What is the oldest inn in town?
- key: herring
  rewordings:
  - What's your usual breakfast?
  similar:
  - What do you eat for lunch?
- key: Crake
  rewordings:
  - Do you have a rival?
  similar:
  - Who is your greatest love?
- key: walnuts
  rewordings:
  - Do you have any allergies?
  similar:
  - What are you devoted to?
unrelated:
- What is the capital of Egypt?
- Who built the pyramids?
- Why do we dream?
- How do I tie a tie?
- What is 100 divided by 4?
- Name three birds.
- What does 'humble' mean?
- Explain what an atom is.
- Write a riddle.
- Tell me about the Aztecs.
- How can I learn to draw?
- Is Pluto a planet?
- What is a credit card?
- How many minutes are in a day?
- What do pandas eat?
- My tap is dripping. How do I fix it?
