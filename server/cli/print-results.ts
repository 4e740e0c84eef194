// Prints results: any document, and the report with its bundle.
import { createInterface } from 'node:readline/promises';
import { InputError } from '../core/errors.js';
import { truthValue } from '../core/spelling.js';
import { stepSentence } from '../core/step.js';
import type { Document } from '../report/document.js';
import type { Findings } from '../report/findings.js';
import { documentText, screenText } from '../report/render/terminal.js';
import { reportDocument, writeReport } from '../report/whole-report.js';
import { type StudyFlags, withStudy } from './study-flags.js';
import { printJson, show, warn } from './output.js';

/** A document's next step, to follow "Next:". */
function nextAfter({ next, target }: Document): string {
  const sentence = next ? stepSentence(next, target) : '';
  return sentence.charAt(0).toLowerCase() + sentence.slice(1);
}

export function showDocument(
  flags: { json?: boolean },
  { result, document }: { result: unknown; document: Document },
): void {
  show(flags, result, () => documentText(document), nextAfter(document));
}

export interface ReportFlags {
  json?: boolean;
  full?: boolean;
  out?: string;
}

/** Computes the figures that these flags show, and returns the function that prints them. `step` replaces the next one. */
export function prepareReport(
  findings: Findings,
  { json, full, out }: ReportFlags,
  step?: string,
): () => void {
  if (json) {
    const report = writeReport(findings);
    return () => printJson(report);
  }
  const document = reportDocument(findings, { depth: full ? 'full' : 'screen' });
  const text = full ? documentText(document) : screenText(document);
  const next = out ? `open report.html in ${out}.` : (step ?? nextAfter(document));
  return () => show({}, null, () => text, next);
}

/**
 * Warns that showing errors turns unseen items into tuning items. At a terminal it asks first, as that can't be
 * undone.
 */
export async function confirmLook(flags: StudyFlags): Promise<void> {
  const { warningBeforeLook } = await import('../study/tuning.js');
  const warning = await withStudy(flags, warningBeforeLook);
  if (warning === undefined) return;
  warn(warning);
  if (!process.stdin.isTTY || !process.stderr.isTTY) return;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question('Go on? [y/N] ').catch(() => '');
  terminal.close();
  if (!truthValue(answer))
    throw new InputError({ problem: 'Nothing was shown, and the items are still unseen.' });
}
