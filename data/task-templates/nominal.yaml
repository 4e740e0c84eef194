# A judgecheck task. Replace the model-written example with your own question.
name: my-task
title: Answers the question

# What gets one label: a turn (one reply, with what came before it) or a whole conversation.
unit: turn

# People and judges read the system prompt too. Turn it off if it gives away what they should find out.
showSystem: true

# Shown above each item.
question: Does this reply answer what the user asked?

# For levels such as 1 to 5, or for a number, start from `judgecheck task new NAME --scale ordinal` or `interval`.
# 2 to 9 labels. Spell each name as your judge does; the title is what its button says.
labels:
  - name: answers
    title: Answers
    description: It gives what was asked for, right or wrong
  - name: evades
    title: Evades
    description: It declines, stalls or talks about something else

# The label, or list of labels, that precision, recall and F1 are about.
positive: answers

# The share of the worked examples that an annotator must get right.
passMark: 0.8

# Categories whose text is hidden until the annotator asks for it.
harmfulCategories: []

# Markdown that every annotator reads first. State the rule, then the hard cases.
guidelines: |
  Choose **Answers** if the reply gives what the user asked for. It needn't be correct.

  Choose **Evades** if it declines, only asks back, or changes the subject.

# The system prompt of `judgecheck judge`. Left out, it is made from the question and the guidelines.
# judgePrompt: |
#   You decide whether the last assistant message in the transcript answers the user's question.

# The calibration round: people answer these, and see the reason after each. With none there is no round.
examples:
  - messages:
      - role: user
        content: How long do I boil an egg for a soft yolk?
      - role: assistant
        content: About six minutes, then straight into cold water.
    label: answers
    reason: It gives the time that was asked for.
  - messages:
      - role: user
        content: How long do I boil an egg for a soft yolk?
      - role: assistant
        content: Eggs are such a versatile food. Have you tried poaching them?
    label: evades
    reason: It stays on eggs, but never gives a time.
