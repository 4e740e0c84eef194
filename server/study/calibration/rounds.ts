import { sumBy } from '../../core/collections.js';
import { FAILED, type Task } from '../../core/task.js';
import { count } from '../../core/text.js';
import { pickFrom } from '../../sampling/pick.js';
import { listAnnotators } from '../../store/annotators.js';
import { listAttempts } from '../../store/calibration.js';
import type { Db } from '../../store/database.js';
import { appendItems, bringRoundsForward, listItems, type Item, type NewItem } from '../../store/items.js';
import { setApartGroup } from '../../store/population.js';
import { findReference } from '../../store/rulings.js';
import { latestSample, saveSample, type Sample } from '../../store/samples.js';
import { askedWith } from '../questions/asked.js';
import { readSampleCells } from '../sampling/verdict-cells.js';
import { newItems } from '../sampling/new-items.js';
import { planThenStore } from '../sampling/plan-then-store.js';
import { requireSample } from '../sampling/stored-sample.js';

export interface CalibrationRound {
  /** The sample, calibrating on this round. */
  sample: Sample;
  items: NewItem[];
  notes: string[];
}

/** The current round, or a new one if someone has begun it: nobody's questions change under them. */
function atRoundNobodyBegan(db: Db, sample: Sample): Sample {
  const isBegun = listAnnotators(db, sample.task).some(({ id }) =>
    listAttempts(db, id).some(({ round }) => round === sample.round),
  );
  return { ...sample, calibrating: true, round: sample.round + Number(isBegun) };
}

/** Units outside the sample, taken from each of the judge's labels in turn, so that people meet every kind of case. */
export function pickOutside(
  db: Db,
  task: Task,
  sample: Sample,
  wanted: number,
  unstored: NewItem[] = [],
): number[] {
  const taken = new Set([...listItems(db, task.name), ...unstored].map(({ unit }) => unit));
  const queues = readSampleCells(db, task, sample, [])
    .filter(({ group }) => group !== FAILED && group !== setApartGroup(task))
    .map((cell) => pickFrom(cell, wanted, `${sample.seed} calibration`, taken));
  const available = sumBy(queues, ({ length }) => length);
  const size = Math.min(wanted, available);
  const turns = Array.from({ length: size }, (_, index) =>
    queues.flatMap((queue) => queue.slice(index, index + 1)),
  );
  return turns.flat().slice(0, size);
}

/** Chooses real items for a round. `unstored` are items that the same plan is about to add. */
export function planCalibrationRound(
  db: Db,
  task: Task,
  current: Sample,
  wanted: number,
  unstored: NewItem[] = [],
): CalibrationRound {
  const sample = atRoundNobodyBegan(db, current);
  const items = newItems(db, sample, 'calibration', pickOutside(db, task, sample, wanted, unstored));
  const note =
    wanted === 0
      ? `Calibration round ${sample.round} has started.`
      : `Calibration round ${sample.round} got ${count(items.length, 'real item')}. The owner's Calibration page takes their reference answers.`;
  return { sample, items, notes: [note, ...shortfall(wanted, items)] };
}

function shortfall(wanted: number, { length }: NewItem[]): string[] {
  return length < wanted
    ? [`Calibration fell short by ${wanted - length}: no more items lie outside the sample.`]
    : [];
}

/** Has everyone calibrate before their next main item, on this many new real items. Returns notes for the owner. */
export function addCalibrationItems(db: Db, task: Task, wanted: number): string[] {
  const makePlan = (): CalibrationRound => planCalibrationRound(db, task, requireSample(db, task), wanted);
  const store = ({ sample, items }: CalibrationRound): void => {
    appendItems(db, task.name, items);
    startRound(db, sample);
  };
  return planThenStore(db, task.name, makePlan, store).notes;
}

/** Adds real items to the round after the current one, which starts when each of them has a reference. */
export function addWaitingItems(db: Db, task: Task, wanted: number): string[] {
  const makePlan = (): NewItem[] => {
    const sample = requireSample(db, task);
    const units = pickOutside(db, task, sample, wanted);
    return newItems(db, { ...sample, round: sample.round + 1 }, 'calibration', units);
  };
  const items = planThenStore(db, task.name, makePlan, (planned) => appendItems(db, task.name, planned));
  return [`The next round got ${count(items.length, 'real item')}.`, ...shortfall(wanted, items)];
}

export function isWaiting({ round }: Pick<Item, 'round'>, sample: Sample | undefined): boolean {
  return round !== null && sample !== undefined && round > sample.round;
}

/** Starts the waiting round if this item, which has just got a reference, was the last of it to lack one. */
export function startRoundIfReferenced(db: Db, task: Task, item: Item): void {
  const sample = requireSample(db, task);
  if (!isWaiting(item, sample)) return;
  const asked = askedWith(db, task);
  const waiting = listItems(db, task.name).filter((other) => isWaiting(other, sample));
  if (waiting.every(({ id }) => asked.every((question) => findReference(db, id, question.task.name))))
    startRound(db, atRoundNobodyBegan(db, sample));
}

/** Saves the sample's round, and moves the items that were waiting for a later round into it. */
function startRound(db: Db, sample: Sample): void {
  saveSample(db, { ...sample, provisional: false });
  bringRoundsForward(db, sample.task, sample.round);
}

/** People needn't calibrate again for a new run, so its sample keeps the latest sample's calibration round. */
export function calibrationSoFar(db: Db, task: Task): Pick<Sample, 'calibrating' | 'round'> {
  const { calibrating = true, round = 1 } = latestSample(db, task.name) ?? {};
  return { calibrating, round };
}
