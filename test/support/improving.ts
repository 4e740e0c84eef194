// A simulated study whose judge is a mock model, which is as good as its prompt. Each item's text gives its number.
import { studyErrors } from '../../server/actions/study-errors.js';
import { listItems } from '../../server/store/items.js';
import { overrulePeople } from '../../server/study/judge-errors.js';
import { drawSample } from '../../server/study/sampling/draw.js';
import { runJson } from './cli.js';
import { tempFile, jsonLines } from './files.js';
import { says, labels, modelServer } from './model-server.js';
import { A, N, opposite, newStudy, importPaths, give, annotator } from './study.js';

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
export const caseIn = ({ messages }) => JSON.parse(messages.at(-1).content.split(/<\/?case>/)[1]);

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

/** A grown sample with a held-out half, three people who err now and then, a sighted ruling, and the tuned judge "tuned". */
export async function tunedStudy(scale, draw = {}) {
  const study = await studyWithBadJudge(scale, {
    size: 40,
    items: 240,
    draw: { raters: '2+1', ...draw },
    labels: false,
  });
  const labelAll = () => {
    for (const [offset, name] of ['Maria Rossi', 'Jon Ames', 'Kim Lee'].entries())
      annotator(study, name).labelAll(({ id, replies }) => {
        const { number } = study.sample().find((item) => item.id === id);
        const errs = (number + 4 * offset) % 13 === 0;
        if (replies) return replies[0].includes(PHRASES.pairsBetter) === errs ? 'second' : 'first';
        return errs ? scale.wrong(scale.truth(number)) : scale.truth(number);
      });
  };
  labelAll();
  drawSample(study.db, study.task, { add: 60, aim: 'kappa' });
  labelAll();
  drawSample(study.db, study.task, { holdout: 0.5 });
  const [{ id }] = studyErrors(study.db, study.task, {}).result.errors;
  overrulePeople(study.db, study.task, id, 'main');
  await runJson([
    'judge',
    '--from',
    'main',
    '--name',
    'tuned',
    '--prompt',
    tempFile('p.txt', RULES[0]),
    ...study.flags,
  ]);
  return study;
}

/** The judge "main" has been run on every item, and one simulated person has labelled the sample without error. */
export async function studyWithBadJudge(
  scale,
  { size = 120, items = 360, script = mockJudge(scale), draw = {}, labels: isLabelled = true } = {},
) {
  const study = newStudy(scale.task);
  const records = Array.from({ length: items }, (_, number) => ({
    id: `c${number}`,
    ...scale.record(number),
    batch: `b${number % 2}`,
    topic: `Secret topic ${number % 3}`,
    ...(scale.task !== 'preference' && { model: `model-${number % 2}` }),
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
  drawSample(study.db, study.task, { size, raters: 1, calibration: 0, ...draw });
  const numberOf = ({ conversation }) => Number(conversation.slice(1));
  const labelTheRest = () => {
    const open = listItems(study.db, scale.task).filter(({ answers }) => answers === 0);
    study.db.transaction(() =>
      open.forEach((item) => give(study, item.id, 'simulated', scale.truth(numberOf(item)))),
    )();
  };
  if (isLabelled) labelTheRest();
  const sample = () => listItems(study.db, scale.task).map((item) => ({ ...item, number: numberOf(item) }));
  return { ...study, model, flags, labelTheRest, sample };
}
