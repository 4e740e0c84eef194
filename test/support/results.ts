import { studyBundle } from '../../server/actions/study-bundle.js';
import { buildReport, findingsOn } from '../../server/actions/gather-findings.js';
import { studyFindings } from '../../server/actions/report.js';
import { readLabelFiles } from '../../server/formats/labels/table-from-files.js';
import { tablesIn } from '../../server/report/document.js';
import { screenText } from '../../server/report/render/terminal.js';
import { reportDocument, writeReport } from '../../server/report/whole-report.js';

/** The first screen of a study's report, and of a table's. */
export const screenOf = ({ db, task }, options = {}) =>
  screenText(reportDocument(studyFindings(db, task, options)));
export const screenOfTable = (table) => screenText(reportDocument(findingsOn(table)));

/** Every table of a full report. */
export const tablesOf = (findings) => tablesIn(reportDocument(findings, { depth: 'full' }).sections);

export function reportAndBundle({ db, task }, options = {}) {
  const findings = studyFindings(db, task, options);
  return { report: writeReport(findings), bundle: studyBundle(db, task, options, findings) };
}

export const reportOnFiles = async (paths, flags = {}) =>
  buildReport((await readLabelFiles(paths, flags)).table);

/** Lines joined, so that a pattern needn't know where they wrap. */
export const unwrapped = (text) => text.replace(/\s+/g, ' ');
