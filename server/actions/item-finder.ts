import { groupBy } from '../core/collections.js';
import { fold } from '../core/text.js';
import { plainId } from '../formats/labels/cells.js';

/**
 * Finds an item by its id, or by its conversation's id if that has only one item, as other tools may know only the
 * latter.
 */
export function itemFinder<Item extends { id: string; conversation: string }>(
  items: Item[],
): (typed: string) => Item | undefined {
  const byId = new Map(items.map((item) => [item.id, item]));
  const byConversation = groupBy(items, ({ conversation }) => plainId(conversation));
  return (typed) => {
    const namesakes = byConversation.get(plainId(typed)) ?? [];
    return byId.get(fold(typed)) ?? (namesakes.length === 1 ? namesakes[0] : undefined);
  };
}
