// What an item's labels and rulings come to. Only this file decides which of them count.
import { groupBy, remembered } from '../core/collections.js';
import type { AnswerRules } from '../core/scales/rules.js';
import { allMatch } from '../core/scales/scales.js';
import { getAnnotator, type Annotator } from '../store/annotators.js';
import type { Db } from '../store/database.js';
import { labelsOnItem, type StoredLabel } from '../store/labels.js';
import { PLACE_KINDS, readPlaces, type Places } from '../store/places.js';
import { lastRuling, rulingsOnItem, type Ruling, type StoredRuling } from '../store/rulings.js';

/**
 * What a person's latest label on an item is used for:
 * - `counted`: every figure;
 * - `tiebreak`: the reference only, as it was asked for because the others disagreed;
 * - `late`: nothing, as the item was full;
 * - `excluded`: nothing, as the owner left this person out.
 */
export type LabelStatus = 'counted' | 'tiebreak' | 'late' | 'excluded';

export interface PlacedLabel extends StoredLabel {
  person: Annotator;
  status: LabelStatus;
}

export interface ItemAnswers {
  /** The round of labeling that they are from: 0 at first, and one more after each `relabel`. */
  answersPass: number;
  labels: PlacedLabel[];
  ruling: Ruling | undefined;
  /** The adjudicated label, else what the scale makes of the labels, else none. */
  reference: string | null;
  /** The answers between which the votes split evenly, where there is no ruling. */
  split: string[] | undefined;
}

/** All that is stored of an item and one question, oldest first. */
export interface ItemRecord {
  labels: StoredLabel[];
  rulings: StoredRuling[];
  places: Places;
  earlierPlaces: Places[];
  findPerson(id: number): Annotator;
}

export const isUsed = ({ status }: PlacedLabel): boolean => status === 'counted' || status === 'tiebreak';
export const isCounted = ({ status }: PlacedLabel): boolean => status === 'counted';

/** Lists show the verdicts of settled items only, so that a split vote can still be settled blind. */
export const isSettled = ({ reference, split }: ItemAnswers): boolean => reference !== null && !split;

export function readRecord(db: Db, item: string, question: string): ItemRecord {
  return {
    labels: labelsOnItem(db, item, question),
    rulings: rulingsOnItem(db, item, question),
    ...readPlaces(db, item),
    findPerson: remembered((id: number) => getAnnotator(db, id)),
  };
}

/**
 * `reviewed` has every change. `blind`, which conclusions rest on, leaves out the changes made in sight of the
 * verdict. They are the same object unless such a change alters the reference.
 */
export function answersInForce(
  rules: AnswerRules,
  record: ItemRecord,
): Record<'reviewed' | 'blind', ItemAnswers> {
  const reviewed = latestWholePass(rules, record);
  const isBlind = ({ sighted }: { sighted: number }): boolean => !sighted;
  if (record.labels.every(isBlind) && record.rulings.every(isBlind)) return { reviewed, blind: reviewed };
  const blind = latestWholePass(rules, {
    ...record,
    labels: record.labels.filter(isBlind),
    rulings: record.rulings.filter(isBlind),
  });
  const isAltered = blind.reference !== reviewed.reference || String(blind.split) !== String(reviewed.split);
  return { reviewed, blind: isAltered ? blind : reviewed };
}

/** A relabelling replaces the answers before it once it has as many labels as they had, or all that it wants. */
function latestWholePass(rules: AnswerRules, record: ItemRecord): ItemAnswers {
  const places = [...record.earlierPlaces, record.places];
  const countLabels = ({ labels }: ItemAnswers): number => labels.filter(isCounted).length;
  return places
    .map((_, pass) => answersInPass(rules, record, pass))
    .reduce((standing, next) => {
      const needed = Math.min(countLabels(standing), places[next.answersPass].ordinary);
      return countLabels(next) >= Math.max(1, needed) ? next : standing;
    });
}

/** By default the pass that people are working on. */
export function answersInPass(
  rules: AnswerRules,
  record: ItemRecord,
  pass = record.earlierPlaces.length,
): ItemAnswers {
  const isInPass = (one: { pass: number }): boolean => one.pass === pass;
  const labels = latestLabels(
    record.labels.filter(isInPass),
    record.earlierPlaces.at(pass) ?? record.places,
    record,
  );
  const ruling = lastRuling(record.rulings.filter(isInPass));
  const votes = labels.filter(isUsed).map(({ label }) => label);
  return {
    answersPass: pass,
    labels,
    ruling,
    reference: ruling?.label ?? rules.reference(votes),
    split: ruling ? undefined : rules.evenSplit(votes),
  };
}

/** Each annotator's latest label. Places go in the order of first answers, so a change of mind keeps its place. */
function latestLabels(history: StoredLabel[], places: Places, { findPerson }: ItemRecord): PlacedLabel[] {
  const taken: Places = { ordinary: 0, tiebreak: 0, asked: 0 };
  return [...groupBy(history, ({ annotator }) => annotator)].map(([annotator, own]) => {
    const latest = { ...own[own.length - 1], person: findPerson(annotator) };
    if (latest.person.excluded) return { ...latest, status: 'excluded' };
    const place = PLACE_KINDS.find((kind) => kind === latest.purpose) ?? 'ordinary';
    taken[place]++;
    if (!own[0].imported && taken[place] > places[place]) return { ...latest, status: 'late' };
    return { ...latest, status: place === 'ordinary' ? 'counted' : 'tiebreak' };
  });
}

/** An even split is no agreement even within the tolerance, as the lower level would become the reference by default. */
export function isAgreed(rules: AnswerRules, { labels }: ItemAnswers): boolean {
  const given = labels.filter(isUsed).map(({ label }) => label);
  return allMatch(rules, given) && !rules.evenSplit(given);
}
