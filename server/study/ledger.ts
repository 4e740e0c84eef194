import { groupBy } from '../core/collections.js';
import type { Verdict } from '../core/conversation.js';
import { answerRules, type Task } from '../core/task.js';
import { hasToken, listAnnotators, type Annotator } from '../store/annotators.js';
import { countAnswered, listAssignments, type Assignment } from '../store/assignments.js';
import type { Db } from '../store/database.js';
import { listItems, type DescribedItem } from '../store/items.js';
import { labelHistory, type PlacedLabel } from '../store/labels.js';
import type { Places } from '../store/places.js';
import { readRulings, type Ruling } from '../store/rulings.js';
import { verdictsOfItems } from '../store/verdicts.js';

/**
 * What a person's latest label on an item is used for:
 * - `counted`: every figure;
 * - `tiebreak`: the reference only, as it was asked for because the others disagreed;
 * - `late`: nothing, as the item was full;
 * - `excluded`: nothing, as the owner left this person out.
 */
export type LabelStatus = 'counted' | 'tiebreak' | 'late' | 'excluded';

export interface LedgerLabel extends PlacedLabel {
  person: Annotator;
  status: LabelStatus;
}

export type ShortCause = 'skipped' | 'flagged as broken' | 'opted out';

/** An item with all that people and judges said of it. */
export interface Entry extends DescribedItem {
  labels: LedgerLabel[];
  skips: (Pick<Assignment, 'state' | 'reason'> & { person: Annotator })[];
  verdicts: Verdict[];
  ruling: Ruling | undefined;
  /** The adjudicated label, else the single most frequent one, else none. */
  reference: string | null;
  /** The answers between which the votes split evenly, where there is no ruling. */
  split: string[] | undefined;
  /** Why it lacks labels that nobody on the team can give. A new annotator reopens it. */
  closedShort: ShortCause | null;
  /** It lacks a label, and someone on the team can give it. */
  waiting: boolean;
}

export const isUsed = ({ status }: LedgerLabel): boolean => status === 'counted' || status === 'tiebreak';

/** The task's items, calibration apart. The one place that decides which labels count. */
export function readLedger(db: Db, task: Task, fields: readonly string[] = []): Entry[] {
  const annotators = new Map(listAnnotators(db, task.name).map((annotator) => [annotator.id, annotator]));
  const withAnnotator = <Row extends { annotator: number }>(
    rows: Row[] = [],
  ): (Row & { person: Annotator })[] =>
    rows.flatMap((row) => {
      const person = annotators.get(row.annotator);
      return person ? [{ ...row, person }] : [];
    });
  const team = [...annotators.values()].filter(
    ({ id, role, excluded, finished }) =>
      !excluded && !finished && hasToken(db, id) && (role !== 'owner' || countAnswered(db, id) > 0),
  );
  const history = groupBy(labelHistory(db, task.name), ({ item }) => item);
  const skipped = listAssignments(db, task.name).filter(
    ({ state }) => state === 'skipped' || state === 'broken',
  );
  const skipsByItem = groupBy(skipped, ({ item }) => item);
  const verdicts = groupBy(verdictsOfItems(db, task.name), ({ unit }) => unit);
  const rulings = readRulings(db, task.name);
  const rules = answerRules(task);

  return listItems(db, task.name, fields)
    .filter(({ kind }) => kind !== 'calibration')
    .map((item) => {
      const labels = latestLabels(withAnnotator(history.get(item.id)), item.places);
      const skips = withAnnotator(skipsByItem.get(item.id)).filter(({ person }) => !person.excluded);
      const ruling = rulings.get(item.id);
      const answered = new Set([...labels, ...skips].map(({ person }) => person.id));
      const others = team.filter(({ id }) => !answered.has(id));
      const isShort = item.answers < item.wanted;
      const waiting = isShort && others.some(({ optOuts }) => !optOuts.includes(item.category ?? ''));
      const votes = labels.filter(isUsed).map(({ label }) => label);
      return {
        ...item,
        labels,
        skips,
        verdicts: verdicts.get(item.unit) ?? [],
        ruling,
        reference: ruling?.label ?? rules.reference(votes),
        split: ruling ? undefined : rules.evenSplit(votes),
        closedShort: isShort && !waiting ? shortCause(skips, others) : null,
        waiting,
      };
    });
}

/** Each annotator's latest label. Places go in the order of first answers, so a change of mind keeps its place. */
function latestLabels(history: Omit<LedgerLabel, 'status'>[], places: Places): LedgerLabel[] {
  const taken: Places = { ordinary: 0, tiebreak: 0, asked: 0 };
  return [...groupBy(history, ({ annotator }) => annotator).values()].map((own) => {
    const latest = own[own.length - 1];
    const { purpose } = latest;
    if (latest.person.excluded) return { ...latest, status: 'excluded' };
    taken[purpose]++;
    if (!own[0].imported && taken[purpose] > places[purpose]) return { ...latest, status: 'late' };
    return { ...latest, status: purpose === 'ordinary' ? 'counted' : 'tiebreak' };
  });
}

function shortCause(skips: Entry['skips'], others: Annotator[]): ShortCause | null {
  if (skips.length > 0) return skipCause(skips);
  return others.length > 0 ? 'opted out' : null;
}

export function skipCause(skips: Entry['skips']): ShortCause {
  return skips.some(({ state }) => state === 'broken') ? 'flagged as broken' : 'skipped';
}
