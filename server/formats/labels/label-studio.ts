// Label Studio's exports as long tables, one for each project.
import { unique } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { digest, opaqueId } from '../../core/hash.js';
import { SIDES } from '../../core/pair.js';
import { kindOf } from '../../core/scales/scales.js';
import { byName, count, findName, listed } from '../../core/text.js';
import { excerpt } from '../table.js';
import { stepInto } from '../tables/paths.js';
import { asCell } from '../tables/records.js';
import type { Source } from './cells.js';
import { idNames, type LabelFlags } from './flags.js';
import { readAnnotations, type Annotation } from './label-studio-exports.js';
import { FIELDS } from './names.js';
import { unclearQuestion } from './nested.js';

interface Export extends Source {
  annotations: Annotation[];
}

/** How Label Studio names an export: project-1-at-2026-01-02-09-00-0a1b2c3d. */
const DOWNLOADED = /^((?:export_\d+_)?project-\d+)-at-\d{4}(-\d\d){4}-\w+/;

export function readLabelStudio(
  sources: Source[],
  flags: LabelFlags,
  hasOtherTables: boolean,
  notices: string[],
): Source[] {
  const exports = sources.map((source) => ({ ...source, annotations: readAnnotations(source.table, flags) }));
  const projects = flags.personPerFile ? exports : byProject(exports).map((own) => latestState(own, notices));
  const isAlone = projects.length === 1 && !hasOtherTables;
  return projects.map((project) => asLongTable(project, flags, isAlone, notices));
}

/**
 * Groups the exports by project. Every install of Label Studio numbers from 1, so two exports are of one project only
 * if they share an annotation, down to the instant when it was made.
 */
function byProject(exports: Export[]): Export[][] {
  let projects: { exports: Export[]; marks: Set<string> }[] = [];
  for (const next of exports) {
    const timed = next.annotations.filter(({ id, created }) => id !== '' && created !== '');
    const marks = timed.map(({ task, id, by, created }) =>
      [task, id, by, Date.parse(created) || created].join(' '),
    );
    const same = projects.filter((project) => marks.some((mark) => project.marks.has(mark)));
    projects = [
      ...projects.filter((project) => !same.includes(project)),
      {
        exports: [...same.flatMap((project) => project.exports), next],
        marks: new Set([...same.flatMap((project) => [...project.marks]), ...marks]),
      },
    ];
  }
  return projects.map((project) => project.exports);
}

/** Each annotator's work on a task is taken from the latest export that has any. */
function latestState(exports: Export[], notices: string[]): Export {
  const lastChange = ({ annotations }: Export): number =>
    annotations.reduce((latest, { updated }) => Math.max(latest, Date.parse(updated) || 0), 0);
  const latestFirst = exports.toSorted((a, b) => lastChange(b) - lastChange(a) || byName(b.owner, a.owner));
  if (exports.length > 1)
    notices.push(
      `${listed(exports.map(({ table }) => table.path))} are exports of one project. Each annotation counts once, as it was last saved. If each file is another person's, pass --person-per-file.`,
    );
  const seen = new Set<string>();
  const annotations = latestFirst.flatMap((own) => {
    const fresh = own.annotations.filter(({ task, by }) => !seen.has(`${task} ${by}`));
    for (const { task, by } of fresh) seen.add(`${task} ${by}`);
    return fresh;
  });
  return { ...latestFirst[0], annotations };
}

/** A name that stays the same from one export to the next, and differs between installs. */
function projectName({ owner, annotations }: Export): string {
  const project = DOWNLOADED.exec(owner)?.[1];
  const began = annotations.reduce(
    (first, { created }) => Math.min(first, Date.parse(created) || Infinity),
    Infinity,
  );
  return project && began < Infinity ? `${project}-${digest(began).slice(0, 6)}` : owner;
}

/**
 * Among several projects, which may come from separate installs, a file names its one annotator, and items
 * join on their data: annotator and task numbers mean nothing across installs.
 */
function asLongTable(project: Export, flags: LabelFlags, isAlone: boolean, notices: string[]): Source {
  const { table, annotations, owner } = project;
  const questions = unique(annotations.flatMap(({ answers }) => [...answers.keys()]));
  const onlyQuestion = questions.length === 1 ? questions[0] : undefined;
  const field = flags.field === undefined ? onlyQuestion : findName(questions, flags.field);
  if (field === undefined) throw unclearQuestion(table.path, questions, flags.field);

  const people = unique(annotations.map(({ by }) => by).filter(Boolean));
  const nameInFile = (by: string): string => {
    if (flags.personPerFile) return people.length <= 1 ? owner : `${owner} ${by}`;
    if (people.length <= 1 && !(isAlone && by.includes('@'))) return owner;
    return /^\d*$/.test(by) ? `${owner} ${by}` : by;
  };
  const stableName = flags.personPerFile ? owner : projectName(project);
  const annotatorName = (by: string): string => {
    if (stableName === owner) return nameInFile(by);
    return /^\d*$/.test(by) ? `${stableName} ${by}`.trim() : by;
  };

  const answered = annotations.filter(({ answers }) => answers.has(field));
  const inData = ({ data }: Annotation, name: string): unknown =>
    stepInto(data, name) ??
    name
      .replace(/^data\./, '')
      .split('.')
      .reduce(stepInto, data);
  const idColumns = idNames(table, flags.id);
  const itemIds = (annotation: Annotation): unknown[] => {
    const { where, data, task } = annotation;
    const ids =
      idColumns.length > 0 ? idColumns.map((name) => inData(annotation, name)) : [data.item ?? data.id];
    if (!ids.includes(undefined)) return ids;
    if (flags.id === undefined && isAlone) return [task];
    if (flags.id === undefined && Object.keys(data).length > 0)
      return [opaqueId(Object.entries(data).sort(([a], [b]) => byName(a, b)))];
    throw new InputError({
      where,
      problem: `this task's data has no "${flags.id ?? 'id'}" to join on.`,
      fix: `Pass --id with a field of the data: ${listed([...Object.keys(data), ...questions].map(excerpt), 20)}.`,
    });
  };
  const wanted = unique(
    [...(flags.by ?? FIELDS), ...(flags.judge ?? []), flags.reference ?? [], flags.score ?? []].flat(),
  ).filter(
    (name) =>
      !idColumns.includes(name) && answered.some((annotation) => inData(annotation, name) !== undefined),
  );
  const isOfSides = kindOf(flags).isOfPairs && !flags.labels && !flags.map;
  const asSide = (choice: string): string =>
    (isOfSides && SIDES[['left', 'right'].indexOf(choice)]) || choice;
  const rows = answered.map((annotation) => {
    const choices = annotation.answers.get(field) ?? [];
    const own = [annotatorName(annotation.by), choices.length > 1 ? unique(choices) : asSide(choices[0])];
    const values = [...wanted.map((name) => inData(annotation, name)), ...itemIds(annotation), ...own];
    return { where: annotation.where, cells: values.map(asCell) };
  });
  notices.push(
    `${table.path}: ${count(answered.length, 'answer')} to "${field}"; left out ${annotations.length - answered.length} cancelled or empty.`,
  );
  const idField = flags.id ?? ['item', 'id'].find((name) => answered.some(({ data }) => name in data));
  const withoutField = isAlone ? "the task's number" : "the task's whole data";
  const itemSource = idField === undefined ? withoutField : `${idField} in the task's data`;
  const columns = [...wanted, ...(idColumns.length > 0 ? idColumns : ['item']), 'annotator', 'label'];
  return {
    table: { ...table, columns, rows },
    owner,
    reading: `items from ${itemSource}; people's labels from the question "${excerpt(field)}"`,
    known: { layout: 'long', rater: 'annotator', label: 'label' },
    aliases: new Map(people.map((by) => [annotatorName(by), nameInFile(by)])),
  };
}
