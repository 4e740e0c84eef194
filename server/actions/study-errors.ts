// Lists a judge's errors, and which of them each of its versions fixed or broke.
import { changesBetween, type Changes } from '../core/changes.js';
import { groupBy, countBy, unique } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import type { Where } from '../core/fields.js';
import { noFigure } from '../core/figure.js';
import { knownDesign } from '../core/label-table.js';
import { callsModel, wordingOf, recipeKind } from '../core/recipe.js';
import { type Task, taskPrompt } from '../core/task.js';
import { count, shellWord, fold, byName } from '../core/text.js';
import { figureWithFailures } from '../estimate/conclusion.js';
import { type KindShare, kindShares } from '../estimate/kind-shares.js';
import { needForFreshItems } from '../estimate/figures/planning.js';
import { type Part, wholeRun } from '../estimate/part.js';
import type { ScoreName } from '../estimate/scales/figure-names.js';
import { scaleFor } from '../estimate/scales/scale-for.js';
import { wasAsked } from '../estimate/uncovered.js';
import { tuningTable, isTuned, scoringOf } from '../estimate/unseen.js';
import { columnKey, columnIndex, noSuchColumn } from '../formats/table.js';
import { readTable } from '../formats/tables/open-table.js';
import { type Document, shown } from '../report/document.js';
import { errorsSection, kindsSection, type Version, versionSections } from '../report/error-sections.js';
import type { Db } from '../store/database.js';
import { readKinds } from '../store/error-kinds.js';
import { listJudges, findRecipe } from '../store/judges.js';
import { type JudgeError, listErrors } from '../study/judge-errors.js';
import { requireJudge, findJudge, nextVersionName } from '../study/judge-choice.js';
import { blindEntry } from '../study/ledger.js';
import { recordLook } from '../study/tuning.js';
import { readLabelTable } from '../study/read-table.js';
import { listableEntries, judgeResult, changeOn, isListable, labelledEntries } from '../study/review.js';
import { mainJudge, requireSample } from '../study/sampling/stored-sample.js';
import { requireWhere } from '../study/sampling/where.js';
import { targetOf } from './report.js';

export interface ReadingOptions {
  judge?: string;
  where?: Where;
  warn?(text: string): void;
}

export interface ErrorList {
  judge: string;
  errors: JudgeError[];
  kinds: KindShare[];
  /** Every kind that the owner has named, also those that this judge has no error of. */
  names: string[];
  /** How many labelled items the judge hasn't been run on, which may hide further errors. */
  unjudged: number;
  /** How many items aren't listed because people's votes on them split evenly, which is settled blind. */
  unsettled: number;
}

export function judgeInQuestion(db: Db, task: Task, typed?: string): string {
  const name = typed ?? mainJudge(db, task, requireSample(db, task)) ?? listJudges(db, task.name).at(0)?.name;
  if (name !== undefined) return requireJudge(db, task, name).name;
  throw new InputError({ problem: 'No judge has a verdict on the sample yet.' });
}

/** The tuning items, weighted to the run, including the references that were changed after a look. */
export function tuningPart(db: Db, task: Task): Part {
  return wholeRun(tuningTable(readLabelTable(db, task)));
}

/** Lists a judge's errors. This is recorded as a look, so the items that it could show become tuning items. */
export function studyErrors(
  db: Db,
  task: Task,
  options: ReadingOptions,
): { result: ErrorList; document: Document } {
  const judge = judgeInQuestion(db, task, options.judge);
  const where = requireWhere(db, task, options.where);
  const errors = listErrors(db, task, judge, where);
  recordLook(db, task, 'errors', options.warn);
  const tuning = tuningPart(db, task);
  const sorted = readKinds(db, task.name);
  const kinds = kindShares(tuning, judge, sorted);
  const labelled = labelledEntries(db, task);
  const unjudged = labelled
    .filter(isListable)
    .filter((entry) => judgeResult(task, entry, judge) === 'not asked').length;
  const unsettled = labelled.filter((entry) => blindEntry(entry).split).length;
  const recipe = findRecipe(db, requireJudge(db, task, judge).id);
  const rewording = callsModel(recipe) ? `--${recipeKind(recipe)} FILE` : '--model MODEL --prompt FILE';
  const sections = shown([
    errorsSection(judge, errors),
    kindsSection(kinds, { isWholeRun: knownDesign(tuning.table) !== undefined }),
    errors.length === 0 && {
      id: 'none',
      sentences: [`${judge} has no error among the items that may be read.`],
    },
    unjudged > 0 && {
      id: 'unjudged',
      sentences: [`It hasn't been run on ${count(unjudged, 'labelled item')}.`],
    },
    unsettled > 0 && {
      id: 'unsettled',
      sentences: [
        `People split evenly on ${count(unsettled, 'item')}, where no verdict is shown until you settle it under Review.`,
      ],
    },
  ]);
  const next = {
    text: `Sort them with --kind ITEM=KIND, then try a reworded prompt with \`judgecheck judge --from ${shellWord(judge)} --name NAME ${rewording} --tuning\``,
  };
  return {
    result: { judge, errors, kinds, names: unique(sorted.values()).sort(byName), unjudged, unsettled },
    document: {
      title: 'Errors',
      target: targetOf(db, task),
      sections,
      next: errors.length > 0 ? next : undefined,
    },
  };
}

/** Reads the `item` and `kind` columns of a table, such as an edited `export disagreements`. */
export async function readKindsFile(path: string): Promise<[string, string][]> {
  const table = await readTable(path, (column) => ['item', 'kind'].includes(columnKey(column)));
  const [item, kind] = ['item', 'kind'].map((name) => {
    if (columnIndex(table, name) < 0) throw noSuchColumn(table, name);
    return columnIndex(table, name);
  });
  const sorted = table.rows.filter(({ cells }) => cells[kind] !== '');
  for (const [first, ...others] of groupBy(sorted, ({ cells }) => cells[item]).values()) {
    const other = others.find(({ cells }) => fold(cells[kind]) !== fold(first.cells[kind]));
    if (other)
      throw new InputError({
        where: other.where,
        problem: `this item has another kind in ${first.where}.`,
        fix: 'An item has one kind, whichever judge errs on it.',
      });
  }
  return sorted.map(({ cells }) => [cells[item], cells[kind]]);
}

export interface VersionList {
  /** Oldest first. */
  versions: Version[];
  figure: ScoreName;
  /** The task's own prompt, to start from when the study doesn't know a judge's. */
  taskPrompt: string;
}

/** Lists the judges' versions. It shows no item and no score on unseen items, so it is not recorded as a look. */
export function studyVersions(db: Db, task: Task): { result: VersionList; document: Document } {
  const table = readLabelTable(db, task);
  const tuning = wholeRun(tuningTable(table));
  const tuningIds = new Set(tuning.items.map(({ id }) => id));
  const entries = listableEntries(db, task).filter(({ id }) => tuningIds.has(id));
  const kinds = readKinds(db, task.name);
  const judges = listJudges(db, task.name).sort((a, b) => a.id - b.id);
  const wordingBy = (name: string | null): string | null => {
    const judge = name === null ? undefined : findJudge(db, task, name);
    const recipe = judge && findRecipe(db, judge.id);
    return callsModel(recipe) ? wordingOf(recipe) : null;
  };

  const versions = judges
    .flatMap((judge) => table.facts?.judges.find(({ name }) => name === judge.name) ?? [])
    .map(({ name, from, kind, model, writer }): Version => {
      const [wording, parents] = [name, from].map(wordingBy);
      const changes = (change: 'fixed' | 'broke'): Changes | null => {
        if (from === null) return null;
        const changed = entries.filter((entry) => changeOn(task, entry, from, name) === change);
        const byKind = [...countBy(changed, ({ id }) => kinds.get(id) ?? null)].map(([one, items]) => ({
          kind: one,
          items,
        }));
        return { items: changed.length, kinds: byKind.sort((a, b) => b.items - a.items) };
      };
      return {
        name,
        from,
        kind,
        model,
        writer,
        wording,
        nextName: nextVersionName(db, task, name),
        diff: wording !== null && parents !== null ? changesBetween(parents, wording) : null,
        tuning:
          tuningIds.size > 0 ? figureWithFailures(tuning, name) : noFigure('no list of errors has been read'),
        unjudged: tuning.items.filter((item) => !wasAsked(item, name)).length,
        fixed: changes('fixed'),
        broke: changes('broke'),
        unseen: isTuned(table, name) ? unseenFor(wholeRun(table), name) : null,
      };
    });
  const [figure] = scaleFor(table).main.judge;
  const next = {
    text: 'Once a version is final, run it on the rest of the sample with `judgecheck judge --name NAME`, and read `judgecheck report --judge NAME`',
  };
  return {
    result: { versions, figure, taskPrompt: taskPrompt(task) },
    document: {
      title: 'Versions',
      target: targetOf(db, task),
      sections: versionSections(versions, figure),
      next,
    },
  };
}

function unseenFor(run: Part, judge: string): Version['unseen'] {
  const { items } = scoringOf(run, [judge]).unseen;
  return {
    items: items.length,
    unjudged: items.filter((item) => !wasAsked(item, judge)).length,
    draw: items.length > 0 ? null : needForFreshItems(run, judge),
  };
}
