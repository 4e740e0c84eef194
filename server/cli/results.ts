// Prints results: any document, and the report with its bundle.
import { stepSentence } from '../core/step.js';
import type { Document } from '../report/document.js';
import type { Findings } from '../report/findings.js';
import { documentText, screenText } from '../report/render/text.js';
import { reportDocument, writeReport } from '../report/report.js';
import { printJson, show } from './output.js';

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

/** Computes the figures that these flags show, and returns the function that prints them. */
export function prepareReport(findings: Findings, { json, full, out }: ReportFlags): () => void {
  if (json) {
    const report = writeReport(findings);
    return () => printJson(report);
  }
  const document = reportDocument(findings, { depth: full ? 'full' : 'screen' });
  const text = full ? documentText(document) : screenText(document);
  const next = out ? `open report.html in ${out}.` : nextAfter(document);
  return () => show({}, null, () => text, next);
}
