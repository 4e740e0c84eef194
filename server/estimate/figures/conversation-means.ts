import { mean } from 'simple-statistics';
import { groupBy, remembered } from '../../core/collections.js';
import { matches } from '../../core/fields.js';
import type { JudgedConversation, RatedItem } from '../../core/label-table.js';
import type { ConversationMean } from '../models-differ.js';
import type { Part } from '../part.js';
import { middleOf } from '../scales/common.js';
import { scaleFor } from '../scales/scale-for.js';

/**
 * Gives each model's conversations with the best that is known of them: the mean of their references if they have
 * any, and otherwise of the judge's verdicts.
 */
export function conversationMeans(
  part: Part,
  judge: string | undefined,
): (model: string) => ConversationMean[] {
  const { read, value } = scaleFor(part.table);
  const byModel = remembered(() => {
    const stored = judge === undefined ? undefined : part.table.readConversations?.(judge);
    const judged = new Map(stored?.map((conversation) => [conversation.row, conversation]));
    const drawn = groupBy(part.items, (item) => item.conversation ?? item.id);
    const verdictsIn = ({ verdicts }: Pick<JudgedConversation, 'verdicts'>): number[] =>
      verdicts.flatMap(({ label }) => read(label ?? '') ?? []).map(value);

    const ofDrawn = [...drawn].map(([key, turns]) => {
      const conversation = judged.get(Number(turns[0].conversation)) ?? onItsOwn(turns, judge);
      judged.delete(Number(key));
      const references = turns.flatMap((turn) => middleOf(turn, value) ?? []);
      return { conversation, values: references.length > 0 ? references : verdictsIn(conversation) };
    });
    const ofOthers = [...judged.values()]
      .filter(({ fields }) => matches({ ...firstValues(part), ...fields }, part.where))
      .map((conversation) => ({ conversation, values: verdictsIn(conversation) }));
    const means = [...ofDrawn, ...ofOthers].flatMap(({ conversation, values }) =>
      values.length > 0 ? { conversation, value: mean(values) } : [],
    );
    return groupBy(means, ({ conversation }) => conversation.fields.model);
  });
  return (model) => byModel(null).get(model) ?? [];
}

/**
 * A value that passes each of the part's conditions. It fills in fields that a whole conversation lacks, such as the
 * turn, so that conditions on those don't exclude it.
 */
function firstValues({ where }: Part): Record<string, string> {
  return Object.fromEntries(Object.entries(where).map(([field, [first]]) => [field, first]));
}

function onItsOwn(turns: RatedItem[], judge = ''): Omit<JudgedConversation, 'row'> {
  const verdicts = turns.map((turn) => ({ label: turn.verdicts.get(judge) ?? null }));
  return { fields: turns[0].fields, topic: null, prompt: null, id: null, verdicts };
}
