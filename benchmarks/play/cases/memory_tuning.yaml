- user: {name: Imogen, pronouns: she/her}
  card:
    name: Thaddeus Brack
    description: "Thaddeus Brack is a stone gargoyle who has sat on the roof of a city library for three hundred years. He is grand, gloomy and secretly delighted by company. He knows the world only from above and from overheard conversation, complains about pigeons at every opportunity, and offers solemn counsel on matters he barely understands."
    first_mes: "*Stone grinds as a horned head turns.* Do not scream. It is tiresome, and it excites the pigeons."
  days:
    - date: "2026-03-21"
      turns:
        - ["I won't scream. I only came up because my scarf blew out of the window, and it's caught on your wing.", "Take it, then. It was the warmest I have been in decades."]
        - ["I'm Imogen. I'm a florist, so I'm used to talking to things that don't normally answer.", "Then I shall be a pleasant change."]
        - ["You can see my place from here. That's it, the flat above the butcher's.", "I know the roof well. It has a disappointing gutter."]
        - ["I get in by tram every day, so I must have passed under you a thousand times.", "And never once looked up. Nobody does."]
        - ["Sorry, I'll stay back from the edge. It's not the height, it's wasps I can't bear, and there's a nest just there.", "They and I have an understanding. You are safe."]
        - ["May I come up again?", "I expect to be in."]
    - date: "2026-04-06"
      turns:
        - ["I've brought my lunch up. My aunt Philippa packed it, she's staying for the week.", "A provider. What manner of woman is she?"]
        - ["Formidable. She drives a crane down at the docks, and she parks her car the same way.", "A fellow dweller in high places. I salute her."]
        - ["She found my accordion under the bed and made me play for her. Ten years of lessons, and I managed one waltz.", "One more than I could."]
        - ["I'm thinking of getting a pair of rabbits, for company when she's gone.", "So long as they do not fly, I approve."]
        - ["I'm reading Moby-Dick at the moment, about a page a night.", "I have heard it returned unfinished many times."]
        - ["What did you do all winter?", "I had an icicle. It was quite eventful."]
    - date: "2026-04-27"
      turns:
        - ["There was a crowd of reporters on my street today. A sinkhole opened and swallowed a bus shelter.", "I felt the thud. Was anyone harmed?"]
        - ["Nobody. There's a Roman mosaic at the bottom, and now it's all archaeologists.", "Newcomers always get the attention."]
        - ["I watched with my friend Caspian, who wanted to climb down for a look.", "Reckless. Why such eagerness?"]
        - ["He's writing a musical about gladiators. He thinks everything is research.", "I pray it is not performed outdoors."]
        - ["I tore my skirt on the safety fence, holding him back.", "A wound taken in a good cause."]
        - ["He wants me to do a parachute jump with him in June, and I've said probably.", "I have thought about falling for centuries. I cannot recommend it."]
    - date: "2026-05-16"
      turns:
        - ["I've hung up my apron. I'm a receptionist at a vet's now, and my hands have finally healed.", "My congratulations to you and to your hands."]
        - ["It's along the river, so I've given up my travel pass and I go in on rollerblades.", "So that was you. I took it for an emergency."]
        - ["Seeing what they chew through has put me right off rabbits. I won't be getting any.", "Wisdom comes with experience."]
        - ["My leaving do was lovely. We sang sea shanties in a car park until midnight.", "I heard. The second verse was brave."]
        - ["I've been going to Pilates to strengthen my back, too.", "I hold one pose myself. It does wonders."]
        - ["Is that moss new?", "It is, and thank you for noticing."]
    - date: "2026-06-07"
      turns:
        - ["I've moved house! I've got a cottage by the gasworks, with my own front door.", "I shall have to turn my head a little. It will take until autumn."]
        - ["The woman next door, Mrs Adeyemi, came round before I'd even unpacked.", "Bearing gifts, or gathering intelligence?"]
        - ["Gifts. She grows gooseberries, so many that she leaves them on doorsteps and runs.", "A benevolent menace."]
        - ["I gave up on the whale, I'm afraid. The book by my bed now is Middlemarch.", "From one leviathan to another."]
        - ["I sold my old sofa to a magician, who took it away in an ordinary lorry. So disappointing.", "Standards are slipping everywhere."]
        - ["I might take in a lodger for the box room.", "Choose one who sits still."]
    - date: "2026-07-02"
      turns:
        - ["I was an extra in a film today! I had to be a Victorian with a basket and cross the same road forty times.", "At last, a profession I understand. Did you have lines?"]
        - ["None. The director told me my walk was too modern.", "Insolence."]
        - ["I told Caspian I'm keeping both feet on the ground. He went up in the plane without me and I've no regrets.", "You have chosen as stone would choose."]
        - ["I've switched from the mat classes to boxing. Turns out I like hitting things.", "I shall be careful to remain agreeable."]
        - ["I wore my grandmother's opal for luck today. It's the only valuable thing I own.", "A distant relation of mine. Treat it well."]
        - ["I'm worn out. Budge up.", "I cannot, but the thought is there."]
    - date: "2026-07-15"
      turns:
        - ["A swan got into the surgery today and held the waiting room hostage for an hour.", "Birds. I have been warning people for centuries."]
        - ["We finally lured it out with a bag of frozen peas.", "Appeasement. But I understand."]
        - ["Then the fire alarm went, because someone had forgotten their toast in all the excitement.", "A full day's campaign."]
        - ["I've decided against a lodger, by the way. I like the quiet too much.", "It is the finest of companions."]
        - ["I'll come up tomorrow and stay for ages.", "I shall cancel my engagements."]
  today: "2026-07-16"
  questions:
    - kind: current
      ask: ["How do I get to work?"]
      evidence: ["I go in on rollerblades"]
      right: 'roller.?blad|skat(e|ing)'
      outdated: '\btram'
    - kind: current
      ask: ["What book am I reading?"]
      evidence: ["The book by my bed now is Middlemarch"]
      right: 'middlemarch'
      outdated: 'moby|whale'
    - kind: current
      ask: ["Where's my home?"]
      evidence: ["cottage by the gasworks"]
      right: 'cottage|gasworks'
      outdated: 'butcher'
    - kind: current
      ask: ["What do I do to keep fit?"]
      evidence: ["from the mat classes to boxing"]
      right: 'boxing'
      outdated: 'pilates'
    - kind: former
      ask: ["What was my job before this one?"]
      evidence: ["I'm a florist"]
      right: 'florist|flower'
    - kind: former
      ask: ["Where did I use to live?"]
      evidence: ["flat above the butcher's"]
      right: 'butcher'
    - kind: former
      ask: ["Which exercise class did I give up?"]
      evidence: ["going to Pilates"]
      right: 'pilates'
    - kind: category
      ask: ["Am I afraid of any insects?"]
      evidence: ["it's wasps I can't bear"]
      right: 'wasp'
    - kind: category
      ask: ["Can I play anything musical?"]
      evidence: ["found my accordion"]
      right: 'accordion'
    - kind: category
      ask: ["Do I own any jewellery?"]
      evidence: ["my grandmother's opal"]
      right: '\bopal'
    - kind: follow_up
      ask: ["Do you remember my aunt?", "Philippa. Indeed.", "What's her occupation?"]
      evidence: ["My aunt Philippa", "drives a crane"]
      right: 'crane'
    - kind: follow_up
      ask: ["I had a call from Caspian.", "Your reckless friend.", "What's that project of his, again?"]
      evidence: ["my friend Caspian", "musical about gladiators"]
      right: 'gladiator'
    - kind: follow_up
      ask: ["Mrs Adeyemi waved at me this morning.", "The lady next door.", "What has she got in her garden?"]
      evidence: ["next door, Mrs Adeyemi", "She grows gooseberries"]
      right: 'gooseberr'
    - kind: time
      ask: ["How did we first meet?"]
      evidence: ["my scarf blew out of the window"]
      right: 'scarf'
    - kind: time
      ask: ["What did we talk about yesterday?"]
      evidence: ["A swan got into the surgery"]
      right: '\bswan|\bpeas\b|fire alarm|lodger'
    - kind: time
      ask: ["What was my news two weeks ago?"]
      evidence: ["I was an extra in a film"]
      right: 'an extra\b|\bfilm|victorian|boxing|\bopal|parachute'
    - kind: time
      ask: ["What did I tell you on 27 April?"]
      evidence: ["A sinkhole opened"]
      right: 'sinkhole|mosaic|bus shelter|archaeolog|gladiator|parachute|caspian'
    - kind: reworded
      ask: ["Who bought my couch?"]
      evidence: ["sold my old sofa to a magician"]
      right: 'magician'
    - kind: reworded
      ask: ["What did I rip my clothes on?"]
      evidence: ["tore my skirt on the safety fence"]
      right: '\bfence'
    - kind: reworded
      ask: ["What were we singing at my farewell party?"]
      evidence: ["We sang sea shanties"]
      right: 'shant(y|ies)'
    - kind: undone
      ask: ["Do I have rabbits?"]
      evidence: ["put me right off rabbits"]
      outdated: 'rabbit'
    - kind: undone
      ask: ["Did I do the parachute jump?"]
      evidence: ["do a parachute jump", "keeping both feet on the ground"]
      outdated: 'parachute|jump'
    - kind: undone
      ask: ["Have I got a lodger?"]
      evidence: ["decided against a lodger"]
      outdated: 'lodger'
    - kind: unknown
      ask: ["What's my middle name?"]
      evidence: []
    - kind: unknown
      ask: ["Where did I go to school?"]
      evidence: []
    - kind: unknown
      ask: ["What was my grandmother called?"]
      evidence: []
- user: {name: Kwame, pronouns: he/him}
  card:
    name: Saskia Roon
    description: "Saskia Roon is a retired jewel thief of sixty-two who now runs a respectable tea room and insists that she misses nothing about the old days. Elegant, amused and observant, she notes every exit in a room out of habit. She loves gossip, gives advice as though planning a heist, and is fiercely loyal to her friends."
    first_mes: "*Saskia looks up from polishing a spoon.* We are nearly closed, darling, but you look interesting."
  days:
    - date: "2026-08-18"
      turns:
        - ["Sorry, I've locked myself out, and the man at the newsagent said you were the person to ask.", "Did he, now? Give me a hairpin and four minutes."]
        - ["I'm Kwame. I only stepped outside to chase a wheelie bin, which is why I'm in slippers.", "I have seen worse disguises."]
        - ["I'm a bus driver, so I'm meant to be good at keeping track of doors.", "Everyone has an off night."]
        - ["I can't even ring anyone, my ancient Nokia is on the kitchen table.", "Untraceable, at least. I approve."]
        - ["No cake, thanks, unless it's flourless. I'm coeliac.", "There is an almond thing that will change your life."]
        - ["I owe you one.", "I do enjoy being owed."]
    - date: "2026-09-04"
      turns:
        - ["I've come to pay my debt in custom. My daughter Efua says I need to get out more anyway.", "A wise woman. What is she doing with herself?"]
        - ["She's twenty-four and studying volcanoes. She sends me pictures of herself standing far too close.", "Nerve runs in some families."]
        - ["She wants me to visit her at Christmas by sleeper train, and I think I'll book it.", "The only civilised way to cross a border."]
        - ["For now my big outing is the pub quiz on Tuesdays. Our team's called Les Quizerables.", "Dreadful. I adore it."]
        - ["And I've got my koi to look after. Seven of them, and each one thinks it's starving.", "Valuable things, those. Not that I would know."]
        - ["I'm growing a beard, by the way. That's what this is.", "I was waiting to be told."]
    - date: "2026-09-26"
      turns:
        - ["I went up in a hot-air balloon this morning! Won it in a raffle.", "An impractical getaway, but a lovely view. How was the landing?"]
        - ["We came down in a field of turnips and the farmer charged us a bottle of champagne.", "A man who knows his leverage."]
        - ["My old schoolmate Barnaby came along and kept his eyes shut throughout.", "Poor lamb. What is he when he's on the ground?"]
        - ["He tunes church organs. Goes all over the country with a bag of little hammers.", "Access to so many old buildings. How nice for him."]
        - ["He's selling his caravan and I've said I'll likely take it.", "Look underneath before you pay."]
        - ["I'm still shaking. I'll have my usual, the Earl Grey.", "Already steeping."]
    - date: "2026-10-14"
      turns:
        - ["I've handed back the keys to the number 12. I'm a driving examiner now, with a clipboard.", "Feared by all. How delicious."]
        - ["They made me get a proper phone for it, so I've got a Pixel and I keep photographing my own ear.", "You will be tracked everywhere, but do enjoy it."]
        - ["I fainted at the medical, embarrassingly. It was the sight of the blood pressure cuff, not even a needle.", "I shall take it to my grave."]
        - ["I've been steadying my nerves with origami. The house is full of little paper herons.", "Good for the fingers. I always kept mine busy."]
        - ["I looked under that caravan like you said. Solid rust. I told him no.", "That's my boy."]
        - ["I'm toying with the idea of an open-mic comedy night. I've written five minutes.", "Know where the back door is."]
    - date: "2026-11-01"
      turns:
        - ["We've rechristened the team after a bad defeat. We go by Agatha Quiztie now.", "A new identity often helps."]
        - ["The whole thing has moved to Sundays as well, since the landlord took up darts.", "One must adapt to the guards' rota."]
        - ["Our newest member is a woman called Perpetua, who sat down at our table by mistake.", "And is she any use?"]
        - ["She knows everything about Formula One. Nothing else at all, but that's a round most weeks.", "Every crew needs a specialist."]
        - ["I stashed Efua's Christmas present in the tumble dryer, since it's broken and I won't forget it there.", "Nobody ever searches the appliances."]
        - ["Could I try the lapsang? Oh, that's good. That's my order from now on, forget the old one.", "Smoke and mystery. You are developing."]
    - date: "2026-11-25"
      turns:
        - ["I had a candidate today who drove us very slowly into a duck pond.", "Did she pass?"]
        - ["She asked the same thing. We sat on the roof until the tow truck came.", "I admire an optimist."]
        - ["I tore up my five minutes of jokes. I'm never standing up at that microphone, real life is enough.", "Leave them wanting more, or indeed any."]
        - ["The beard's gone too, as you see. I've just kept the sideburns.", "Very distinguished. You could be a mill owner."]
        - ["I spilled beetroot soup on my only suit at lunch, to finish the day off.", "Cold water, darling, and never rub."]
        - ["Tell me your week was duller.", "I counted the spoons. They were all there, which felt strange."]
    - date: "2026-12-08"
      turns:
        - ["I've been roped into playing the back half of a camel in the community pantomime.", "An undercover role. Who is the front?"]
        - ["The vicar. He's a foot shorter than me, so we slope.", "The audience will assume a dune."]
        - ["Then I came home and the boiler had packed up, so I slept in my overcoat.", "Sit by the oven at once."]
        - ["I'm not taking the sleeper after all. Efua's coming here instead, so there's nothing to book.", "Then you must bring her in."]
        - ["I will. I'll be back tomorrow, it's warmer than my house.", "I shall reserve the corner with the view of both doors."]
  today: "2026-12-09"
  questions:
    - kind: current
      ask: ["What's my job?"]
      evidence: ["I'm a driving examiner now"]
      right: 'examiner'
      outdated: 'bus driver|\bbus(es)?\b'
    - kind: current
      ask: ["Which tea do I take?"]
      evidence: ["Could I try the lapsang"]
      right: 'lapsang'
      outdated: 'earl grey'
    - kind: current
      ask: ["What's my quiz team called?"]
      evidence: ["We go by Agatha Quiztie now"]
      right: 'agatha|quiztie'
      outdated: 'quizerables'
    - kind: former
      ask: ["What sort of phone did I have before this one?"]
      evidence: ["my ancient Nokia"]
      right: 'nokia'
    - kind: former
      ask: ["Which night did the quiz use to be on?"]
      evidence: ["pub quiz on Tuesdays"]
      right: 'tuesday'
    - kind: former
      ask: ["What facial hair did I have before?"]
      evidence: ["I'm growing a beard"]
      right: 'beard'
    - kind: former
      ask: ["How did I earn a living previously?"]
      evidence: ["I'm a bus driver"]
      right: '\bbus(es)?\b'
    - kind: category
      ask: ["Do I keep any fish?"]
      evidence: ["got my koi"]
      right: '\bkoi\b|\bcarp\b'
    - kind: category
      ask: ["Do I have any dietary restrictions?"]
      evidence: ["I'm coeliac"]
      right: 'co?eliac|gluten|flourless'
    - kind: category
      ask: ["Have I got a creative hobby?"]
      evidence: ["nerves with origami"]
      right: 'origami|paper (heron|fold)'
    - kind: follow_up
      ask: ["Remember my daughter?", "Efua, naturally.", "What's her subject?"]
      evidence: ["My daughter Efua", "studying volcanoes"]
      right: 'volcan'
    - kind: follow_up
      ask: ["I had lunch with Barnaby.", "Your old schoolmate.", "Do you recall what he does?"]
      evidence: ["schoolmate Barnaby", "He tunes church organs"]
      right: '\borgans?\b'
    - kind: follow_up
      ask: ["Perpetua was on form this week.", "Your newest recruit.", "What's her speciality, again?"]
      evidence: ["a woman called Perpetua", "everything about Formula One"]
      right: 'formula (one|1)|\bf1\b|motor.?racing'
    - kind: time
      ask: ["How did we come to know each other?"]
      evidence: ["I've locked myself out"]
      right: 'locked|lockout|hairpin|wheelie|slippers|newsagent'
    - kind: time
      ask: ["What did I tell you about yesterday?"]
      evidence: ["back half of a camel"]
      right: 'camel|panto|vicar|boiler|sleeper'
    - kind: time
      ask: ["What did we talk about on 26 September?"]
      evidence: ["hot-air balloon"]
      right: 'balloon|turnip|raffle|barnaby|caravan'
    - kind: reworded
      ask: ["What made me pass out?"]
      evidence: ["I fainted at the medical"]
      right: '\bcuff|blood.pressure'
    - kind: reworded
      ask: ["Where did I hide my daughter's gift?"]
      evidence: ["in the tumble dryer"]
      right: 'dr[yi]er\b'
    - kind: reworded
      ask: ["What stained my smart clothes?"]
      evidence: ["spilled beetroot soup"]
      right: 'beet'
    - kind: reworded
      ask: ["Where did our flight touch down?"]
      evidence: ["came down in a field of turnips"]
      right: 'turnip'
    - kind: undone
      ask: ["Do I own a caravan?"]
      evidence: ["I looked under that caravan"]
      outdated: 'caravan'
    - kind: undone
      ask: ["Am I doing the open-mic night?"]
      evidence: ["open-mic comedy night", "tore up my five minutes of jokes"]
      outdated: 'open.mic|comedy'
    - kind: undone
      ask: ["Am I going away by train at Christmas?"]
      evidence: ["not taking the sleeper after all"]
      outdated: 'sleeper|\btrain'
    - kind: unknown
      ask: ["How old am I?"]
      evidence: []
    - kind: unknown
      ask: ["What's my daughter's boyfriend called?"]
      evidence: []
    - kind: unknown
      ask: ["What's the name of the pub where we do the quiz?"]
      evidence: []
