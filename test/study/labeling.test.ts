import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { studyReport } from '../../server/actions/report.js';
import { askOneMore, disputes, rule } from '../../server/study/adjudication.js';
import { briefingFor, savePreferences } from '../../server/study/briefing.js';
import { givenItem } from '../../server/study/labeling.js';
import { readLedger } from '../../server/study/ledger.js';
import { studyProgress } from '../../server/study/progress.js';
import { drawSample } from '../../server/study/sampling/draw.js';
import { reviseGuidelines } from '../../server/study/tasks.js';
import { changeAnnotator, revoke } from '../../server/study/team.js';
import { A, annotator, many, N, sampledStudy } from '../support/study.js';

async function team(items, raters, names = 'abc') {
  const study = await sampledStudy(typeof items === 'number' ? many('c', items, 'A') : items, { raters });
  const statuses = () =>
    readLedger(study.db, study.task).map(({ labels }) =>
      labels.map(({ person, label, status }) => `${person.name} ${label} ${status}`),
    );
  return {
    ...study,
    people: [...names].map((name) => annotator(study, name)),
    statuses,
    first: study.sample.items[0].id,
  };
}

describe('assignment', () => {
  it('gives each item exactly its number of labels, in any order of events', async () => {
    const event = fc.tuple(fc.nat(4), fc.constantFrom('label', 'label', 'fetch', 'wait'));
    const property = fc.asyncProperty(fc.array(event, { minLength: 20, maxLength: 80 }), async (events) => {
      const { people, statuses } = await team(7, 2, 'abcde');
      const onScreen = people.map(() => null);
      let now = 0;
      for (const [who, what] of events) {
        if (what === 'wait') now += 700;
        else
          onScreen[who] = (
            what === 'label' && onScreen[who]
              ? people[who].label(onScreen[who].id, A, {}, now)
              : people[who].next(now)
          ).item;
      }
      people.forEach((ada) => ada.labelAll(() => A, now + 2000));
      for (const labels of statuses())
        expect(labels.filter((text) => text.endsWith('counted'))).toHaveLength(2);
    });
    await fc.assert(property, { seed: 4, numRuns: 25 });
  });

  it('follows one order, shuffled for each person within short blocks', async () => {
    const { people, sample } = await team(40, 3);
    const orders = people.map((ada) =>
      ada.labelAll().map(({ id }) => sample.items.findIndex((item) => item.id === id)),
    );
    expect(orders[0]).not.toEqual(orders[1]);
    for (const order of orders)
      expect(order.map((position) => position >> 3)).toEqual(
        [...Array(40).keys()].map((place) => place >> 3),
      );
  });

  it('holds an item until its lease runs out, and keeps a late answer out of the figures', async () => {
    const {
      people: [a, b],
      statuses,
      first,
      db,
      task,
    } = await team(1, 1);
    expect([a.next(0).item.id, a.next(10).item.id, b.next(999).item]).toEqual([first, first, null]);
    b.labelAll(() => N, 1001);
    a.label(first, A, {}, 1002);
    expect(statuses()).toEqual([['b no_attempt counted', 'a attempt late']]);
    expect(studyReport(db, task)).toMatchObject({
      annotators: ['b'],
      ties: 0,
      method: { study: { lateLabels: 1 } },
    });
  });

  it('counts the latest label, and a request once', async () => {
    const {
      people: [a],
      statuses,
      first,
      db,
    } = await team(1, 1);
    a.next();
    a.label(first, A, { requestId: 'r1', note: 'unsure' });
    a.label(first, N, { requestId: 'r2' });
    a.label(first, A, { requestId: 'r1' });
    a.label(first, N);
    expect(statuses()).toEqual([['a no_attempt counted']]);
    expect(db.prepare('SELECT label, note FROM labels').raw().all()).toEqual([
      [A, 'unsure'],
      [N, 'unsure'],
    ]);
  });

  it('lets a person read and label only what they were given', async () => {
    const {
      people: [a],
      first,
    } = await team(1, 1);
    expect(() => a.label(first, A)).toThrow(/not given to you/);
    expect(() => givenItem(a.seat(), first)).toThrow(/not given to you/);
  });

  it('passes a skipped item on, closes it short when nobody is left, and reopens it for a newcomer', async () => {
    const study = await team(1, 1, 'ab');
    const {
      people: [a, b],
      first,
      db,
      task,
    } = study;
    a.skip(a.next().item.id);
    expect([a.next().item, studyProgress(db, task).closedShort]).toEqual([null, []]);
    b.skip(b.next().item.id, { broken: true, reason: 'cut off' });
    expect(studyProgress(db, task)).toMatchObject({
      closedShort: [{ cause: 'flagged as broken', items: 1 }],
      flags: [{}, { reason: 'cut off' }],
    });
    expect(studyReport(db, task).dropped).toEqual({
      tie: 0,
      skipped: 0,
      'flagged as broken': 1,
      'opted out': 0,
    });
    expect(annotator(study, 'c').next().item.id).toBe(first);
  });

  it('honours an opt-out at once, and shows its effect', async () => {
    const {
      people: [a],
      db,
      task,
    } = await team([...many('x', 4, 'A', { category: 'Conspiracy' }), ...many('y', 2, 'A')], 1, 'a');
    expect([a.next().item, ...a.next().ahead].some(({ sensitive }) => sensitive)).toBe(true);
    savePreferences(a.seat(), { optOuts: ['Conspiracy'] });
    expect(
      a
        .labelAll()
        .map(({ topic }) => topic)
        .sort(),
    ).toEqual(['Topic y0', 'Topic y1']);
    expect(studyProgress(db, task).coverage).toEqual([
      { category: 'Conspiracy', items: 4, optedOut: 1, willing: 0 },
    ]);
    expect(studyReport(db, task).dropped['opted out']).toBe(4);
  });

  it("frees a revoked person's items, and reopens an excluded person's", async () => {
    const {
      people: [a, b, c],
      db,
      task,
      statuses,
    } = await team(1, 1);
    a.next();
    revoke(db, a.seat().annotator);
    b.labelAll(() => N);
    changeAnnotator(db, b.seat().annotator, { excluded: true });
    c.labelAll(() => A);
    expect(statuses()).toEqual([['b no_attempt excluded', 'c attempt counted']]);
    expect(studyReport(db, task).warnings).toContain('The owner left 1 label by b out of the figures.');
    changeAnnotator(db, b.seat().annotator, { excluded: false });
    expect(statuses()).toEqual([['b no_attempt counted', 'c attempt late']]);
  });

  it('opens more places when --raters rises, and refuses to drop labels', async () => {
    const {
      people: [a, b],
      db,
      task,
    } = await team(2, 1);
    a.labelAll();
    expect(b.next().item).toBeNull();
    drawSample(db, task, { raters: 2 });
    expect(b.labelAll()).toHaveLength(2);
    expect(() => drawSample(db, task, { raters: 1 })).toThrow(/drop out/);
  });

  it('records the version of the guidelines, and shows what changed', async () => {
    const {
      people: [a],
      db,
      task,
    } = await team(2, 1);
    savePreferences(a.seat(), { guidelinesRead: 1 });
    const { item, ahead } = a.next();
    reviseGuidelines(db, task, `${task.guidelines} Sarcasm counts.`);
    a.label(item.id, A, { guidelines: 1 });
    a.label(ahead[0].id, A);
    expect(db.prepare('SELECT guidelines FROM labels ORDER BY id').pluck().all()).toEqual([1, 2]);
    expect(briefingFor(a.seat()).changes.filter(({ change }) => change)).toEqual([
      { change: 'added', text: expect.stringContaining('Sarcasm counts.') },
    ]);
  });
});

describe('adjudication', () => {
  /** The judge says "attempt" four times; two people agree with it on c0 and c1, and tie on c2 and c3. */
  async function tied() {
    const study = await team(4, 2);
    study.people[0].labelAll(() => A);
    study.people[1].labelAll(({ topic }) => (/c[01]/.test(topic) ? A : N));
    return { ...study, before: studyReport(study.db, study.task), queue: disputes(study.db, study.task) };
  }

  it('lists ties with no judge and no name', async () => {
    const { queue } = await tied();
    expect(queue.map(({ kind, labels }) => [kind, labels])).toEqual(
      Array(2).fill([
        'tie',
        [
          { label: A, note: null },
          { label: N, note: null },
        ],
      ]),
    );
    expect(JSON.stringify(queue)).not.toMatch(/judge|Rationale|model-1|"[ab]"/);
  });

  it("changes the reference by a ruling or one more label, and never people's agreement", async () => {
    const { db, task, queue, before, people } = await tied();
    rule(db, task, queue[0].item, { label: N, reason: 'It only informs.' });
    askOneMore(db, task, queue[1].item);
    askOneMore(db, task, queue[1].item);
    expect(people[2].labelAll(() => A).map(({ id }) => id)).toEqual([queue[1].item]);

    const after = studyReport(db, task);
    expect(after.humans).toEqual(before.humans);
    expect([before.ties, after.ties, after.adjudicated]).toEqual([2, 0, 2]);
    expect(after.judges[0]).toMatchObject({
      sample: { accuracy: { value: 3 / 4, n: 4 } },
      withoutAdjudication: { sample: { accuracy: { value: 1, n: 2 } } },
    });
    drawSample(db, task, { raters: 3 });
    expect(studyReport(db, task).humans).toEqual(before.humans);
    rule(db, task, queue[0].item, null);
    expect(studyReport(db, task).ties).toBe(1);
  });

  it('keeps a tie-breaking label one when an annotator before it is excluded, and refills their place', async () => {
    const { db, task, people, statuses, first } = await team(1, 2, 'abcd');
    const [a, b, c, d] = people;
    a.labelAll(() => A);
    b.labelAll(() => N);
    askOneMore(db, task, first);
    c.labelAll(() => N);
    changeAnnotator(db, a.seat().annotator, { excluded: true });
    expect(statuses()).toEqual([['a attempt excluded', 'b no_attempt counted', 'c no_attempt tiebreak']]);
    expect(studyReport(db, task).humans.agreement).toMatchObject({ value: null, n: 0 });
    d.labelAll(() => A);
    expect(statuses()[0].slice(2)).toEqual(['c no_attempt tiebreak', 'd attempt counted']);
  });

  it('breaks a tie with a late label, where there is one', async () => {
    const { db, task, people, statuses, first } = await team(1, 2);
    const [late, a, b] = people;
    late.next(0);
    a.labelAll(() => A, 5000);
    b.labelAll(() => N, 5000);
    late.label(first, N, {}, 5000);
    askOneMore(db, task, first);
    expect(statuses()).toEqual([['b attempt counted', 'c no_attempt counted', 'a no_attempt tiebreak']]);
  });
});
