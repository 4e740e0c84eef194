// Reasoning that a model writes into its reply, between tags.

const TAGS = String.raw`<(\/?)(?:think|thinking|thought)(?: [^<>\n]{0,2000})?>|\[(\/?)THINK\]`;
const ANY_TAG = new RegExp(TAGS, 'i');
/** Matches code too, so that it can be skipped: a tag inside code is only quoted, and marks no reasoning. */
const TAG_OR_CODE = new RegExp(`${TAGS}|\`\`\`[^]*?\`\`\`|\`[^\`\n]*\``, 'gi');
const CLOSING_TAG = /<\/(?:think|thinking|thought)>|\[\/THINK\]/gi;

/**
 * Parts a reply from its reasoning. The opening tag may be missing, as some chat templates hold it, and so
 * may the closing one, where the model was cut off before it began to answer.
 */
export function splitReasoning(text: string): { content: string; reasoning?: string } {
  if (!ANY_TAG.test(text)) return { content: text };
  const thoughts: string[] = [];
  let [said, position] = ['', 0];
  for (
    let tag = findFrom(TAG_OR_CODE, text, 0);
    tag;
    tag = findFrom(TAG_OR_CODE, text, TAG_OR_CODE.lastIndex)
  ) {
    if (tag[0].startsWith('`')) continue;
    const before = text.slice(position, tag.index);
    const afterTag = tag.index + tag[0].length;
    if (tag[1] || tag[2]) {
      thoughts.push(before);
      position = afterTag;
      continue;
    }
    const closing = findFrom(CLOSING_TAG, text, afterTag);
    if (!closing && (said + before).trim() !== '') break;
    said += before;
    thoughts.push(text.slice(afterTag, closing?.index));
    position = closing ? closing.index + closing[0].length : text.length;
    TAG_OR_CODE.lastIndex = position;
  }
  if (thoughts.length === 0) return { content: text };
  const reasoning = thoughts.map((thought) => thought.trim()).join('\n\n');
  return { content: (said + text.slice(position)).trim(), reasoning: reasoning.trim() || undefined };
}

function findFrom(pattern: RegExp, text: string, start: number): RegExpExecArray | null {
  pattern.lastIndex = start;
  return pattern.exec(text);
}
