import { describe, expect, it } from 'vitest';
import { estimateJudge } from '../../server/actions/judge-cost.js';
import { runJudge } from '../../server/actions/judge.js';
import { buildReport } from '../../server/actions/gather-findings.js';
import { resolveJudge } from '../../server/actions/recipes.js';
import { RunControl } from '../../server/models/control.js';
import { verdictsOfItems } from '../../server/store/verdicts.js';
import { readLabelTable } from '../../server/study/read-table.js';
import { fails, labels, modelServer, says } from '../support/model-server.js';
import { betterPlace, manyPairs, pair, pairStudy } from '../support/pairs.js';
import { give } from '../support/study.js';

const repliesIn = ({ messages }) => {
  const { first, second } = JSON.parse(messages[1].content.replace(/<\/?transcript>/g, '')).replies;
  return [first, second];
};
const fair = (body) => labels(betterPlace(repliesIn(body)));
const control = () => new RunControl(() => undefined);

async function judge({ db, task }, script, more = {}) {
  const { baseUrl, requests } = await modelServer(script);
  const typed = { name: 'mock', model: 'mock', baseUrl, concurrency: 1, ...more };
  const options = { ...typed, ...resolveJudge(db, task, typed) };
  const { calls } = estimateJudge(db, task, options, control());
  const result = await runJudge(db, task, options, control(), () => undefined);
  return { ...result, foreseen: calls, asked: requests.map(({ body }) => repliesIn(body)), requests };
}

const verdicts = ({ db, task }) => verdictsOfItems(db, task.name).filter((one) => one.judge === 'mock');

describe('judging pairs', () => {
  it('asks in both orders, names no model or side, and translates each answer back', async () => {
    const record = pair('p', { better: 'B' });
    const study = await pairStudy([record]);
    const { asked, foreseen, requests } = await judge(study, fair);
    expect(asked).toEqual([record.replies, record.replies.toReversed()]);
    expect(foreseen).toBe(2);
    expect(JSON.stringify(requests.map(({ body }) => body))).not.toMatch(/Zebra|Yak|model_a/);
    expect(verdicts(study)).toMatchObject([{ label: 'B', details: { orders: ['B', 'B'] } }]);
  });

  it('takes a judge’s A for the reply that it saw first', async () => {
    const study = await pairStudy([pair('p')]);
    await judge(study, () => labels('A'));
    expect(verdicts(study)).toMatchObject([{ label: 'tie', details: { orders: ['A', 'B'] } }]);
  });

  it('pays for no order twice when it is stopped between the two', async () => {
    const study = await pairStudy(manyPairs(3));
    const stopped = await judge(study, (body, sent) => (sent < 3 ? fair(body) : fails(401)));
    expect(stopped).toMatchObject({ judged: 1, remaining: 2 });
    const resumed = await judge(study, fair);
    expect(resumed).toMatchObject({ judged: 2, remaining: 0, foreseen: 3 });
    expect(new Set([...stopped.asked.slice(0, 3), ...resumed.asked].map(String)).size).toBe(6);
    expect(resumed.verdicts).toEqual({ A: 2, B: 1, tie: 0, failed: 0 });
    expect((await judge(study, fair)).asked).toEqual([]);
  });

  it.each([0, 1])('fails a verdict whose order %i fails, and retries that order alone', async (bad) => {
    const study = await pairStudy([pair('p')]);
    const first = await judge(study, (body, sent) => (sent === bad ? says('Hmm.') : fair(body)));
    expect(verdicts(study)).toMatchObject([{ label: null, error: 'unreadable reply' }]);
    expect((await judge(study, fair)).asked).toEqual([]);
    expect((await judge(study, fair, { retryFailed: true })).asked).toEqual([first.asked[bad]]);
    expect(verdicts(study)).toMatchObject([{ label: 'A' }]);
  });

  it('never joins one model’s answer with another’s', async () => {
    const study = await pairStudy([pair('p')]);
    await judge(study, (body, sent) => (sent === 0 ? fair(body) : fails(401)));
    expect((await judge(study, fair, { model: 'another' })).asked).toHaveLength(2);
  });
});

describe('a judge’s tastes', () => {
  const longer = (body) => {
    const [first, second] = repliesIn(body);
    return labels(first.length > second.length ? 'first' : 'second');
  };

  async function reportOn(script) {
    const records = manyPairs(60);
    const study = await pairStudy(records, { size: 40 });
    await judge(study, script, { concurrency: 8 });
    for (const { id, conversation } of study.sample.items)
      give(study, id, 'a', records.find((record) => record.id === conversation).verdicts[0].label);
    const report = buildReport(readLabelTable(study.db, study.task, [], 'mock'));
    return {
      ...report.judges[0],
      summary: report.summary.join(' '),
      opening: report.answer.opening.join(' '),
    };
  }

  it('names one that always picks the first reply', async () => {
    const { population, summary, opening } = await reportOn(() => labels('first'));
    expect([population.firstPreference.value, population.positionConsistency.value]).toEqual([1, 0]);
    for (const text of [summary, opening]) {
      expect(text).toContain('mock always picks the reply shown first');
      expect(text).not.toContain('longer');
    }
  });

  it('names one that always picks the longer reply', async () => {
    const { population, summary, opening } = await reportOn(longer);
    expect([population.longerPreference.value, population.firstPreference.value]).toEqual([1, 0.5]);
    for (const text of [summary, opening]) {
      expect(text).toContain('mock always picks the longer reply');
      expect(text).not.toContain('shown first');
    }
  });

  it('names no taste in a fair one', async () => {
    const { population, summary, opening } = await reportOn(fair);
    expect(population.agreementWithTies.value).toBe(1);
    expect(population.longerPreferenceGap.value).toBe(0);
    expect(summary + opening).not.toMatch(/picks|favours|longer|shown first/);
  });
});
