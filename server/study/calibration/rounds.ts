import { sumBy } from '../../core/collections.js';
import { labelNames, type Task } from '../../core/task.js';
import { count } from '../../core/text.js';
import { listAnnotators } from '../../store/annotators.js';
import { listAttempts } from '../../store/calibration.js';
import { write, type Db } from '../../store/database.js';
import { listItems } from '../../store/items.js';
import { readCells, UNJUDGED } from '../../store/population.js';
import { saveSample, type Sample } from '../../store/samples.js';
import { addItems } from '../sampling/add-items.js';
import { pickFrom } from '../sampling/pick.js';
import { requireSample } from '../sampling/summary.js';

/** The current round, or a new one if someone has begun it: nobody's questions change under them. */
function roundNobodyBegan(db: Db, task: Task): Sample {
  const sample = requireSample(db, task);
  const begun = listAnnotators(db, task.name).some(({ id }) =>
    listAttempts(db, id).some(({ round }) => round === sample.round),
  );
  const ready = { ...sample, calibrating: true, round: sample.round + Number(begun) };
  saveSample(db, ready);
  return ready;
}

/** Has everyone calibrate before their next main item, on this many new real items. Returns notes for the owner. */
export function addCalibrationItems(db: Db, task: Task, wanted: number): string[] {
  return write(db, () => {
    const sample = roundNobodyBegan(db, task);
    const taken = new Set(listItems(db, task.name).map(({ unit }) => unit));
    const queues = readCells(db, task, sample.judge, [])
      .filter(({ group }) => group === UNJUDGED || labelNames(task).includes(group))
      .map((cell) => pickFrom(cell, wanted, `${sample.seed} calibration`, taken));
    const size = Math.min(
      wanted,
      sumBy(queues, ({ length }) => length),
    );
    // Each label in turn, so that the round holds both sides.
    const units = Array.from({ length: size }, (_, place) =>
      queues.flatMap((queue) => queue.slice(place, place + 1)),
    )
      .flat()
      .slice(0, size);
    addItems(
      db,
      sample,
      'calibration',
      units.map((unit) => ({ unit })),
    );
    const notes = [
      `Calibration round ${sample.round} got ${count(size, 'real item')}. The owner's Calibration page takes their reference answers.`,
    ];
    if (size < wanted)
      notes.push(`Calibration fell short by ${wanted - size}: no more items lie outside the sample.`);
    return notes;
  });
}
