import { countBy, remembered, unique, sumBy } from '../core/collections.js';
import { UNKNOWN } from '../core/conversation.js';
import { REPLY_LENGTH } from '../core/fields.js';
import { digest } from '../core/hash.js';
import type { StudyFacts, JudgeFacts } from '../core/label-table.js';
import { recipeKind, callsModel, wordingOf } from '../core/recipe.js';
import { FAILED, isHarmful, questionFor, type Task } from '../core/task.js';
import { byName } from '../core/text.js';
import { listAnnotators } from '../store/annotators.js';
import { usageOfJudge } from '../store/calls.js';
import { mostTurns } from '../store/conversations.js';
import { listJoinings } from '../store/crowd.js';
import type { Db } from '../store/database.js';
import { listDraws, listStrata } from '../store/draws.js';
import { listJudges, findRecipe, parentName, listRepeats } from '../store/judges.js';
import { readAfterLook, type LateVerdict } from '../store/looks.js';
import { countConversationsFor, listFieldValues, setApartGroup } from '../store/population.js';
import { writerOf } from '../store/rewordings.js';
import { getRun, listRuns } from '../store/runs.js';
import type { Sample } from '../store/samples.js';
import { guidelinesVersion } from '../store/stored-tasks.js';
import { attemptResults } from './calibration/results.js';
import { labelsAnItem, type Entry } from './ledger.js';
import { askedWith } from './questions/asked.js';
import { drawFacts } from './read-design.js';
import { samplingJudge } from './sampling/stored-sample.js';

/** What the study records of how it was carried out. */
export function studyFacts(
  db: Db,
  task: Task,
  sample: Sample,
  ledger: Entry[],
  late: LateVerdict[],
): StudyFacts {
  const afterLook = readAfterLook(db, task.name);
  const runs = listRuns(db);
  const valuesIn = remembered((field: string) => listFieldValues(db, task, field));
  const known = (field: string): string[] => valuesIn(field).filter((value) => value !== UNKNOWN);
  const annotators = listAnnotators(db, task.name).sort((a, b) => byName(a.name, b.name));
  const included = annotators.filter(({ excluded }) => !excluded);
  const labels = ledger.flatMap((entry) => entry.labels);
  const counted = labels.filter(({ status }) => status === 'counted');
  const extra = labels.filter(({ status }) => status === 'tiebreak');
  const screen = askedWith(db, task).map((asked) => asked.task);
  const [first] = screen;
  const lastBalanced = listDraws(db, task.name).findLast(({ kind }) => kind === 'balanced');
  const mainStrata = listStrata(db, task.name, lastBalanced?.number ?? null).filter(
    ({ group }) => group !== FAILED && group !== setApartGroup(first),
  );
  // The strata say what the draw knew of a field, which a later import may have filled in.
  const didVary = (field: string, depth: number): boolean => {
    const drawnBy = mainStrata.map(({ fixed }) => fixed.at(depth)?.[1]);
    const isFixedEverywhere = drawnBy.length > 0 && !drawnBy.includes(undefined);
    if (isFixedEverywhere) return unique(drawnBy).length > 1;
    if (field === 'turn') return task.unit === 'turn' && mostTurns(db) > 1;
    return field === REPLY_LENGTH || valuesIn(field).length > 1;
  };
  const variedBy = sample.fields.filter(didVary);
  const mergedOver = sample.fields.filter((_, depth) =>
    mainStrata.some(({ fixed }) => fixed.length <= depth),
  );
  const skips = ledger.flatMap((entry) => entry.skips);
  const stopped = new Set(
    listJoinings(db, first.name).flatMap((one) => (one.stoppedBecause ? one.annotator : [])),
  );
  return {
    task: task.name,
    questions: unique(
      known('direction').map((direction) => questionFor(task, direction === 'against' ? 'against' : 'for')),
    ),
    askedWith: screen.map(({ name }) => name).filter((name) => name !== task.name),
    labels: task.labels.map(({ name, title }) => ({ name, title })),
    unit: task.unit,
    conversations: countConversationsFor(db, task),
    models: known('model'),
    categories: known('category'),
    harmfulCategories: known('category').filter((category) => isHarmful(task, category)),
    promptTypes: known('promptType'),
    directions: known('direction'),
    mostTurns: mostTurns(db),
    setApartJudges: task.setApart ? listJudges(db, task.setApart.task).map(({ name }) => name) : [],
    judges: judgeFacts(db, task, late),
    run: runs.length > 1 ? getRun(db).name : null,
    vouchedFor: unique(late.filter(({ vouched }) => vouched).map(({ judge }) => judge)).sort(byName),
    relabelled: {
      asked: ledger.filter(({ pass }) => pass > 0).length,
      replaced: ledger.filter(({ pass, answersPass }) => pass > 0 && answersPass === pass).length,
      afterLook: afterLook.relabelled,
    },
    firstQuestion: first.name === task.name ? null : first.name,
    firstQuestionsJudge: first.name === task.name ? null : samplingJudge(db, sample),
    seed: sample.seed,
    by: sample.fields,
    variedBy,
    mergedOver,
    raters: sample.raters,
    thirdOnDisagreement: sample.thirdOnDisagreement,
    labelsAnItem: labelsAnItem(db, task, sample, ledger),
    thirdLabels: extra.filter(({ purpose }) => purpose === 'tiebreak').length,
    draws: drawFacts(db, task, ledger),
    passMark: task.passMark,
    simulated: annotators.filter(({ role }) => role === 'simulated').map(({ name }) => name),
    calibration: included.flatMap((annotator) => {
      const finished = attemptResults(db, annotator, task.name).filter(({ outcome }) => outcome !== 'open');
      const attempts = finished.filter(({ round }) => round === finished.at(-1)?.round);
      if (attempts.length === 0) return [];
      const [{ correct, scored }] = attempts;
      const { outcome } = attempts[attempts.length - 1];
      return [
        {
          annotator: annotator.name,
          attempts: attempts.length,
          outcome,
          firstCorrect: correct,
          firstScored: scored,
        },
      ];
    }),
    excluded: annotators
      .filter(({ excluded }) => excluded)
      .map(({ id, name }) => ({
        annotator: name,
        labels: labels.filter(({ annotator }) => annotator === id).length,
        wasStopped: stopped.has(id),
        afterLook: afterLook.excluded.has(id),
      })),
    guidelineVersions: unique(counted.flatMap(({ guidelines }) => guidelines ?? [])).sort((a, b) => a - b),
    currentGuidelines: guidelinesVersion(db, task.name),
    importedLabels: counted.filter(({ imported, person }) => imported && person.role !== 'simulated').length,
    lateLabels: labels.filter(({ status }) => status === 'late').length,
    tiebreakLabels: extra.filter(({ purpose }) => purpose === 'asked').length,
    labelsAfterLook: counted.filter(({ afterLook }) => afterLook).length,
    skips: skips.filter(({ state }) => state === 'skipped').length,
    brokenFlags: skips.filter(({ state }) => state === 'broken').length,
    optOuts: [...countBy(included.flatMap(({ optOuts }) => optOuts).sort(byName), String)].map(
      ([category, times]) => ({ category, annotators: times }),
    ),
    closedShort: ledger.filter(({ closedShort }) => closedShort !== null).length,
  };
}

/** How each of a task's judges was run, as far as the study knows. */
function judgeFacts(db: Db, task: Task, late: LateVerdict[]): JudgeFacts[] {
  const judges = listJudges(db, task.name);
  const tunedOn = countBy(
    late.filter(({ vouched }) => !vouched),
    ({ judge }) => judge,
  );
  const costOf = (member: string): number => {
    const judge = judges.find(({ name }) => name === member);
    return (judge && usageOfJudge(db, judge.id).costPerItem) ?? NaN;
  };
  return judges.map(({ id, name }) => {
    const recipe = findRecipe(db, id);
    const members = recipe && 'panel' in recipe ? recipe.panel : [];
    const panelCost = members.length > 0 ? sumBy(members, costOf) : NaN;
    return {
      name,
      kind: recipe ? recipeKind(recipe) : 'imported',
      model: callsModel(recipe) ? recipe.model : null,
      promptHash: callsModel(recipe) ? digest(wordingOf(recipe)).slice(0, 12) : null,
      reasoningEffort: (callsModel(recipe) && recipe.reasoningEffort) || null,
      members,
      from: parentName(db, id),
      writer: writerOf(db, id),
      tunedOn: tunedOn.get(name) ?? 0,
      repeats: listRepeats(db, id),
      ...usageOfJudge(db, id),
      ...(!Number.isNaN(panelCost) && { costPerItem: panelCost }),
    };
  });
}
