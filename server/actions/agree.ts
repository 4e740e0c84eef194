import type { LabelFlags } from '../formats/labels/flags.js';
import { labelFilesIn } from '../formats/labels/sources.js';
import { readLabelFiles } from '../formats/labels/table-from-files.js';
import type { Report } from '../report/types.js';
import { buildReport } from './table-report.js';

/** The report of label tables, with no study. `out` is a folder for the paper bundle. */
export async function reportOnFiles(
  files: string[],
  options: LabelFlags & { out?: string },
): Promise<{ report: Report; notices: string[]; tableWarnings: string[] }> {
  const { table, notices } = await readLabelFiles(files, options);
  const report = buildReport(table);
  if (options.out) {
    const [{ buildBundle }, { writeBundle }] = await Promise.all([
      import('../report/bundle.js'),
      import('./write-bundle.js'),
    ]);
    await writeBundle(buildBundle(report, table), options.out, labelFilesIn(files));
  }
  return { report, notices, tableWarnings: table.warnings };
}
