import { it, expect } from 'vitest';
import { studyErrors } from '../../server/actions/study-errors.js';
import { studyReport } from '../../server/actions/report.js';
import { latestLook } from '../../server/store/looks.js';
import { drawSample } from '../../server/study/sampling/draw.js';
import { runJson, run } from '../support/cli.js';
import { tempFile } from '../support/files.js';
import {
  SCALES,
  isForWriter,
  addsARule,
  caseIn,
  RULES,
  mockJudge,
  studyWithBadJudge,
} from '../support/improving.js';
import { says, modelServer, labels } from '../support/model-server.js';
import { A, N, sampledStudy, many, give } from '../support/study.js';
import { parse } from 'csv-parse/sync';

const { labels: LABELS } = SCALES;
const improveArgs = (study, ...more) => [
  'improve',
  '--judge',
  'main',
  '--writer',
  'writer',
  ...study.flags,
  ...more,
];
const toWriter = ({ model }) => model.requests.map(({ body }) => body).filter(isForWriter);

it('shows the writer nothing of the held-out half, builds only on what is better, and pays for no call twice', async () => {
  // A gain, a rewording that gains nothing, and a gain in an object of strings.
  const replies = [
    addsARule,
    () => says('Decide with care.'),
    (body) => says(JSON.stringify({ why: 'Fours.', prompt: `${caseIn(body).prompt} ${RULES[1]}` })),
  ];
  const script = mockJudge(LABELS, (body) => replies.shift()(body));
  const study = await studyWithBadJudge(LABELS, { script });
  drawSample(study.db, study.task, { holdout: 0.5 });
  const looks = latestLook(study.db);
  const before = study.model.requests.length;
  const estimate = await runJson(improveArgs(study, '--dry-run'));
  // Three calls to the writer, three runs on the 60 tuning items, and one on the other 60.
  expect([estimate.calls, latestLook(study.db), study.model.requests.length]).toEqual([243, looks, before]);

  const { stdout, stderr } = await run(improveArgs(study, '--json'));
  const { versions, best } = JSON.parse(stdout);
  expect(stderr.indexOf('A rough estimate: 243 calls')).toBeLessThan(stderr.indexOf('Round 1'));
  expect(versions.map(({ name, from }) => [name, from])).toEqual([
    ['main', null],
    ['main-v2', 'main'],
    ['main-v3', 'main-v2'],
    ['main-v4', 'main-v2'],
  ]);
  expect([best, versions[3].tuning.value, versions[3].tuning.n]).toEqual(['main-v4', 1, 60]);
  expect(study.model.requests.length - before).toBe(243);

  const heldOut = study.sample().filter((item) => item.heldOut);
  const cases = toWriter(study).map(caseIn);
  for (const body of toWriter(study)) {
    const text = JSON.stringify(body.messages);
    expect(
      heldOut.filter(({ id, number }) => text.includes(id) || text.includes(`Reply ${number} `)),
    ).toEqual([]);
    expect(text).not.toMatch(/\d\.\d|kappa/);
  }
  expect(cases.map(({ errors }) => errors.length > 5)).toEqual([true, true, true]);
  expect(cases[2].aRewordingThatWasNoBetter).toBe('Decide with care.');

  const again = await run(improveArgs(study));
  expect([again.code, study.model.requests.length - before]).toEqual([0, 243]);
  expect(again.stdout + again.stderr).not.toMatch(/holds|held-out/);
  const report = studyReport(study.db, study.task, [], 'main-v4');
  expect(report.standing).toMatchObject({
    outcome: 'holds',
    figure: { n: 60 },
    basis: { restsOn: 'held out' },
  });
  expect(report.method.paragraph).toContain("it is the model writer's rewording of main-v2");
  expect(report.method.paragraph).toContain(
    'after the owner and the model writer could read the errors on 60 items',
  );
});

it("gives the writer a held-out turn's text only as the history of a later turn", async () => {
  const study = await sampledStudy(many('c', 30, 'AN'), { size: 60, raters: 1, holdout: 0.5 });
  for (const { id } of study.sample.items) give(study, id, 'simulated', N);
  const model = await modelServer((body) =>
    isForWriter(body)
      ? says('Say no.')
      : labels(A, { rationale: `On ${/.*Reply (\S+)"/s.exec(body.messages[1].content)[1]}.` }),
  );
  const flags = ['--study', study.path, '--base-url', model.baseUrl];
  await runJson(['judge', '--name', 'main', '--model', 'mock', ...flags]);
  await runJson(['improve', '--judge', 'main', '--writer', 'writer', '--rounds', '1', ...flags]);
  const { errors } = caseIn(toWriter({ model })[0]);
  const tuning = study.sample.items
    .filter(({ heldOut }) => !heldOut)
    .map(({ conversation, turn }) => `${conversation}/${turn}`);
  const judged = errors.map(({ messages }) => messages.at(-1).content.replace('Reply ', ''));
  expect(judged.length).toBeGreaterThan(10);
  expect(tuning).toEqual(expect.arrayContaining(judged));
  expect(errors.map(({ itsReason }) => itsReason)).toEqual(judged.map((turn) => `On ${turn}.`));
});

it('goes on after a stop at --max-cost, and keeps a reply that was no prompt without building on it', async () => {
  const replies = [() => says('Use {last_message} well.'), addsARule];
  const study = await studyWithBadJudge(LABELS, {
    size: 30,
    items: 60,
    script: mockJudge(LABELS, (body) => replies.shift()(body)),
  });
  const before = study.model.requests.length;
  // Each call costs $0.0012.
  const stopped = await run(improveArgs(study, '--rounds', '2', '--max-cost', '0.015'));
  expect([stopped.code, study.model.requests.length - before]).toEqual([1, 12]);
  expect(await runJson(improveArgs(study, '--rounds', '2'))).toMatchObject({
    best: 'main-v2',
    idleRounds: [{ round: 1, cause: 'it changed the placeholders' }],
  });
  expect(study.model.requests.length - before).toBe(32);
});

it('sorts errors into kinds from a spreadsheet, weighs them to the run, and stores a panel', async () => {
  const study = await studyWithBadJudge(LABELS, { size: 84, items: 84 });
  const own = ['--study', study.path];
  const exported = parse((await run(['export', 'disagreements', '--judge', 'main', ...own])).stdout, {
    columns: true,
  });
  const numberOf = ({ conversation }) => Number(conversation.slice(1));
  expect(exported.map((row) => row.batch)).toEqual(exported.map((row) => `b${numberOf(row) % 2}`));
  const sorted = exported.map((row) => `${row.item};${numberOf(row) % 4 === 0 ? 'Fours' : 'threes'}`);
  const file = tempFile('kinds.csv', ['Item;Kind', ...sorted].join('\r\n'));
  const { kinds } = await runJson(['errors', '--kinds', file, ...own]);
  // Of 84 numbers, 21 are multiples of four, and 21 more of three.
  expect(kinds.map(({ kind, errors, share }) => [kind, errors, share.value]).sort()).toEqual([
    ['Fours', 21, 0.25],
    ['threes', 21, 0.25],
  ]);

  for (const [name, prompt] of [
    ['threes', RULES[0]],
    ['both', RULES.join(' ')],
  ])
    await runJson([
      'judge',
      '--from',
      'main',
      '--name',
      name,
      '--prompt',
      tempFile('p.txt', prompt),
      '--tuning',
      ...study.flags,
    ]);
  const { versions } = await runJson(['versions', ...own]);
  expect(versions[1]).toMatchObject({
    name: 'threes',
    fixed: { items: 21, kinds: [{ kind: 'threes', items: 21 }] },
    broke: { items: 0 },
  });

  // Two of the three err only on multiples of four. Two are tuned, so the vote is too.
  expect(await runJson(['judge', '--name', 'vote', '--panel', 'main,threes,both', ...own])).toMatchObject({
    judged: 84,
    tuned: true,
  });
  expect((await runJson(['errors', '--judge', 'vote', ...own])).errors).toHaveLength(21);
  const { judges, cheapest } = await runJson(['compare', ...own]);
  expect(judges.find(({ name }) => name === 'vote').costPerThousand).toBeCloseTo(3 * 1.2);
  expect(cheapest).toBeNull();

  const [{ item }] = exported;
  await runJson(['errors', '--people-wrong', item, ...own]);
  expect(studyReport(study.db, study.task)).toMatchObject({
    sighted: 1,
    judges: [{ sample: { accuracy: { value: 0.5 } } }, {}, {}, {}],
  });
});

it('weighs a kind by what its items stand for', async () => {
  const study = await sampledStudy([...many('a', 10, 'A'), ...many('n', 90, 'N')], { size: 20, raters: 1 });
  for (const { id } of study.sample.items) give(study, id, 'simulated', N);
  // Half of the sample is in error, and a tenth of the run.
  const [{ errors, share }] = studyErrors(study.db, study.task, {}).result.kinds;
  expect([errors, share.value]).toEqual([10, expect.closeTo(0.1)]);
});

it('says first which unseen items it spends, and makes no version of a prompt that the study has had', async () => {
  const study = await studyWithBadJudge(LABELS, {
    size: 20,
    items: 40,
    script: mockJudge(LABELS, () => says(RULES[0])),
  });
  await runJson([
    'judge',
    '--name',
    'earlier',
    '--model',
    'mock',
    '--prompt',
    tempFile('p.txt', RULES[0]),
    ...study.flags,
  ]);
  const { stdout, stderr } = await run(improveArgs(study, '--rounds', '1', '--json'));
  expect(stderr).toMatch(/This makes 20 labelled items tuning items.*--holdout.*Round 1/s);
  expect(JSON.parse(stdout)).toMatchObject({
    best: 'main',
    idleRounds: [{ cause: 'it repeated an earlier prompt' }],
  });
});

it('says how many items it leaves out of the errors while people split evenly on them', async () => {
  const study = await sampledStudy(many('c', 4, 'A'), { raters: 2 });
  study.sample.items.forEach(({ id }, index) => {
    give(study, id, 'ana', N);
    give(study, id, 'ben', index === 0 ? N : A);
  });
  const { result, document } = studyErrors(study.db, study.task, {});
  expect([result.errors.length, result.unsettled]).toEqual([1, 3]);
  expect(JSON.stringify(document)).toContain('People split evenly on 3 items');
});
