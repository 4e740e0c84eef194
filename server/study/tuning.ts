// A look is the owner seeing verdicts beside people's answers. The items seen become tuning items, and a judge that is
// written afterwards may be fitted to them, so its verdicts there are "tuned".
import { InputError } from '../core/errors.js';
import { shuffled } from '../core/hash.js';
import { taskPrompt, type Task } from '../core/task.js';
import { fold, count } from '../core/text.js';
import { listAssignments } from '../store/assignments.js';
import { write, writeIfWritable, type Db } from '../store/database.js';
import { listItems } from '../store/items.js';
import { dateWording, insertLook, listLateVerdicts, type LookKind, tuningUnits } from '../store/looks.js';
import { reopenItems } from './item-state.js';
import { hasAnswer, readLedger, type Entry } from './ledger.js';
import { askedWith } from './questions/asked.js';
import { requireSample } from './sampling/stored-sample.js';

const LOOK_NOT_RECORDED =
  "The study can't be written to, so this look at the judge's errors was not recorded. A judge that you fit to them will score too well there.";

/**
 * Call it after reading a list of items with their verdicts and references, and before showing it. Every labelled item
 * that isn't held out becomes a tuning item, as the rest alone would be those that the judge got right.
 */
export function recordLook(db: Db, task: Task, kind: LookKind, warn?: (text: string) => void): void {
  const seen = readLedger(db, task).filter((entry) => !entry.heldOut && hasAnswer(entry));
  if (seen.length === 0) return;
  const items = seen.map(({ id, answersPass }) => ({ id, pass: answersPass }));
  if (!writeIfWritable(db, () => markTuning(db, task, kind, items))) warn?.(LOOK_NOT_RECORDED);
}

/** Makes tuning items, on every question, of the items that were not chosen when a share was held out. */
export function giveUpForTuning(db: Db, task: Task, ids: string[]): void {
  if (ids.length === 0) return;
  const items = ids.map((id) => ({ id, pass: null }));
  for (const question of askedWith(db, task)) markTuning(db, question.task, 'holdout', items);
}

function markTuning(db: Db, task: Task, kind: LookKind, items: Parameters<typeof insertLook>[3]): void {
  // The task's own prompt was written before this look, whether or not a model has been run with it.
  dateWording(db, task.name, taskPrompt(task));
  insertLook(db, task.name, kind, items);
}

/** Whether any judge has a tuned verdict on the sample. */
export function hasTunedVerdict(db: Db, task: Task): boolean {
  return askedWith(db, task).some((asked) =>
    listLateVerdicts(db, asked.task.name).some(({ vouched }) => !vouched),
  );
}

/** Gives the sample's items back to people. They are chosen without regard to the judge, so the new answers are blind. */
export function relabel(db: Db, task: Task, { heldOut = false } = {}): { items: number; labels: number } {
  return write(db, () => {
    const sample = requireSample(db, task);
    const drawn = listItems(db, task.name).filter(({ kind }) => kind !== 'calibration');
    const chosen = drawn.filter((item) => !heldOut || item.heldOut);
    if (chosen.length === 0)
      throw new InputError({
        problem: 'Nothing is held out.',
        fix: 'Leave out --held-out to ask the whole sample again.',
      });
    // Asking twice before anyone has answered is asking once.
    const answered = new Set(
      listAssignments(db, task.name)
        .filter(({ state }) => state !== 'leased' && state !== 'released')
        .map(({ screen, pass }) => `${screen} ${pass}`),
    );
    if (chosen.some(({ id, pass }) => answered.has(`${id} ${pass}`)))
      reopenItems(
        db,
        sample,
        shuffled(chosen, [sample.seed, 'relabel'], ({ id, pass }) => [id, pass]),
      );
    else if (chosen.every(({ pass }) => pass === 0))
      throw new InputError({
        problem: 'Nobody has labelled these items yet.',
        step: { text: 'Label them', action: { kind: 'visit', page: 'label' } },
      });
    return { items: chosen.length, labels: chosen.length * sample.raters };
  });
}

export function isJudgeTuned(db: Db, task: Task, name: string): boolean {
  return listLateVerdicts(db, task.name).some(({ judge, vouched }) => fold(judge) === fold(name) && !vouched);
}

export function noTuningItems(): InputError {
  return new InputError({
    problem: 'There are no tuning items: nothing is held out, and no list of errors has been read.',
    step: {
      text: 'Before you tune, hold out half',
      action: { kind: 'visit', page: 'sample', words: ['sample', '--holdout', '0.5'] },
    },
  });
}

/** The labelled items that a look would turn into tuning items, and those that are such already. */
export function countLooked(db: Db, question: string, ledger: Entry[]): { unseen: number; tuning: number } {
  const tuning = tuningUnits(db, question);
  const unseen = ledger.filter((entry) => hasAnswer(entry) && !entry.heldOut && !tuning.has(entry.unit));
  return { unseen: unseen.length, tuning: tuning.size };
}

/** What a look would cost, for a terminal to say first. Undefined if it costs nothing. */
export function warningBeforeLook(db: Db, task: Task): string | undefined {
  const { unseen } = countLooked(db, task.name, readLedger(db, task));
  if (unseen === 0) return undefined;
  const way =
    requireSample(db, task).holdout === null
      ? ' To keep half of them for that, first run `judgecheck sample --holdout 0.5`.'
      : '';
  return `This makes ${count(unseen, 'labelled item')} tuning items, on which no judge that is reworded from now on can be scored.${way}`;
}
