// Holding a share of the sample out by lot, which gives up the rest for tuning.
import { remembered } from '../../core/collections.js';
import { SAMPLE_DEFAULTS } from '../../core/defaults.js';
import { stratumName } from '../../core/design.js';
import { InputError } from '../../core/errors.js';
import { answerRules, FAILED, type Task } from '../../core/task.js';
import { count } from '../../core/text.js';
import { chooseHeldOut, type LotEntry } from '../../sampling/holdout.js';
import type { Db } from '../../store/database.js';
import { describeUnit, holdOut, listItems } from '../../store/items.js';
import { tuningUnits } from '../../store/looks.js';
import { findSample, type Sample } from '../../store/samples.js';
import { giveUpForTuning } from '../tuning.js';
import { isGiven } from './given.js';
import type { Growth } from './growth.js';
import { sampleLayout } from './summary.js';

export interface Holding {
  units: number[];
  /** The ids of the items that become tuning items. */
  tuning: string[];
  notes: string[];
}

/**
 * A share that is newly asked for is made up from all items that aren't tuning items yet. One that stands is applied
 * to each draw's new items.
 */
export function planHolding(db: Db, task: Task, sample: Sample, growth: Growth | undefined): Holding {
  const { holdout: share, seed } = sample;
  if (share === null) return { units: [], tuning: [], notes: [] };
  const stored = listItems(db, task.name).filter(({ kind }) => kind !== 'calibration');
  const held = new Set(stored.filter(({ heldOut }) => heldOut).map(({ unit }) => unit));
  const isAskedFor = share !== findSample(db, task.name)?.holdout;
  const seen = tuningUnits(db, task.name, { anyQuestion: true });
  const open = [...(isAskedFor ? stored : []), ...(growth?.items ?? [])].filter(
    ({ unit }) => !held.has(unit) && !seen.has(unit),
  );
  // Mined items are never held out, as they are drawn so that the owner can read the judges' errors.
  const inLot = new Set(open.filter(({ kind }) => kind === 'main').map(({ id }) => id));

  const members = sampleMembers(db, task, sample, growth);
  const candidates = members.filter(({ key }) => inLot.has(key));
  if (isAskedFor && held.size === 0 && candidates.length === 0) throw nothingToHoldOut(db, task, share);
  const shareIn = remembered((group: string): number => {
    const inGroup = (some: LotEntry[]): LotEntry[] => some.filter((one) => one.group === group);
    const lacking =
      share * inGroup(members).length - inGroup(members).filter(({ unit }) => held.has(unit)).length;
    return isAskedFor ? Math.min(1, lacking / inGroup(candidates).length) : share;
  });
  const units = chooseHeldOut(candidates, shareIn, seed);

  const chosen = new Set(units);
  // Fresh items are drawn to score a tuned judge, so all of them stay unseen until the next look.
  const tuning = growth?.draw?.afresh ? [] : open.filter(({ unit }) => !chosen.has(unit)).map(({ id }) => id);
  const total = count(held.size + units.length, 'item is', 'items are');
  const notes =
    units.length > 0 ? [`${total} held out: they give scores, and no list of errors shows them.`] : [];
  return { units, tuning, notes };
}

export function storeHolding(db: Db, task: Task, { units, tuning }: Holding): void {
  for (const unit of units) holdOut(db, task.name, unit);
  giveUpForTuning(db, task, tuning);
}

/** Items that were chosen elsewhere lie in one stratum, so the judge's verdicts group them. */
function sampleMembers(db: Db, task: Task, sample: Sample, growth: Growth | undefined): LotEntry[] {
  const { strata, items } = sampleLayout(db, task, growth);
  const wasChosenElsewhere = !growth && isGiven(db, task);
  const { takesScores } = answerRules(task);
  return items.map(({ id, unit, stratum }) => {
    if (!wasChosenElsewhere)
      return { unit, key: id, group: strata[stratum].group, stratum: stratumName(strata[stratum]) };
    const verdict = describeUnit(db, unit, sample.judge).judgeLabel ?? FAILED;
    return { unit, key: id, group: takesScores ? '' : verdict, stratum: verdict };
  });
}

function nothingToHoldOut(db: Db, task: Task, share: number): InputError {
  const problem =
    "Every item has been labelled and looked at beside the judge's verdict, so none can be held out.";
  if (isGiven(db, task))
    return new InputError({
      problem,
      fix: 'Import other labelled items as a new run, and hold half of those out before you read any errors.',
    });
  return new InputError({
    problem,
    step: {
      text: 'Hold out some new ones',
      action: {
        kind: 'visit',
        page: 'sample',
        words: ['sample', '--add', `${SAMPLE_DEFAULTS.size}`, '--holdout', `${share}`],
      },
    },
  });
}
