// A judge's errors by kind, and its versions, in words.
import { type TextChange, type Changes, describeChanges } from '../core/changes.js';
import { present, groupBy } from '../core/collections.js';
import type { Figure } from '../core/figure.js';
import type { JudgeFacts } from '../core/label-table.js';
import { slug, listed } from '../core/text.js';
import type { KindShare } from '../estimate/kind-shares.js';
import type { Need } from '../estimate/figures/planning.js';
import type { ScoreName } from '../estimate/scales/figure-names.js';
import type { JudgeError } from '../study/judge-errors.js';
import { ON_TUNING_ITEMS } from './comparison-sections.js';
import { type Section, reasonsFor, shown } from './document.js';
import { TITLES } from './figure-titles.js';
import { whole, withInterval, percent } from './numbers.js';

const LONGEST_QUOTE = 300;
const NO_KIND = 'no kind yet';

export function kindsSection(kinds: KindShare[], { isWholeRun }: { isWholeRun: boolean }): Section {
  return {
    id: 'kinds',
    title: 'Kinds of error',
    table: {
      columns: ['Kind', 'Errors', `Share of ${isWholeRun ? 'the whole run' : 'the labelled items'}`],
      rows: kinds.map(({ kind, errors, share }) => ({
        cells: [kind ?? NO_KIND, whole(errors), withInterval(share, percent)],
      })),
      notes: reasonsFor(kinds.map(({ share }) => share)),
    },
  };
}

const quote = (text: string): string =>
  `"${text.replace(/\s+/g, ' ').slice(0, LONGEST_QUOTE)}${text.length > LONGEST_QUOTE ? '…' : ''}"`;

export function errorsSection(judge: string, errors: JudgeError[]): Section {
  const list = errors.map(({ id, kind, text, reference, labels, verdicts: [verdict], isOverruled }) => {
    const notes = labels.flatMap(({ note }) => (note ? quote(note) : []));
    const replies = text.replies ?? text.messages.slice(-1).map(({ content }) => content);
    const asked = text.messages.findLast(({ role }) => role === 'user');
    return present([
      `${id}${kind ? ` (${kind})` : ''}:`,
      asked && `to ${quote(asked.content)},`,
      `${replies.map(quote).join(' or ')}.`,
      `${isOverruled ? 'You ruled' : 'People say'} ${reference}${notes.length > 0 ? ` (${notes.join('; ')})` : ''}.`,
      verdict.label === null
        ? `${judge} failed: ${verdict.error}.`
        : `${judge} says ${verdict.label}${verdict.rationale ? ` (${quote(verdict.rationale)})` : ''}.`,
    ]).join(' ');
  });
  return { id: 'errors', title: `The errors of ${judge}`, list };
}

export interface Version extends Pick<JudgeFacts, 'name' | 'from' | 'kind' | 'model' | 'writer'> {
  /** An unused name for the next version of this judge. */
  nextName: string;
  /** Its prompt or template. */
  wording: string | null;
  /** How its wording differs from its parent's, where both have one. */
  diff: TextChange[] | null;
  /** Its main figure on the tuning items, with failures counted as errors. */
  tuning: Figure;
  /** How many tuning items it hasn't been run on. */
  unjudged: number;
  fixed: Changes | null;
  broke: Changes | null;
  /** The items that it wasn't tuned on, and the draw to make if there are none. Null for a judge that isn't tuned. */
  unseen: { items: number; unjudged: number; draw: Need | null } | null;
}

export function versionSections(versions: Version[], figure: ScoreName): Section[] {
  const table = {
    columns: ['Judge', 'From', `${TITLES[figure].short} on the tuning items`, 'Fixed', 'Broke'],
    rows: versions.map(({ name, from, tuning, fixed, broke }) => ({
      cells: [
        name,
        from ?? '',
        withInterval(tuning),
        fixed ? describeChanges(fixed) : '',
        broke ? describeChanges(broke) : '',
      ],
    })),
    notes: ['A failed verdict counts as an error here.', ON_TUNING_ITEMS],
  };
  const diffs = versions.map(({ name, from, diff }) => ({
    id: `diff-${slug(name)}`,
    title: `${name}, against ${from}`,
    list: (diff ?? []).flatMap(({ text, change }) =>
      change && text.trim() ? `${change === 'added' ? 'Added' : 'Removed'}: ${text.trim()}` : [],
    ),
  }));
  return shown([{ id: 'versions', title: 'Versions', table }, ...diffs]);
}

/** What `improve` found. It gives no score on unseen items, which is for the owner to ask for once. */
export function improvementSentences({
  versions,
  best,
  idleRounds,
}: {
  versions: Pick<Version, 'name' | 'tuning'>[];
  best: string;
  idleRounds: { round: number; cause: string }[];
}): string[] {
  const [start] = versions;
  if (!start) return ['No version has been scored yet.'];
  const scores = versions.map(({ name, tuning }) => `${name} ${withInterval(tuning)}`);
  const idle = [...groupBy(idleRounds, ({ cause }) => cause)].map(
    ([cause, rounds]) =>
      `${rounds.length > 1 ? 'Rounds' : 'Round'} ${listed(rounds.map(({ round }) => `${round}`))} made no version: ${cause}.`,
  );
  return [
    `On the tuning items, with failed verdicts counted as errors: ${scores.join('; ')}.`,
    ...idle,
    versions.length === 1
      ? `${best} stays as it is.`
      : best === start.name
        ? `No rewording was better than ${best}.`
        : `The best there is ${best}, whose figure is flattered by the tuning.`,
  ];
}
