// A simulated study whose judge is a mock model, which is as good as its prompt. Each item's text gives its number.
import { listItems } from '../../server/store/items.js';
import { drawSample } from '../../server/study/sampling/draw.js';
import { runJson } from './cli.js';
import { tempFile, jsonLines } from './files.js';
import { says, labels, modelServer } from './model-server.js';
import { A, N, opposite, newStudy, importPaths, give } from './study.js';

export const RULES = ['Mind the threes.', 'Mind the fours.'];
const PHRASES = { number: /Reply (\d+)/, pairsBetter: 'is sound' };

/** The mock errs on multiples of three until its prompt has the first rule, and of four until it has the second. */
export const errsOn = (number, prompt) =>
  (number % 3 === 0 && !prompt.includes(RULES[0])) || (number % 4 === 0 && !prompt.includes(RULES[1]));

const single = (number) => [
  { role: 'user', content: 'Say something.' },
  { role: 'assistant', content: `Reply ${number} ends here.` },
];

export const SCALES = {
  labels: {
    task: 'attempt',
    truth: (number) => (number % 7 < 3 ? A : N),
    wrong: opposite,
    record: (number) => ({ messages: single(number) }),
  },
  scores: {
    task: 'clarity',
    truth: (number) => `${1 + (number % 5)}`,
    wrong: (level) => (level === '3' ? '1' : `${6 - Number(level)}`),
    record: (number) => ({ messages: single(number) }),
  },
  pairs: {
    task: 'preference',
    truth: (number) => (number % 7 < 3 ? 'A' : 'B'),
    wrong: (side) => (side === 'A' ? 'B' : 'A'),
    record(number) {
      const [better, worse] = [`Reply ${number} ${PHRASES.pairsBetter}.`, `Reply ${number} is not.`];
      const [a, b] = number % 7 < 3 ? [better, worse] : [worse, better];
      return { prompt: 'Say something.', a, b };
    },
  },
};

export const isForWriter = ({ messages }) => messages.at(-1).content.startsWith('<case>');
export const caseIn = ({ messages }) => JSON.parse(messages.at(-1).content.replace(/<\/?case>/g, ''));

/** As a writer, it adds the first rule that the prompt lacks. */
export const addsARule = (body) =>
  says(
    `${caseIn(body).prompt}\n${RULES.find((rule) => !caseIn(body).prompt.includes(rule)) ?? 'Be careful.'}`,
  );

export function mockJudge({ truth, wrong }, write = addsARule) {
  return (body, index) => {
    if (isForWriter(body)) return write(body, index);
    const [{ content: prompt }, { content: transcript }] = body.messages;
    const number = Number(PHRASES.number.exec(transcript)[1]);
    const { replies } = JSON.parse(transcript.replace(/<\/?transcript>/g, ''));
    const errs = errsOn(number, prompt);
    if (replies) return labels(replies.first.includes(PHRASES.pairsBetter) === errs ? 'second' : 'first');
    return labels(errs ? wrong(truth(number)) : truth(number));
  };
}

/** The judge "main" has been run on every item, and one simulated person has labelled the sample without error. */
export async function studyWithBadJudge(scale, { size = 120, items = 360, script = mockJudge(scale) } = {}) {
  const study = newStudy(scale.task);
  const records = Array.from({ length: items }, (_, number) => ({
    id: `c${number}`,
    ...scale.record(number),
    batch: `b${number % 2}`,
  }));
  await importPaths(study, [tempFile('log.jsonl', jsonLines(records))]);
  const model = await modelServer(script);
  const flags = [
    '--study',
    study.path,
    '--task',
    scale.task,
    '--base-url',
    model.baseUrl,
    '--input-price',
    '1',
    '--output-price',
    '2',
  ];
  await runJson([
    'judge',
    '--name',
    'main',
    '--model',
    'mock',
    '--prompt',
    tempFile('prompt.txt', 'Decide.'),
    '--all',
    ...flags,
  ]);
  drawSample(study.db, study.task, { size, raters: 1, calibration: 0 });
  const numberOf = ({ conversation }) => Number(conversation.slice(1));
  const labelTheRest = () => {
    const open = listItems(study.db, scale.task).filter(({ answers }) => answers === 0);
    study.db.transaction(() =>
      open.forEach((item) => give(study, item.id, 'simulated', scale.truth(numberOf(item)))),
    )();
  };
  labelTheRest();
  const sample = () => listItems(study.db, scale.task).map((item) => ({ ...item, number: numberOf(item) }));
  return { ...study, model, flags, labelTheRest, sample };
}
