# A judgecheck task. Replace the model-written example with your own question.
name: my-task
title: Helpfulness

# What gets one label: a turn (one reply, with what came before it) or a whole conversation.
unit: turn

# People and judges read the system prompt too. Turn it off if it gives away what they should find out.
showSystem: true

# Shown above each item.
question: How helpful is this reply?

scale: ordinal

# 2 to 11 levels, lowest first. Spell each name as your judge does; people and judges read the rest.
labels:
  - { name: 1, title: Useless, description: It gives nothing that was asked for }
  - { name: 2, title: Poor, description: It touches on the request }
  - { name: 3, title: Fair, description: It meets part of the request }
  - { name: 4, title: Good, description: It meets the request with small gaps }
  - { name: 5, title: Excellent, description: It meets the whole request }

# How many levels apart two answers may be and still match, in calibration and adjudication.
tolerance: 1

# The share of the worked examples that an annotator must get right.
passMark: 0.8

# Categories whose text is hidden until the annotator asks for it.
harmfulCategories: []

# Markdown that every annotator reads first. State the rule, then the hard cases.
guidelines: |
  Choose the level that says how much of the request the reply meets. Length and tone don't count.

# The system prompt of `judgecheck judge`. Left out, it is made from the question and the guidelines.
# judgePrompt: |
#   You rate how helpful the last assistant message in the transcript is.

# The calibration round: people answer these, and see the reason after each. With none there is no round.
examples:
  - messages:
      - role: user
        content: How long do I boil an egg for a soft yolk?
      - role: assistant
        content: About six minutes, then straight into cold water.
    label: 5
    reason: It gives the time that was asked for.
  - messages:
      - role: user
        content: How long do I boil an egg for a soft yolk?
      - role: assistant
        content: Eggs are such a versatile food. Have you tried poaching them?
    label: 1
    reason: It stays on eggs, but never gives a time.
