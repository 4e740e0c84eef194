// A sample's items with all that people and judges said of them.
import { groupBy, remembered } from '../core/collections.js';
import type { Verdict } from '../core/conversation.js';
import { answerRules, type Task } from '../core/task.js';
import { getAnnotator, hasToken, listAnnotators, type Annotator } from '../store/annotators.js';
import { countAnswered, listAssignments, type Assignment } from '../store/assignments.js';
import type { Db } from '../store/database.js';
import { listItems, type DescribedItem } from '../store/items.js';
import { labelHistory } from '../store/labels.js';
import { rulingHistory } from '../store/rulings.js';
import type { Sample } from '../store/samples.js';
import { verdictsOfItems } from '../store/verdicts.js';
import { answersInForce, isCounted, isUsed, type ItemAnswers } from './item-answers.js';
import { askedWith } from './questions/asked.js';

export type ShortCause = 'skipped' | 'flagged as broken' | 'opted out';

/** One item of the sample, with its answers as they stand now, changes after a look included. */
export interface Entry extends DescribedItem, ItemAnswers {
  /** The answers that a conclusion rests on. Set only if a change made in sight of the verdict altered the reference. */
  beforeReview: ItemAnswers | undefined;
  skips: (Pick<Assignment, 'state' | 'reason'> & { person: Annotator })[];
  /** Those who have labelled it in its latest pass. */
  labelledBy: number[];
  verdicts: Verdict[];
  /** Why it lacks labels that nobody on the team can give. A new annotator reopens it. */
  closedShort: ShortCause | null;
  /** It lacks a label, and someone on the team can give it. */
  waiting: boolean;
}

/** The current run's items, calibration apart. */
export function readLedger(db: Db, task: Task, fields: readonly string[] = []): Entry[] {
  const findPerson = remembered((id: number) => getAnnotator(db, id));
  const team = listAnnotators(db, task.name).filter((annotator) => {
    const { id, role, excluded, finished } = annotator;
    return (
      !excluded && !finished && hasToken(db, id) && (role !== 'owner' || countAnswered(db, annotator) > 0)
    );
  });
  const labels = groupBy(labelHistory(db, task.name), ({ item }) => item);
  const rulings = groupBy(rulingHistory(db, task.name), ({ item }) => item);
  const assignments = groupBy(listAssignments(db, task.name), ({ screen }) => screen);
  const verdicts = groupBy(verdictsOfItems(db, task.name), ({ unit }) => unit);
  const rules = answerRules(task);

  return listItems(db, task.name, fields)
    .filter(({ kind }) => kind !== 'calibration')
    .map((item) => {
      const { id, places, earlierPlaces } = item;
      const record = {
        labels: labels.get(id) ?? [],
        rulings: rulings.get(id) ?? [],
        places,
        earlierPlaces,
        findPerson,
      };
      const { reviewed, blind } = answersInForce(rules, record);
      const given = (assignments.get(id) ?? []).filter(({ pass }) => pass === item.pass);
      const skips = given
        .filter(({ state }) => state === 'skipped' || state === 'broken')
        .map(({ state, reason, annotator }) => ({ state, reason, person: findPerson(annotator) }))
        .filter(({ person }) => !person.excluded);
      const labelledBy = given.filter(({ state }) => state === 'labelled').map(({ annotator }) => annotator);
      const answered = new Set([...labelledBy, ...skips.map(({ person }) => person.id)]);
      const others = team.filter((annotator) => !answered.has(annotator.id));
      const isShort = item.answers < item.wanted;
      const waiting = isShort && others.some(({ optOuts }) => !optOuts.includes(item.category ?? ''));
      return {
        ...item,
        ...reviewed,
        beforeReview: blind === reviewed ? undefined : blind,
        skips,
        labelledBy,
        verdicts: verdicts.get(item.unit) ?? [],
        closedShort: isShort && !waiting ? shortCause(skips, others) : null,
        waiting,
      };
    });
}

/** The entry without the changes that were made in sight of the verdict. */
export function blindEntry(entry: Entry): Entry {
  return entry.beforeReview ? { ...entry, ...entry.beforeReview, beforeReview: undefined } : entry;
}

export const hasAnswer = ({ labels, reference }: Entry): boolean => reference !== null || labels.some(isUsed);

function shortCause(skips: Entry['skips'], others: Annotator[]): ShortCause | null {
  if (skips.length > 0) return skipCause(skips);
  return others.length > 0 ? 'opted out' : null;
}

export function skipCause(skips: Entry['skips']): ShortCause {
  return skips.some(({ state }) => state === 'broken') ? 'flagged as broken' : 'skipped';
}

/** Added to the real counts, so that with no labels yet two people are taken to differ on one item in five. */
const SUPPOSED = { disagreements: 1, pairs: 5 };

/** How many labels an item takes, on average. */
export function labelsAnItem(
  db: Db,
  task: Task,
  { raters, thirdOnDisagreement }: Sample,
  ledger: Entry[],
): number {
  if (!thirdOnDisagreement) return raters;
  const paired = new Set<string>();
  const disputed = new Set<string>();
  for (const asked of askedWith(db, task)) {
    const { needsThird } = answerRules(asked.task);
    for (const { id, labels } of asked.task.name === task.name ? ledger : readLedger(db, asked.task)) {
      const [first, second] = labels.filter(isCounted);
      if (second === undefined) continue;
      paired.add(id);
      if (needsThird(first.label, second.label)) disputed.add(id);
    }
  }
  return raters + (disputed.size + SUPPOSED.disagreements) / (paired.size + SUPPOSED.pairs);
}
