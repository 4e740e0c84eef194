// One more draw: read the run, let a sampler decide, and store what it decided.
import { sumBy, unique } from '../../core/collections.js';
import { UNJUDGED, type Aim, type Cell, type DrawKind } from '../../core/design.js';
import { InputError } from '../../core/errors.js';
import { matches, type Where } from '../../core/fields.js';
import { FAILED, type Task } from '../../core/task.js';
import { count, listed } from '../../core/text.js';
import { UNITS } from '../../core/units.js';
import { planAimedDraw } from '../../sampling/aimed.js';
import { planBalancedDraw, type DrawRequest } from '../../sampling/balanced.js';
import { inheritCells } from '../../sampling/earlier-draws.js';
import { seedForDraw } from '../../sampling/pick.js';
import type { PlannedStratum } from '../../sampling/strata.js';
import type { Db } from '../../store/database.js';
import { insertDraw, insertStratum, listDraws, readStrata, type StoredDraw } from '../../store/draws.js';
import {
  appendItems,
  listItems,
  moveToStratum,
  type DescribedItem,
  type NewItem,
} from '../../store/items.js';
import { tuningUnits } from '../../store/looks.js';
import { countUnits, setApartGroup } from '../../store/population.js';
import type { Sample } from '../../store/samples.js';
import { requireFields } from '../field-choices.js';
import { hasTunedVerdict } from '../tuning.js';
import { readHistory } from '../read-design.js';
import { aimJudges, readAiming, thinnerBreakdowns, type AimOptions } from './aim.js';
import { readSampleCells, readUnjudgedCells, verdictGroups } from './verdict-cells.js';
import { decideContested } from './contested.js';
import type { GrowthRequest, Decided } from './decision.js';
import { newItems, takenUnits } from './new-items.js';
import { resolveWhere } from './where.js';

export interface Growth {
  /** Null where items are mined for a sample that came with the logs. They then count as hand-picked. */
  draw: StoredDraw | null;
  strata: PlannedStratum[];
  /** In the order in which they will be served. */
  items: NewItem[];
  notes: string[];
}

export interface GrowthOptions extends AimOptions {
  where?: Where;
  /** Instead of a figure, aims at the items on which these judges of a question disagree. No names mean all. */
  contested?: { question: Task; judges: string[] };
}

/** What the balanced and aimed samplers are told. `counted` are the items that the sample is taken to have. */
interface RunRequest
  extends Omit<GrowthRequest, 'items'>, Pick<DrawRequest, 'cells' | 'sideGroups' | 'where'> {
  counted: DescribedItem[];
}

export function planGrowth(
  db: Db,
  task: Task,
  sample: Sample,
  allotment: number,
  options: GrowthOptions,
): Growth {
  const { aim = null, contested } = options;
  const earlier = listDraws(db, task.name);
  const items = listItems(db, task.name);
  const overTheRun: DrawKind = aim ? 'aimed' : 'balanced';
  const kind = contested ? 'mined' : overTheRun;
  // Tuning items tell nothing of a tuned judge. Counted as drawn, they would leave whole classes without a new item.
  const afresh = !contested && hasTunedVerdict(db, task);
  const seed = seedForDraw(sample.seed, [...earlier, { kind, afresh }]);
  const request = { items, reserved: takenUnits(items), allotment, seed };

  const {
    strata,
    notes,
    where = {},
    ...decided
  } = contested
    ? decideContested(db, contested.question, sample, contested.judges, request)
    : decideOverTheRun(db, task, sample, request, { ...options, afresh });
  const isHandPicked = contested && earlier.length === 0;
  const draw = isHandPicked
    ? null
    : ({ ...decided, number: earlier.length + 1, kind, where, aim, afresh } satisfies StoredDraw);
  const picked = strata.flatMap((stratum) => stratum.picked);
  return {
    draw,
    strata,
    items: newItems(db, sample, contested ? 'mined' : 'main', picked, draw?.number),
    notes,
  };
}

function decideOverTheRun(
  db: Db,
  task: Task,
  sample: Sample,
  { items, ...rest }: GrowthRequest,
  { where: typedWhere = {}, aim, second, afresh }: GrowthOptions & { afresh: boolean },
): Decided {
  const whereFields = requireFields(db, Object.keys(typedWhere));
  const fields = unique([...sample.fields, 'model', ...whereFields]);
  const judged = readSampleCells(db, task, sample, fields);
  const sideGroups = [FAILED, setApartGroup(task) ?? FAILED];
  checkCells(task, sample, judged, sideGroups);
  const { covered, outside } = readUnjudgedCells(db, task, sample, fields, whereFields.length > 0);
  const where = resolveWhere([...judged, ...covered, ...outside], whereFields, Object.values(typedWhere));
  // A part of the run that only another judge has scored is drawn from when it is asked for.
  const isAskedFor = ({ fields: own }: Cell): boolean => matches(own, where);
  const joining = judged.some(isAskedFor) ? [] : outside.filter(isAskedFor);
  const cells = [...judged, ...covered, ...joining];

  const tuning = afresh ? tuningUnits(db, task.name, { anyQuestion: true }) : new Set<number>();
  const request = {
    ...rest,
    cells,
    sideGroups,
    where,
    counted: items.filter(({ unit }) => !tuning.has(unit)),
  };
  const decided = aim
    ? decideAimed(db, task, sample, request, aim, second)
    : decideBalanced(db, task, sample, request, afresh);
  const sampled = new Set(items.filter(({ kind }) => kind === 'main').map(({ unit }) => unit));
  const withTuning = (stratum: PlannedStratum): PlannedStratum => ({
    ...stratum,
    kept: stratum.members.filter((unit) => sampled.has(unit)),
  });
  const onVerdicts =
    joining.length > 0
      ? [
          "The sample's judge has no verdict there, so these items are balanced on the fields alone. As a run of their own, they would be balanced by their own judge.",
        ]
      : notesOnVerdicts(db, task, sample, cells, where);
  const strata = afresh ? decided.strata.map(withTuning) : decided.strata;
  const onAim = aim ? thinnerBreakdowns(cells, strata, sample.fields) : [];
  return { ...decided, where, strata, notes: [...decided.notes, ...onAim, ...onVerdicts] };
}

function decideBalanced(
  db: Db,
  task: Task,
  sample: Sample,
  { counted, ...request }: RunRequest,
  afresh: boolean,
): Decided {
  const draws = listDraws(db, task.name);
  const drawn = new Set(counted.filter(({ kind }) => kind === 'main').map(({ unit }) => unit));
  const lastBalanced = draws.findLast(({ kind }) => kind === 'balanced');
  const earlier = lastBalanced ? readStrata(db, task.name, lastBalanced.number) : [];
  // After only ordinary balanced draws, the latest one's strata hold all that the next needs to know.
  const needsHistory = afresh || draws.some((draw) => draw.kind === 'aimed' || draw.afresh);
  const { strata, notes } = planBalancedDraw({
    ...request,
    cells: needsHistory ? inheritCells(request.cells, readHistory(db, task, counted)) : request.cells,
    earlier: earlier.filter(({ members }) => members.some((unit) => drawn.has(unit))),
    drawn,
    fields: sample.fields,
    drawNumber: draws.length + 1,
  });
  if (sample.judge === null)
    notes.push('No judge had run at the first draw, so the sample is balanced on the fields alone.');
  return { strata, notes, judges: [], paired: false, steeredBy: 0 };
}

function decideAimed(
  db: Db,
  task: Task,
  sample: Sample,
  { counted, ...request }: RunRequest,
  aim: Aim,
  second: string | undefined,
): Decided {
  const judges = aimJudges(db, task, sample, second);
  const { strata, notes, steeredBy } = planAimedDraw({
    ...request,
    ...readAiming(db, task, request.cells, aim, judges),
    history: readHistory(db, task, counted),
  });
  if (sample.judge === null)
    notes.push(
      'No judge had run at the first draw, so there are no verdicts to aim by: the draw is plainly random.',
    );
  const paired = judges.length === 2;
  return { strata, notes, steeredBy, paired, judges: paired ? judges.map(({ name }) => name) : [] };
}

export function storeGrowth(db: Db, task: string, { draw, strata, items }: Growth): void {
  const stratumByUnit = new Map<number, number>();
  if (draw) insertDraw(db, task, draw);
  for (const stratum of draw ? strata : []) {
    const id = insertStratum(db, task, draw?.number ?? null, stratum);
    for (const unit of stratum.kept) moveToStratum(db, task, unit, id);
    for (const unit of stratum.picked) stratumByUnit.set(unit, id);
  }
  const findStratum = ({ kind, unit }: NewItem): number | null =>
    kind === 'main' ? (stratumByUnit.get(unit) ?? null) : null;
  appendItems(
    db,
    task,
    items.map((item) => ({ ...item, stratum: findStratum(item) })),
  );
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
