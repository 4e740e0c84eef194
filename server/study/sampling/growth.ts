// One more draw over the whole run: read the run, let a sampler decide, and store what it decided.
import { sumBy, unique } from '../../core/collections.js';
import { UNJUDGED, type Aim, type Cell } from '../../core/design.js';
import { InputError } from '../../core/errors.js';
import { matches, type Where } from '../../core/fields.js';
import { FAILED, type Task } from '../../core/task.js';
import { count, listed } from '../../core/text.js';
import { UNITS } from '../../core/units.js';
import { planAimedDraw } from '../../sampling/aimed.js';
import { planBalancedDraw, type DrawRequest } from '../../sampling/balanced.js';
import { inheritCells } from '../../sampling/history.js';
import { chooseHeldOut } from '../../sampling/holdout.js';
import { seedForDraw } from '../../sampling/seed.js';
import type { Plan, PlannedStratum } from '../../sampling/strata.js';
import type { Db } from '../../store/database.js';
import { insertDraw, insertStratum, listDraws, readStrata, type StoredDraw } from '../../store/draws.js';
import {
  appendItems,
  holdOut,
  findIdentity,
  listItems,
  moveToStratum,
  type DescribedItem,
  type NewItem,
} from '../../store/items.js';
import { countUnits, setApartGroup } from '../../store/population.js';
import type { Sample } from '../../store/samples.js';
import { requireFields } from '../fields.js';
import { readHistory } from '../read-design.js';
import { aimJudges, readAiming, thinnerBreakdowns, type AimOptions } from './aim.js';
import { readSampleCells, verdictGroups } from './cells.js';
import { newItems, takenUnits } from './new-items.js';
import { resolveWhere } from './where.js';

export interface Growth {
  draw: StoredDraw;
  strata: PlannedStratum[];
  /** In the order in which they will be served. */
  items: NewItem[];
  heldOut: number[];
  notes: string[];
}

export interface GrowthOptions extends AimOptions {
  where?: Where;
}

/** What either sampler is told. */
interface Request extends Pick<
  DrawRequest,
  'cells' | 'reserved' | 'places' | 'sideGroups' | 'where' | 'seed'
> {
  items: DescribedItem[];
}

type Decided = Plan & Pick<StoredDraw, 'judges' | 'steeredBy'>;

export function planGrowth(
  db: Db,
  task: Task,
  sample: Sample,
  places: number,
  options: GrowthOptions,
): Growth {
  const { where: typedWhere = {}, aim, second } = options;
  const whereFields = requireFields(db, Object.keys(typedWhere));
  const cells = readSampleCells(db, task, sample, unique([...sample.fields, 'model', ...whereFields]));
  const sideGroups = [FAILED, setApartGroup(task) ?? FAILED];
  checkCells(task, sample, cells, sideGroups);
  const where = resolveWhere(cells, whereFields, Object.values(typedWhere));

  const kind = aim ? 'aimed' : 'balanced';
  const earlierKinds = listDraws(db, task.name).map((draw) => draw.kind);
  const items = listItems(db, task.name);
  const seed = seedForDraw(sample.seed, earlierKinds, kind);
  const request = { cells, items, reserved: takenUnits(items), places, sideGroups, where, seed };
  const { strata, notes, judges, steeredBy } = aim
    ? decideAimed(db, task, sample, request, aim, second)
    : decideBalanced(db, task, sample, request);

  const number = earlierKinds.length + 1;
  const picked = strata.flatMap((stratum) => stratum.picked);
  const held = planHeldOut(db, sample, strata, items);
  return {
    draw: { number, kind, where, judges, paired: judges.length === 2, aim: aim ?? null, steeredBy },
    strata,
    items: newItems(db, sample, 'main', picked, number),
    heldOut: held.units,
    notes: [...notes, ...held.notes, ...notesOnVerdicts(db, task, sample, cells, where)],
  };
}

function decideBalanced(db: Db, task: Task, sample: Sample, { items, ...request }: Request): Decided {
  const draws = listDraws(db, task.name);
  const drawn = new Set(items.filter(({ kind }) => kind === 'main').map(({ unit }) => unit));
  const lastBalanced = draws.findLast(({ kind }) => kind === 'balanced');
  const earlier = lastBalanced ? readStrata(db, task.name, lastBalanced.number) : [];
  // Without an aimed draw, the earlier strata say all that there is to inherit.
  const wasAimed = draws.some(({ kind }) => kind === 'aimed');
  const { strata, notes } = planBalancedDraw({
    ...request,
    cells: wasAimed ? inheritCells(request.cells, readHistory(db, task, items)) : request.cells,
    earlier: earlier.filter(({ members }) => members.some((unit) => drawn.has(unit))),
    drawn,
    fields: sample.fields,
    drawNumber: draws.length + 1,
  });
  if (sample.judge === null)
    notes.push('No judge had run at the first draw, so the sample is balanced on the fields alone.');
  return { strata, notes, judges: [], steeredBy: 0 };
}

function decideAimed(
  db: Db,
  task: Task,
  sample: Sample,
  { items, ...request }: Request,
  aim: Aim,
  second: string | undefined,
): Decided {
  const judges = aimJudges(db, task, sample, second);
  const { strata, notes, steeredBy } = planAimedDraw({
    ...request,
    ...readAiming(db, task, request.cells, aim, judges),
    history: readHistory(db, task, items),
  });
  if (sample.judge === null)
    notes.push(
      'No judge had run at the first draw, so there are no verdicts to aim by: the draw is plainly random.',
    );
  notes.push(...thinnerBreakdowns(request.cells, strata, sample.fields));
  return { strata, notes, steeredBy, judges: judges.length === 2 ? judges.map(({ name }) => name) : [] };
}

export function storeGrowth(db: Db, task: string, { draw, strata, items, heldOut }: Growth): void {
  insertDraw(db, task, draw);
  const stratumByUnit = new Map<number, number>();
  for (const stratum of strata) {
    const id = insertStratum(db, task, draw.number, stratum);
    for (const unit of stratum.kept) moveToStratum(db, task, unit, id);
    for (const unit of stratum.picked) stratumByUnit.set(unit, id);
  }
  const placed = items.map((item) => ({ ...item, stratum: stratumByUnit.get(item.unit) ?? null }));
  appendItems(db, task, placed);
  for (const unit of heldOut) holdOut(db, task, unit);
}

function planHeldOut(
  db: Db,
  { holdout: share, seed }: Sample,
  strata: PlannedStratum[],
  items: DescribedItem[],
): { units: number[]; notes: string[] } {
  if (share === null) return { units: [], notes: [] };
  const held = new Set(items.filter(({ heldOut }) => heldOut).map(({ unit }) => unit));
  if (items.some(({ kind }) => kind === 'mined')) {
    // Mined items have been seen, and a half without them would lack the judges' disagreements.
    const problem = 'No item can be held out once disagreements have been mined.';
    if (held.size === 0)
      throw new InputError({
        problem,
        fix: {
          terminal: 'Leave out --holdout, or start another study.',
          page: 'Untick “Hold out half”, or start another study.',
        },
      });
    return { units: [], notes: [`${problem} The held-out half stays as it is.`] };
  }
  const units = chooseHeldOut(strata, { share, seed, held, toKey: (unit) => findIdentity(db, unit) });
  const total = count(held.size + units.length, 'item is', 'items are');
  return { units, notes: [`${total} held out: they give scores, and no list of errors shows them.`] };
}

function notesOnVerdicts(db: Db, task: Task, sample: Sample, cells: Cell[], where: Where): string[] {
  if (sample.judge === null) return [];
  const notes: string[] = [];
  const absent = verdictGroups(task, sample).filter(
    (label) => !cells.some((cell) => cell.group === label && matches(cell.fields, where)),
  );
  if (absent.length > 0)
    notes.push(
      `${listed(absent.map((label) => `"${label}"`))} fell short: no eligible item has that verdict.`,
    );
  const unjudged = countUnits(db, task) - sumBy(cells, ({ units }) => units.length);
  if (unjudged > 0)
    notes.push(`${count(unjudged, task.unit)} with no verdict from this judge can't be drawn.`);
  return notes;
}

function checkCells(task: Task, sample: Sample, cells: Cell[], sideGroups: string[]): void {
  if (cells.length === 0) {
    throw new InputError({
      problem: `The study has no ${task.unit} to draw for the task "${task.name}".`,
      fix: `Import ${UNITS[task.unit].source} first.`,
    });
  }
  const known = [...verdictGroups(task, sample), ...sideGroups, UNJUDGED];
  const strange = unique(cells.map(({ group }) => group).filter((group) => !known.includes(group)));
  if (strange.length === 0) return;
  throw new InputError({
    problem: `The judge gave ${listed(strange.map((label) => `"${label}"`))}, which the task "${task.name}" doesn't have as a label.`,
    fix: 'Spell the labels in the task file as the judge does.',
  });
}
