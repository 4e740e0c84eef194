import { countBy, sumBy } from '../core/collections.js';
import { digest } from '../core/hash.js';
import type { JudgeFacts } from '../core/label-table.js';
import { recipeKind, callsModel, wordingOf } from '../core/recipe.js';
import type { Task } from '../core/task.js';
import { usageOfJudge } from '../store/calls.js';
import type { Db } from '../store/database.js';
import { listJudges, findRecipe, parentName, listRepeats } from '../store/judges.js';
import type { LateVerdict } from '../store/looks.js';
import { writerOf } from '../store/rewordings.js';

/** How each of a task's judges was run, as far as the study knows. */
export function judgeFacts(db: Db, task: Task, late: LateVerdict[]): JudgeFacts[] {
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
