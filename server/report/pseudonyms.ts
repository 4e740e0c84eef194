import { shuffled } from '../core/hash.js';
import type { LabelTable, RatedItem, StudyFacts, PeoplesAnswers } from '../core/label-table.js';
import { byName } from '../core/text.js';
import { sampledItems, type Part } from '../estimate/part.js';
import { toCsv } from '../formats/csv.js';
import type { Findings } from './findings.js';

/** "Annotator 1", "Annotator 2", … in an order that their labels fix, so that it says nothing of their names. */
export function pseudonymFinder({ annotators, items, facts }: LabelTable): (name: string) => string {
  const labelsBy = new Map(annotators.map((name) => [name, new Array<string>(items.length)]));
  for (const [index, { ratings }] of items.entries()) {
    for (const [name, label] of ratings) {
      const own = labelsBy.get(name);
      if (own) own[index] = label;
    }
  }
  const order = shuffled(annotators, 'pseudonyms', (name) => labelsBy.get(name));
  const numbers = new Map(order.map((name, index) => [name, index + 1]));
  return (name) => {
    if (!numbers.has(name)) numbers.set(name, numbers.size + 1);
    return `${facts?.simulated.includes(name) ? 'Simulated annotator' : 'Annotator'} ${numbers.get(name)}`;
  };
}

/** The labels behind a report as CSV, with no name, note or text. Mined ones are apart, as they aren't part of the sample. */
export function pseudonymousLabels(run: Part): { sampled: string; mined: string | undefined } {
  const pseudonym = pseudonymFinder(run.table);
  const csv = (items: RatedItem[]): string => {
    const rows = items.flatMap(({ id, ratings }) => {
      const own = [...ratings].map(([name, label]) => [id, pseudonym(name), label]);
      return own.sort(([, a], [, b]) => byName(a, b));
    });
    return toCsv(['item', 'annotator', 'label'], rows);
  };
  const mined = run.items.filter((item) => item.mined);
  return { sampled: csv(sampledItems(run)), mined: mined.length > 0 ? csv(mined) : undefined };
}

/** The same figures with nobody's name in them, file names included. */
export function pseudonymised(findings: Findings): Findings {
  const { run, figures } = findings;
  const { table } = run;
  const pseudonym = pseudonymFinder(table);

  const { humans, labelShares, method } = figures;
  const pairs = humans.pairs.map((pair) => {
    const [a, b] = [pseudonym(pair.a), pseudonym(pair.b)].sort(byName);
    return { ...pair, a, b };
  });
  const nameless = <Row extends { name: string }>(rows: Row[]): Row[] =>
    rows.map((row) => ({ ...row, name: pseudonym(row.name) })).sort((a, b) => byName(a.name, b.name));
  const anonymous = {
    ...figures,
    annotators: figures.annotators.map(pseudonym).sort(byName),
    humans: {
      ...humans,
      pairs: pairs.sort((x, y) => byName(x.a, y.a) || byName(x.b, y.b)),
      annotators: nameless(humans.annotators),
    },
    labelShares: [
      ...nameless(labelShares.filter(({ kind }) => kind === 'annotator')),
      ...labelShares.filter(({ kind }) => kind === 'judge'),
    ],
    judges: figures.judges.map((judge) => ({ ...judge, ceiling: renamed(judge.ceiling, pseudonym) })),
    method: {
      ...method,
      study: method.study && namelessFacts(method.study, pseudonym),
    },
  };
  const sources = namelessSources(table);
  return { ...findings, figures: anonymous, run: { ...run, table: { ...table, sources } } };
}

type Pseudonym = (name: string) => string;

function renamed<Row extends { annotator: string }>(rows: Row[], pseudonym: Pseudonym): Row[] {
  return rows
    .map((row) => ({ ...row, annotator: pseudonym(row.annotator) }))
    .sort((a, b) => byName(a.annotator, b.annotator));
}

function namelessFacts(facts: StudyFacts, pseudonym: Pseudonym): StudyFacts {
  const [calibration, excluded] = [renamed(facts.calibration, pseudonym), renamed(facts.excluded, pseudonym)];
  return { ...facts, simulated: facts.simulated.map(pseudonym), calibration, excluded };
}

function namelessSources({ sources }: LabelTable): LabelTable['sources'] {
  return sources.map(({ sha256 }, index) => ({ name: `file ${index + 1}`, sha256 }));
}

/** The table itself with no name of a person or a file. */
export function pseudonymousTable(table: LabelTable, pseudonym: Pseudonym): LabelTable {
  const nameless = <Answers extends PeoplesAnswers>(answers: Answers): Answers => ({
    ...answers,
    ratings: new Map([...answers.ratings].map(([name, label]) => [pseudonym(name), label])),
  });
  return {
    ...table,
    annotators: table.annotators.map(pseudonym).sort(byName),
    items: table.items.map((item) => ({
      ...nameless(item),
      afterReview: item.afterReview && nameless(item.afterReview),
    })),
    facts: table.facts && namelessFacts(table.facts, pseudonym),
    sources: namelessSources(table),
    unfinishedImports: table.unfinishedImports?.map((_, index) => `log ${index + 1}`),
  };
}
