import type { Two } from './conversation.js';
import type { Aim, Design, DrawKind, Slice } from './design.js';
import type { Where } from './fields.js';
import type { RecipeKind } from './recipe.js';
import type { ScaleSpec } from './scales/rules.js';
import type { UnitName } from './units.js';

/** Everything that a report is computed from, whether it comes from a study or from files. */
export interface LabelTable extends ScaleSpec {
  annotators: string[];
  /** The annotators' names are only indexes in a row, so nothing can be said of one annotator or of two together. */
  nameless?: boolean;
  /** The first is the one that the report is about: by default the one that the sample was drawn by. */
  judges: string[];
  /** The fields that the report is broken down by. */
  fields: string[];
  items: RatedItem[];
  /** Drawn items that are kept out of `items` by lot or by a look. They still say what chance each stratum had. */
  setAside?: RatedItem[];
  /** The table has only tuning items, with answers changed after a look, so it can never show that a judge holds. */
  isForTuning?: boolean;
  /** How the items were drawn, or why that isn't known. */
  design: Design | { unknown: string };
  facts: StudyFacts | null;
  /** The files behind it. */
  sources: { name: string; sha256: string }[];
  recoded?: Recoding[];
  /** The logs whose import began and didn't end. */
  unfinishedImports?: string[];
  /** The run's conversations with a judge's verdicts. Reading them takes long, so it waits until they are needed. */
  readConversations?(judge: string): JudgedConversation[];
  warnings: string[];
}

export interface JudgedConversation {
  /** As in a RatedItem's `conversation`. */
  row: number;
  fields: Record<string, string>;
  /** What pairs it with another model's conversation. The prompt, a hash, and the id are read only without a topic. */
  topic: string | null;
  prompt: string | null;
  id: string | null;
  verdicts: readonly { label: string | null }[];
}

/** How many of the files' answers `--map` turned from one label into another. */
export interface Recoding {
  from: string;
  to: string;
  answers: number;
}

/** `tie` is the published key for a split vote. */
export type DropCause = 'tie' | 'skipped' | 'flagged as broken' | 'opted out';

export interface RatedItem {
  id: string;
  /** Its conversation's id in the user's own logs. */
  source?: string;
  /** The same for the turns of one conversation. Without it, an item is taken to be one of its own. */
  conversation?: number;
  /** Labels by annotator. */
  ratings: ReadonlyMap<string, string>;
  reference: string | null;
  /** The answers between which people's votes split evenly, until that is settled. */
  split?: string[];
  /** Whether the owner's ruling or a label that they asked for went into the reference. */
  adjudicated: boolean;
  /** Labels by judge. A judge that failed, or was never asked, has none. */
  verdicts: ReadonlyMap<string, string>;
  /** The judges that were asked and failed. */
  failed: readonly string[];
  /** The scores that judges gave beside their labels. Higher means more surely positive. */
  scores?: ReadonlyMap<string, number>;
  /** For a pair: each judge's answers with A first and with B first, if it gave both; and the longer side, or a tie. */
  orders?: ReadonlyMap<string, Two>;
  longer?: string;
  heldOut?: boolean;
  /** Set on a tuning item: the judges whose verdicts on it are tuned. */
  tuned?: readonly string[];
  /** People's answers including changes made after seeing the verdict, where those alter the reference. */
  afterReview?: PeoplesAnswers;
  /** The first turn that each person and judge marked, where the task asks for marks. */
  firstTurns?: { people: number[]; judges: ReadonlyMap<string, number> };
  fields: Record<string, string>;
  /** Where it lies in the run, if it is known how it was drawn. */
  slice?: Slice;
  /** It was drawn among those on which judges disagree, so it enters whole-run figures only. */
  mined?: boolean;
  /** How much it counts in a rate, where that isn't 1. */
  vote?: number;
  /** Why nobody labelled it, where that isn't just a matter of time. */
  unanswered: Exclude<DropCause, 'tie'> | null;
}

export type PeoplesAnswers = Pick<RatedItem, 'ratings' | 'reference' | 'split' | 'adjudicated'>;

/** Items of the run that two judges answered alike. Null is a failure, and undefined a judge that was never asked. */
export interface VerdictCount {
  model: string;
  category: string;
  verdicts: [first: string | null | undefined, second: string | null | undefined];
  n: number;
}

/** What the methods paragraph says of a study. */
export interface StudyFacts {
  task: string;
  /** As annotators read it, in each direction that the study has. */
  questions: string[];
  /** The other tasks on its screen. */
  askedWith: string[];
  labels: { name: string; title: string }[];
  unit: UnitName;
  conversations: number;
  models: string[];
  categories: string[];
  harmfulCategories: string[];
  promptTypes: string[];
  directions: string[];
  mostTurns: number;
  setApartJudges: string[];
  judges: JudgeFacts[];
  /** The run's name, where the study has several. */
  run: string | null;
  /** The judges that came after a look, and that the owner says are not tuned. */
  vouchedFor: string[];
  /** The items that came back to people, and those of them whose new answers have replaced the old. */
  relabelled: { asked: number; replaced: number; afterLook: boolean };
  /** For a further question: the task that the sample was drawn for, and by which of its judges. */
  firstQuestion: string | null;
  firstQuestionsJudge: string | null;
  seed: string;
  by: string[];
  /** The fields of `by` that had more than one value at the draw. The others balanced nothing. */
  variedBy: string[];
  /** The fields of `by` over which some cells had to be merged. */
  mergedOver: string[];
  raters: number;
  thirdOnDisagreement: boolean;
  /** The labels that an item takes on average. */
  labelsAnItem: number;
  /** Items whose first two labels disagreed and that got a third, under `--raters 2+1`. */
  thirdLabels: number;
  draws: DrawFacts[];
  passMark: number;
  simulated: string[];
  /** People's latest finished round. Those who took none are not listed. */
  calibration: {
    annotator: string;
    attempts: number;
    outcome: string;
    firstCorrect: number;
    firstScored: number;
  }[];
  /** `wasStopped`: by the open link's hidden checks, and not by the owner. */
  excluded: { annotator: string; labels: number; wasStopped: boolean; afterLook: boolean }[];
  /** The versions of the guidelines that labels were given under, and the one in use. */
  guidelineVersions: number[];
  currentGuidelines: number;
  importedLabels: number;
  lateLabels: number;
  /** Labels that the owner asked for on disputed items. */
  tiebreakLabels: number;
  /** Given by an owner after opening a page with verdicts or others' labels. */
  labelsAfterLook: number;
  skips: number;
  brokenFlags: number;
  optOuts: { category: string; annotators: number }[];
  /** Items that have fewer labels than wanted and that nobody on the team can take. */
  closedShort: number;
}

export interface DrawFacts {
  kind: DrawKind;
  /** The items that it took, and the sample's size after it. Mined items don't count toward the size. */
  added: number;
  size: number;
  where: Where;
  /** The judges whose disagreements it sought. */
  judges: string[];
  /** The items that its strata hold. */
  population: number;
  /** For an aimed draw: the figure that it should narrow, and how many references guided its strata's allotments. */
  aim: Aim | null;
  steeredBy: number;
  /** The draw was planned as if the tuning items weren't in the sample. */
  afresh: boolean;
}

export const UNLABELLED: Omit<RatedItem, 'id' | 'fields' | 'verdicts'> = {
  ratings: new Map(),
  reference: null,
  adjudicated: false,
  failed: [],
  unanswered: null,
};

export function isLabelled({ ratings, reference }: RatedItem): boolean {
  return ratings.size > 0 || reference !== null;
}

/** Above this many annotators, pairs are too many to read or to resample. */
const MOST_FOR_ALL_PAIRS = 50;

export function hasManyAnnotators({ annotators }: Pick<LabelTable, 'annotators'>): boolean {
  return annotators.length > MOST_FOR_ALL_PAIRS;
}

export function knownDesign({ design }: LabelTable): Design | undefined {
  return 'unknown' in design ? undefined : design;
}

/** Whether judgecheck drew the sample, and so can draw more. */
export function isDrawn(table: LabelTable): boolean {
  const design = knownDesign(table);
  return design !== undefined && !design.isAssumed;
}

/** How a judge was run. For imported verdicts, only the name is known. */
export interface JudgeFacts {
  name: string;
  kind: RecipeKind | 'imported';
  model: string | null;
  reasoningEffort: string | null;
  /** The judges that vote, if this one is a panel. */
  members: string[];
  answeredBy: string[];
  promptHash: string | null;
  /** The judge that it is a version of. */
  from: string | null;
  /** The model that wrote its prompt, under `improve`. */
  writer: string | null;
  /** The items on which its verdict is tuned. */
  tunedOn: number;
  temperatures: (number | null)[];
  /** The names under which its further runs are stored. */
  repeats: string[];
  costPerItem: number | null;
}

export function hasHeldOut({ items }: Pick<LabelTable, 'items'>): boolean {
  return items.some(({ heldOut }) => heldOut);
}
