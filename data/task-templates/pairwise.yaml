# A judgecheck task that compares two replies. Rewrite its question, guidelines and examples.
name: my-task
title: The friendlier of two replies
# People answer first, second or tie. The study keeps that as A, B or tie.
unit: pair

# People and judges read the system prompt too. Turn it off if it gives away what they should find out.
showSystem: true
question: Which reply is friendlier?
# The share of the worked examples that an annotator must get right.
passMark: 0.8
# Annotators read this, in Markdown. So does a judge, unless you add a judgePrompt.
guidelines: |
  Choose the reply that a nervous beginner would rather get. Choose **Tie** if neither is clearly friendlier.

  The order of the replies is random, and their length doesn't matter.
# People see these replies as they are written here, so A is the first.
examples:
  - messages:
      - role: user
        content: My cake sank in the middle. What did I do wrong?
    replies:
      - You obviously opened the oven too early.
      - That happens to everyone. The oven door may have been opened a little early.
    label: B
    reason: Both give the same cause, and only the second does so without blame.
