import { allPairs, sumBy } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { hasHeldOut, type JudgeFacts, type LabelTable } from '../../core/label-table.js';
import { bootstrap } from '../bootstrap.js';
import { type Conclusion, usualConclusion } from '../conclusion.js';
import { sampleEvidence } from '../evidence.js';
import { agreementAmongPeople } from '../figures/people-figures.js';
import { asAnnotators } from '../figures/stand-ins.js';
import { wholeRun, type Part } from '../part.js';
import type { MainFigures, PairAgreement, PeopleAgreement } from '../scales/figure-names.js';
import { scaleFor } from '../scales/scale-for.js';
import type { RestsOn } from '../unseen.js';
import { labelsFrom } from '../usable.js';
import { comparedJudge, type ComparedJudge } from './comparison.js';

export const PANEL = 'panel';
const SMALLEST_PANEL = 3;

export interface JudgeOverview {
  judges: (ComparedJudge & { model: string | null; costPerThousand: number | null })[];
  /** Each stored judge's conclusion. `cheapest` names the cheapest judge of known cost whose conclusion holds. */
  standings: (Pick<Conclusion, 'judge' | 'outcome' | 'figure' | 'minimum'> & { restsOn: RestsOn })[];
  cheapest: string | null;
  /** On every sampled item that both labelled, whether or not people have. `reworded`: one model under two prompts. */
  pairs: (PairAgreement & { a: string; b: string; reworded: boolean })[];
  repeats: (PeopleAgreement & { name: string; repeats: number })[];
  main: MainFigures;
  panel: string[] | null;
  heldOut: boolean;
  /** Only the tuning items were scored. */
  tuning?: boolean;
}

type WithPanel = LabelTable & { panel: string[] | null };

export function requirePanelSize(members: number): void {
  if (members < SMALLEST_PANEL)
    throw new InputError({ problem: `A panel needs at least ${SMALLEST_PANEL} judges.` });
}

/** Adds the judges' vote as one more judge. It is counted as people's labels are, and fails where that gives no answer. */
export function withPanel(table: LabelTable, members?: string[]): WithPanel {
  // A stored panel would give its members a second vote.
  const isPanel = (judge: string): boolean =>
    table.facts?.judges.some(({ name, kind }) => name === judge && kind === 'panel') ?? false;
  const panel = members ?? table.judges.filter((judge) => !isPanel(judge));
  if (members) requirePanelSize(members.length);
  if (panel.length < SMALLEST_PANEL || table.judges.includes(PANEL)) return { ...table, panel: null };
  const { reference } = scaleFor(table);
  const items = table.items.map((item) => {
    // A member that hasn't been run leaves the vote open; one that failed abstains.
    if (!panel.every((judge) => item.verdicts.has(judge) || item.failed.includes(judge))) return item;
    // The panel's verdict on an item is tuned if any member's is.
    const tuned =
      item.tuned && (item.tuned.some((judge) => panel.includes(judge)) ? [...item.tuned, PANEL] : item.tuned);
    const vote = reference(panel.flatMap((judge) => item.verdicts.get(judge) ?? []));
    return vote === null
      ? { ...item, tuned, failed: [...item.failed, PANEL] }
      : { ...item, tuned, verdicts: new Map([...item.verdicts, [PANEL, vote]]) };
  });
  return { ...table, items, judges: [...table.judges, PANEL], panel };
}

export function judgeOverview(table: WithPanel, epsilon?: number): JudgeOverview {
  const run = wholeRun(table);
  const findFacts = (judge: string): JudgeFacts | undefined =>
    table.facts?.judges.find(({ name }) => name === judge);
  const costPerThousand = (judge: string): number | null => {
    const members = judge === PANEL && table.panel ? table.panel : [judge];
    const total = 1000 * sumBy(members, (name) => findFacts(name)?.costPerItem ?? NaN);
    return Number.isNaN(total) ? null : total;
  };
  const verdictsBy = (judges: string[]): Part =>
    asAnnotators(table, table.items, ({ verdicts }) =>
      [...verdicts].filter(([name]) => judges.includes(name)),
    );

  const scale = scaleFor(table);
  const single = table.judges.filter((name) => name !== PANEL || !table.panel);
  const standings = single.map((judge) => {
    const { outcome, figure, minimum, basis } = usualConclusion(run, judge, scale.main);
    return { judge, outcome, figure, minimum, restsOn: basis.restsOn };
  });
  const priced = standings.filter(
    ({ judge, outcome }) => outcome === 'holds' && costPerThousand(judge) !== null,
  );
  const [cheapest] = priced.sort(
    (a, b) => Number(costPerThousand(a.judge)) - Number(costPerThousand(b.judge)),
  );
  return {
    standings,
    cheapest: cheapest?.judge ?? null,
    judges: table.judges.map((name) =>
      Object.assign(comparedJudge(run, name, epsilon), {
        model: findFacts(name)?.model ?? null,
        costPerThousand: costPerThousand(name),
      }),
    ),
    pairs: allPairs(single).map(([a, b]) => {
      const evidence = sampleEvidence(verdictsBy([a, b]), labelsFrom(a, b), scale);
      return {
        a,
        b,
        reworded: isReworded(findFacts(a), findFacts(b)),
        ...bootstrap(evidence, scale.betweenTwo),
      };
    }),
    repeats: single.flatMap((name) => {
      const runs = [name, ...(findFacts(name)?.repeats ?? [])];
      if (runs.length === 1) return [];
      return { name, repeats: runs.length, ...agreementAmongPeople(verdictsBy(runs)) };
    }),
    main: scale.main,
    panel: table.panel,
    heldOut: hasHeldOut(table),
  };
}

function isReworded(first: JudgeFacts | undefined, second: JudgeFacts | undefined): boolean {
  return Boolean(first?.model) && first?.model === second?.model && first?.promptHash !== second?.promptHash;
}
