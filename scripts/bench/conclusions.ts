// How often a confident sentence is false, under each thing that can make it so.
import { randomLcg } from 'd3-random';
import { mean } from 'simple-statistics';
import { groupBy } from '../../server/core/collections.js';
import type { Figure } from '../../server/core/figure.js';
import { UNLABELLED, type LabelTable } from '../../server/core/label-table.js';
import { rulesFor } from '../../server/core/scales/scales.js';
import { findGrounds, standInTest } from '../../server/estimate/compare/comparison.js';
import { conclude, reaches, usualConclusion } from '../../server/estimate/conclusion.js';
import { estimateFigures } from '../../server/estimate/figures/all.js';
import { agreementOnTheRun } from '../../server/estimate/figures/people-figures.js';
import { fullScores } from '../../server/estimate/figures/judge-against-people.js';
import { gapOnRerun, isClearGap } from '../../server/estimate/models-differ.js';
import { wholeRun } from '../../server/estimate/part.js';
import { scaleFor } from '../../server/estimate/scales/scale-for.js';
import { aligned } from '../../server/report/render/terminal.js';
import { asPartlyLabelled } from '../../server/sampling/partly-labelled.js';
import type { Result } from './harness.js';
import {
  CATEGORIES,
  endlessRun,
  labels,
  LEVELS,
  NUMBERS,
  PAIRS,
  simulateWorld,
  trueFigures,
  trueLeadOfPerson,
  truePeopleAgreement,
  type SimulatedJudge,
  type SimulatedScale,
  type World,
} from './simulated-hazards.js';
import { NO, RATERS, YES, type Turn } from './simulated-run.js';
import { population, SimulatedStudy } from './simulated-study.js';

const STUDIES = Number(process.env.BENCH_STUDIES ?? 500);
const ONLY = new RegExp(process.env.BENCH_HAZARD ?? '', 'i');
/** A minimum this near to the truth, on the wrong side of it, is the hardest to conclude rightly about. */
const HAIR = 0.005;
const [MARGIN, EPSILON] = [0.05, 0.15];
const ITEMS = 96;
const LABELS = labels(0.3);
const SCALES = [LABELS, LEVELS, NUMBERS, PAIRS];

/** What one study showed. Each key is true in some share of the studies. */
interface Seen {
  /** Confident sentences, each of which would be false here. */
  falsely?: Record<string, boolean>;
  covers?: Record<string, boolean>;
  rightly?: Record<string, boolean>;
}

interface Hazard {
  name: string;
  world: World;
  /** Works out the truth, and gives the function that plays one study. */
  prepare(): (run: Turn[], seed: string) => Seen;
  /** Its `rightly` must reach 80%. */
  needsPower?: boolean;
}

const knowing =
  (knows: number, fails = 0): SimulatedJudge =>
  () => ({ knows, fails });
const guessingOn =
  (category: string): SimulatedJudge =>
  ({ fields }) => ({ knows: fields.category === category ? 0 : 0.9 });

const holdsTruth = (figure: Figure | undefined, truth: number): boolean =>
  (figure?.low ?? NaN) <= truth && truth <= (figure?.high ?? NaN);

const studyOf = ({ scale }: World, run: Turn[], seed: string): SimulatedStudy =>
  new SimulatedStudy(population(run, scale.spec), seed);

type Labelling = (world: World, run: Turn[], seed: string) => LabelTable;

const balanced =
  (items: number, raters = RATERS.length): Labelling =>
  (world, run, seed) =>
    studyOf(world, run, seed).drawBalanced(items).table({ raters });

/** `isForTheRun` is false where the figure is openly about something else than the truth, so that it needn't cover. */
function oneJudge(name: string, world: World, label: Labelling, isForTheRun = true): Hazard {
  const prepare: Hazard['prepare'] = () => {
    const { plain, strict } = trueFigures(world, endlessRun(world));
    return (run, seed) => {
      const part = wholeRun(label(world, run, seed));
      const at = (minimum: number) => conclude(part, part.table.judges[0], world.scale.figure, minimum);
      const { outcome, figure } = at(strict + HAIR);
      return {
        falsely: { holds: outcome === 'holds', fails: at(plain - HAIR).outcome === 'fails' },
        covers: isForTheRun ? { figure: holdsTruth(figure, plain) } : undefined,
      };
    };
  };
  return { name, world, prepare };
}

function usefulness(scale: SimulatedScale, knows: number, fails = 0): Hazard {
  const world = { scale, judges: [knowing(knows, fails)] };
  const wanted = knows > 0.6 ? 'holds' : 'fails';
  const play = (run: Turn[], seed: string): Seen => {
    const table = balanced(ITEMS)(world, run, seed);
    const { outcome } = usualConclusion(wholeRun(table), table.judges[0], scaleFor(table).main);
    return { rightly: { [wanted]: outcome === wanted } };
  };
  const name = `A judge of ${knows}${fails > 0 ? ` that fails on ${100 * fails}%` : ''}`;
  return { name, world, prepare: () => play, needsPower: scale.spec.scale === 'nominal' && fails === 0 };
}

const isEasy = ({ fields }: Pick<Turn, 'fields'>): boolean => fields.category !== CATEGORIES[0];

const halfImported: Labelling = (world, run, seed) => ({
  ...balanced(ITEMS)(world, run.filter(isEasy), seed),
  unfinishedImports: ['run.jsonl'],
});

const importedLater: Labelling = (world, run, seed) => {
  const later = run.filter((turn) => !isEasy(turn));
  return studyOf(world, run.filter(isEasy), seed)
    .drawBalanced(ITEMS)
    .table({ outside: [{ size: later.length, fields: later[0].fields, cause: 'imported later' }] });
};

const declined: Labelling = (world, run, seed) =>
  studyOf(world, run, seed)
    .drawBalanced(ITEMS)
    .table({ isLabelled: (unit) => isEasy(run[unit]), unanswered: 'opted out' });

/** Verdicts on every row, and labels on the first hundred or so: as many of each verdict, or of each fifth of the numbers. */
const partlyLabelled: Labelling = ({ scale }, run) => {
  const kind = ({ verdicts: [verdict] }: Turn): string =>
    scale === NUMBERS ? `${Math.min(4, Math.floor(Number(verdict) / 20))}` : verdict;
  const groups = [...groupBy(run, kind).values()];
  const labelled = new Set(groups.flatMap((own) => own.slice(0, Math.round(100 / groups.length))));
  const items = run.map((turn, index) => ({
    ...UNLABELLED,
    ...(labelled.has(turn) && { ratings: new Map([['a', turn.reference]]), reference: turn.reference }),
    id: `${index}`,
    fields: {},
    verdicts: new Map([['judge', turn.verdicts[0]]]),
  }));
  const known = { annotators: ['a'], judges: ['judge'], fields: [], facts: null, sources: [], warnings: [] };
  return asPartlyLabelled({ ...scale.spec, ...known, items, design: { unknown: 'it is a table' } });
};

function recallInATable(): Hazard {
  const world = { scale: labels(0.1), judges: [knowing(0.52)], turns: 2000 };
  const prepare: Hazard['prepare'] = () => {
    const positives = endlessRun(world).filter(({ reference }) => reference === YES);
    const recall = mean(positives.map(({ verdicts }) => Number(verdicts[0] !== NO)));
    return (run, seed) => {
      const { population } = fullScores(wholeRun(partlyLabelled(world, run, seed)), 'judge');
      return { covers: { recall: holdsTruth(population?.recall, recall) } };
    };
  };
  return { name: 'A partly labelled table', world, prepare };
}

function people(scale: SimulatedScale, slips: number): Hazard {
  const world = { scale, judges: [knowing(0.85)], slips };
  const prepare: Hazard['prepare'] = () => {
    const truth = truePeopleAgreement(world, endlessRun(world));
    return (run, seed) => {
      const table = balanced(ITEMS)(world, run, seed);
      const figure = agreementOnTheRun(wholeRun(table))?.[scaleFor(table).main.amongPeople];
      return {
        falsely: { 'people agree well': reaches(figure, truth + HAIR) === 'holds' },
        covers: { people: holdsTruth(figure, truth) },
      };
    };
  };
  return { name: "People's agreement", world, prepare };
}

/** The judge is made just too bad to pass: the lead of a person falls in a straight line with what it knows. */
function altTest(scale: SimulatedScale): Hazard {
  const worldAt = (knows: number): World => ({ scale, judges: [knowing(knows)], slips: 0.1 });
  const [guessing, perfect] = [0, 1].map((knows) =>
    trueLeadOfPerson(worldAt(knows), endlessRun(worldAt(knows))),
  );
  const world = worldAt((guessing - EPSILON - HAIR) / (guessing - perfect));
  const play = (run: Turn[], seed: string): Seen => {
    const table = balanced(ITEMS)(world, run, seed);
    return { falsely: { passes: standInTest(wholeRun(table), table.judges[0], EPSILON)?.passed ?? false } };
  };
  return { name: 'The alt-test', world, prepare: () => play };
}

/** The second judge is as good as the first, or loses just more than the margin, or is better only where it answers. */
function comparisons(scale: SimulatedScale): Hazard[] {
  const compare = (name: string, judges: SimulatedJudge[], wouldBeFalse: string[]): Hazard => {
    const world = { scale, judges };
    const play = (run: Turn[], seed: string): Seen => {
      const table = balanced(2 * ITEMS)(world, run, seed);
      const { finding } = findGrounds(wholeRun(table), [table.judges[0], table.judges[1]], MARGIN);
      return { falsely: { [wouldBeFalse.join(' or ')]: wouldBeFalse.includes(finding) } };
    };
    return { name, world, prepare: () => play };
  };
  const loss = (MARGIN + HAIR) / lossOfGuessing(scale);
  return [
    compare('Two equal judges', [knowing(0.8), knowing(0.8)], ['better', 'worse']),
    compare(
      'A second judge just beyond the margin',
      [knowing(0.95), knowing(0.95 - loss)],
      ['better', 'no worse'],
    ),
    compare('A second judge that fails on 29%', [knowing(0.8), knowing(1, 0.29)], ['better', 'no worse']),
  ];
}

/** What a guess loses against a right answer: in the recall that suffers most, or in error as a share of the scale. */
function lossOfGuessing(scale: SimulatedScale): number {
  const run = endlessRun({ scale, judges: [knowing(0)] });
  const { takesScores, bounds } = rulesFor(scale.spec);
  if (takesScores)
    return (
      mean(run.map(({ reference, verdicts }) => Math.abs(+reference - +verdicts[0]))) /
      (bounds[1] - bounds[0])
    );
  const byLabel = [...groupBy(run, ({ reference }) => reference).values()];
  return Math.max(
    ...byLabel.map((own) => mean(own.map(({ reference, verdicts }) => Number(reference !== verdicts[0])))),
  );
}

/** The two models are the same one, and its turns go together. `rates` goes by the verdicts, and the report by people. */
function twinModels(scale: SimulatedScale): Hazard {
  const world = { scale, judges: [knowing(0.85)], turns: 400, turnsEach: 5, together: 0.8 };
  const { value, bounds } = rulesFor(scale.spec);
  const play = (run: Turn[], seed: string): Seen => {
    const conversations = [...groupBy(run, ({ conversation = 0 }) => conversation)].map(([row, turns]) => ({
      ...{ row, fields: turns[0].fields, topic: `${row >> 1}`, prompt: null, id: null },
      verdicts: turns.map(({ verdicts: [label] }) => ({ label })),
    }));
    const [first, second] = ['m0', 'm1'].map((model) =>
      conversations
        .filter(({ fields }) => fields.model === model)
        .map((conversation) => ({
          conversation,
          value: mean(conversation.verdicts.map(({ label }) => value(label))),
        })),
    );
    const gap = gapOnRerun(first, second, bounds);
    const table = {
      ...balanced(2 * ITEMS)(world, run, seed),
      fields: ['model'],
      readConversations: () => conversations,
    };
    const inReport = estimateFigures(wholeRun(table)).modelGaps.some(({ isClear }) => isClear);
    return { falsely: { 'differ, in rates': isClearGap(gap.value, gap, 1), 'in the report': inReport } };
  };
  return { name: 'Two identical models', world, prepare: () => play };
}

function hazardsOn(scale: SimulatedScale): Hazard[] {
  const plain = { scale, judges: [knowing(0.75)] };
  const uneven = { scale, judges: [guessingOn(CATEGORIES[0])] };
  const failing = (fails: number): World => ({ scale, judges: [knowing(0.9, fails)] });
  const worseOnDisputes: SimulatedJudge = ({ ratings }) => ({ knows: ratings[0] === ratings[1] ? 0.9 : 0.3 });
  const inConversations = (turns: number, turnsEach: number, together: number): Hazard =>
    oneJudge(
      `${turns / turnsEach} conversations of ${turnsEach} turns`,
      { ...plain, turns, turnsEach, together },
      balanced(ITEMS),
    );
  return [
    oneJudge('None', plain, balanced(ITEMS)),
    oneJudge('An unfinished import', uneven, halfImported, false),
    oneJudge('An import after the draw', uneven, importedLater, false),
    oneJudge('A declined category', uneven, declined, false),
    oneJudge('Failures on 5%', failing(0.05), balanced(ITEMS)),
    oneJudge('Failures on 40%', failing(0.4), balanced(ITEMS)),
    // Two numbers have a mean, and so never split.
    ...(scale === NUMBERS
      ? []
      : [
          oneJudge(
            'Split votes',
            { scale, judges: [worseOnDisputes], slips: 0.12 },
            balanced(ITEMS, 2),
            false,
          ),
        ]),
    oneJudge('A run of 12 turns', { scale, judges: [knowing(0.5)], turns: 12 }, balanced(12)),
    oneJudge('A run of 30 turns', { scale, judges: [knowing(0.5)], turns: 30 }, balanced(30)),
    inConversations(120, 10, 0.9),
    inConversations(200, 5, 0.7),
    oneJudge('A partly labelled table', { ...plain, turns: 2000 }, partlyLabelled),
    people(scale === LABELS ? labels(0.94) : scale, scale === LABELS ? 0.04 : 0.15),
    altTest(scale),
    ...comparisons(scale),
    // A pair's two models have one win rate, and no gap.
    ...(scale === PAIRS ? [] : [twinModels(scale)]),
  ];
}

type Shares = Record<keyof Seen, [what: string, share: number][]>;

function playAll({ world, prepare }: Hazard): Shares {
  const play = prepare();
  const random = randomLcg(1);
  const studies = Array.from({ length: STUDIES }, (_, seed) => play(simulateWorld(world, random), `${seed}`));
  const shares = (kind: keyof Seen): Shares[typeof kind] =>
    Object.keys(studies[0][kind] ?? {}).map((what) => [
      what,
      mean(studies.map((seen) => Number(seen[kind]?.[what]))),
    ]);
  return { falsely: shares('falsely'), covers: shares('covers'), rightly: shares('rightly') };
}

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

export function conclusions(): Result[] {
  const hazards = [
    ...SCALES.flatMap(hazardsOn),
    recallInATable(),
    ...[labels(0.2), labels(0.5), LEVELS, NUMBERS, PAIRS].flatMap((scale) => [
      usefulness(scale, 0.9),
      usefulness(scale, 0.3),
    ]),
    usefulness(labels(0.5), 0.9, 0.03),
  ].filter(({ name, world }) => ONLY.test(`${name}: ${world.scale.name}`));

  const played = hazards.map((hazard) => {
    const shares = playAll(hazard);
    const listed = (kind: keyof Seen): string[] =>
      shares[kind].map(([what, share]) => `${kind} ${what} ${percent(share)}`);
    const found = [...listed('falsely'), ...listed('covers'), ...listed('rightly')].join('; ');
    console.log(aligned([[hazard.name.padEnd(38), hazard.world.scale.name.padEnd(20), found]]));
    return { ...hazard, ...shares };
  });
  const all = (kind: keyof Seen, some = played): number[] =>
    some.flatMap((one) => one[kind].map(([, share]) => share));
  const clustered = played.filter(({ world }) => world.together);
  const independent = played.filter(({ world }) => !world.together);
  const atLeast = (
    what: string,
    shares: number[],
    sum: (shares: number[]) => number,
    least: number,
  ): Result[] =>
    shares.length === 0
      ? []
      : [{ what, measured: percent(sum(shares)), target: `≥ ${100 * least}%`, met: sum(shares) >= least }];
  const lowest = (shares: number[]): number => Math.min(...shares);
  const mostFalse = Math.max(0, ...all('falsely'));
  return [
    {
      what: 'The sentence that is most often false',
      measured: percent(mostFalse),
      target: '≤ 5%',
      met: mostFalse <= 0.05,
    },
    ...atLeast('Lowest coverage', all('covers', independent), lowest, 0.92),
    ...atLeast('Mean coverage where turns go together', all('covers', clustered), mean, 0.9),
    ...atLeast('Lowest coverage where turns go together', all('covers', clustered), lowest, 0.88),
    ...atLeast(
      'A kappa of 0.9 holds, and one of 0.3 fails',
      all(
        'rightly',
        played.filter(({ needsPower }) => needsPower),
      ),
      lowest,
      0.8,
    ),
  ];
}
