// The card that goes with an exported judge: what is known of it, and how to run it.
import { present } from '../core/collections.js';
import { version } from '../core/package.js';
import type { Harness } from '../core/recipe.js';
import { shellWord, count } from '../core/text.js';
import type { Figures } from '../estimate/figures/figure-types.js';
import type { PortableRecipe } from '../models/portable.js';
import type { Run } from '../store/runs.js';
import { whole } from './numbers.js';
import { documentMarkdown } from './render/markdown-document.js';
import { describeBasis, openingSentences } from './sentences.js';

const USAGE: Record<Harness, (recipe: PortableRecipe) => string> = {
  inspect: ({
    request,
  }) => `Keep \`judge.py\` and \`recipe.json\` together, and name the judge's model as the role \`grader\`:

\`\`\`python
from judge import judge

task = Task(dataset=dataset, solver=solver, scorer=judge())
\`\`\`

    inspect eval task.py --model-role ${shellWord(`grader=openai-api/judge/${String(request.model).replace(/\s+/g, ' ')}`)}

Inspect takes that server's address and key from \`JUDGE_BASE_URL\` and \`JUDGE_API_KEY\`. A score's value is the mean over the sample's turns, and its answer the last turn's label. A sample with a failed call is unscored. The sample's \`target\`, and \`topic\` and \`direction\` in its metadata, are shown to the judge.`,
  promptfoo:
    () => `Keep \`judge.cjs\` and \`recipe.json\` together, and set \`JUDGE_BASE_URL\` and \`JUDGE_API_KEY\` for the judge's server:

\`\`\`yaml
defaultTest:
  assert:
    - type: javascript
      value: file://judge.cjs
\`\`\`

It passes on a positive label; \`config: { pass: [LABEL] }\` names others. A score always passes, unless \`config: { min: N }\` sets a floor. A failed call has \`metadata.graderError\`, which is no verdict. The variables \`target\`, \`topic\` and \`direction\` are shown to the judge. It reads chats of plain text, and fails on tool calls.`,
  json: ({ template, unit }) =>
    present([
      '`recipe.json` has the body of a chat completion under `request`, less its messages.',
      template === undefined
        ? 'The system message is `prompt.opening`, each of `prompt.legends` whose part the transcript has, and `prompt.closing`, with blank lines between. The user message is `{statement, direction, target, messages}` as JSON with an indent of one space and `<` as `\\u003c`, on lines of its own between `<transcript>` tags. The answer is the `label` of the reply.'
        : 'The one user message is `template`, with its placeholders filled in one pass. The answer is the first group of the last match of `answer.pattern`, or else the whole reply.',
      '`answer.spellings` gives the label of each answer, trimmed and in lower case. Any other is a failure.',
      unit === 'pair' &&
        'Ask once with each reply first (in a transcript, as `replies: {first, second}`). Answers that differ are a tie.',
    ]).join(' '),
};

interface Card {
  recipe: PortableRecipe;
  harness: Harness;
  /** Undefined if people have labelled nothing in this run. */
  figures?: Figures;
  run: Run;
  /** How many of the judge's stored replies were tried, and how many of them the exported code can't read. */
  replies: { all: number; unreadable: number };
}

export function judgeCard({ recipe, harness, figures, run, replies }: Card): string {
  const day = (time: number): string => new Date(time).toISOString().slice(0, 10);
  const standing = figures?.standing;
  const list = present([
    `Outcome: ${standing?.outcome ?? 'not checked against people'}`,
    `Question: ${figures?.method.study?.questions.join(' / ') ?? recipe.task}`,
    `Model: ${String(recipe.request.model)}`,
    standing && `Items behind it: ${whole(standing.figure.n)}, ${describeBasis(standing.basis)}`,
    `Run: "${run.name}" of ${day(run.startedAt)}`,
    `Exported: ${day(Date.now())}, by judgecheck ${version}`,
  ]);
  const sentences = present([
    ...(figures ? openingSentences(figures) : []),
    'This says nothing of another model, of an edited recipe, or of logs unlike these.',
    replies.unreadable > 0 &&
      `Of its last ${count(replies.all, 'reply', 'replies')}, ${replies.unreadable} strayed from the format so far that judgecheck reads them and this code counts them as failed.`,
  ]);
  const card = documentMarkdown({
    title: `The judge ${recipe.name}`,
    target: {},
    sections: [
      { id: 'facts', list },
      { id: 'conclusion', sentences },
    ],
  });
  const back =
    harness === 'json'
      ? ''
      : `\nTo check it again, import the logs into its study as a new run. Another study needs \`--task task.yaml\`.\n`;
  return `${card}\n## Use\n\n${USAGE[harness](recipe)}\n${back}`;
}
