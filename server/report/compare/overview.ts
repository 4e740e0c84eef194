import { pairsOf } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import type { Figure } from '../../core/figure.js';
import { heldOutPart, type LabelTable } from '../../core/label-table.js';
import { bootstrap } from '../../stats/bootstrap.js';
import { majority } from '../../stats/majority.js';
import { amongPeople, betweenTwo } from '../../stats/statistics.js';
import { codingOf } from '../scores.js';
import { comparedJudge, type ComparedJudge } from './comparison.js';

export const PANEL = 'panel';
const SMALLEST_PANEL = 3;

export interface JudgeOverview {
  judges: (ComparedJudge & { model: string | null; costPerThousand: number | null })[];
  /** On every drawn item that both labelled, whether or not people have. `reworded`: one model under two prompts. */
  pairs: { a: string; b: string; reworded: boolean; agreement: Figure; cohenKappa: Figure }[];
  repeats: { name: string; repeats: number; agreement: Figure; fleissKappa: Figure }[];
  panel: string[] | null;
  heldOut: boolean;
}

type WithPanel = LabelTable & { panel: string[] | null };

/** Adds the judges' majority vote as one more judge, which fails on a tie. */
export function withPanel(table: LabelTable, members?: string[]): WithPanel {
  const panel = members ?? table.judges;
  if (members && members.length < SMALLEST_PANEL)
    throw new InputError({ problem: `A panel needs at least ${SMALLEST_PANEL} judges.` });
  if (panel.length < SMALLEST_PANEL || table.judges.includes(PANEL)) return { ...table, panel: null };
  const items = table.items.map((item) => {
    // A member that hasn't been run leaves the vote open; one that failed abstains.
    if (!panel.every((judge) => item.verdicts.has(judge) || item.failed?.includes(judge))) return item;
    const vote = majority(panel.flatMap((judge) => item.verdicts.get(judge) ?? []));
    return vote === null
      ? { ...item, failed: [...(item.failed ?? []), PANEL] }
      : { ...item, verdicts: new Map([...item.verdicts, [PANEL, vote]]) };
  });
  return { ...table, items, judges: [...table.judges, PANEL], panel };
}

export function judgeOverview(table: WithPanel, epsilon?: number): JudgeOverview {
  const held = heldOutPart(table);
  const coding = codingOf(table);
  const factsOf = (judge: string) => table.facts?.judges.find(({ name }) => name === judge);
  const costOf = (judge: string): number | null => {
    const costs = (judge === PANEL && table.panel ? table.panel : [judge]).map(
      (name) => factsOf(name)?.costPerItem ?? NaN,
    );
    const total = 1000 * costs.reduce((sum, cost) => sum + cost);
    return Number.isNaN(total) ? null : total;
  };
  const onEveryItem = (codesOf: (verdicts: ReadonlyMap<string, string>) => number[]) =>
    table.items.map(({ verdicts }) => ({ codes: codesOf(verdicts), group: '', weight: 1 }));

  const single = table.judges.filter((name) => name !== PANEL || !table.panel);
  return {
    judges: table.judges.map((name) => ({
      ...comparedJudge(held ?? table, name, epsilon),
      model: factsOf(name)?.model ?? null,
      costPerThousand: costOf(name),
    })),
    pairs: pairsOf(single).map(([a, b]) => {
      const [first, second] = [factsOf(a), factsOf(b)];
      const reworded =
        Boolean(first?.model) && first?.model === second?.model && first?.promptHash !== second?.promptHash;
      const observations = onEveryItem((verdicts) => [a, b].map((name) => coding.code(verdicts.get(name))));
      return { a, b, reworded, ...bootstrap(observations, betweenTwo(coding), { scope: 'sample' }) };
    }),
    repeats: single.flatMap((name) => {
      const runs = [name, ...(factsOf(name)?.repeats ?? [])];
      if (runs.length === 1) return [];
      const counts = onEveryItem((verdicts) =>
        table.labels.map((label) => runs.filter((run) => verdicts.get(run) === label).length),
      );
      const { agreement, fleissKappa } = bootstrap(counts, amongPeople(table.labels.length, runs.length), {
        scope: 'sample',
      });
      return { name, repeats: runs.length, agreement, fleissKappa };
    }),
    panel: table.panel,
    heldOut: held !== undefined,
  };
}
