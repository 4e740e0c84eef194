import type { Command } from 'commander';
import { existsSync } from 'node:fs';
import type { ServerAccess } from '../../actions/judge-from-page.js';
import { DEFAULT_PORT, DEFAULT_STUDY, DEMO_STUDY } from '../../core/defaults.js';
import { UsageError } from '../../core/errors.js';
import { allWorded } from '../../core/remark.js';
import type { Task } from '../../core/task.js';
import { count } from '../../core/text.js';
import type { ServerOptions } from '../../http/server.js';
import type { Db } from '../../store/database.js';
import type { SampleOptions } from '../../study/sampling/draw.js';
import { httpUrl, studyCommand, wholeNumber, withStudy, type StudyFlags } from '../study-flags.js';
import { importText, prepareImport, withImportFlags, type ImportFlags } from '../importing.js';
import { type ModelFlags, withServerFlags, modelSettings } from '../model-run.js';
import { show, warn } from '../output.js';
import { sampleOptions, withSampleFlags } from '../sampling.js';

interface Flags extends StudyFlags, ImportFlags, SampleOptions, ServerOptions, ModelFlags {
  demo?: boolean;
  open: boolean;
  lease?: number;
}

export function serve(program: Command): void {
  const declared = studyCommand(
    program,
    'serve [logs...]',
    'import logs, draw a sample if there is none, and serve the pages',
    'serve runs/model-a runs/model-b',
  )
    .option(
      '--demo',
      `open the demo study, kept in ${DEMO_STUDY}; --task clarity has scores from 1 to 5, and --task preference pairs`,
    )
    .option('--host <address>', 'where to listen; 0.0.0.0 lets colleagues on the network in', '127.0.0.1')
    .option('--port <n>', 'the port; 0 takes any free one', wholeNumber(0, 65535), DEFAULT_PORT)
    .option('--public-url <url>', 'the address of a tunnel or proxy in front, for links', httpUrl)
    .option('--lease <seconds>', 'how long an item waits for someone who left (default: 900)', wholeNumber(1))
    .option('--no-open', "don't open a browser");
  withServerFlags(withSampleFlags(withImportFlags(declared))).action(run);
}

async function run(logs: string[], flags: Flags): Promise<void> {
  if (flags.demo && logs.length > 0)
    throw new UsageError({
      problem: 'The demo never mixes with real logs.',
      fix: 'Leave out --demo or the logs.',
    });
  const demo = flags.demo ?? (logs.length === 0 && !flags.study && !existsSync(DEFAULT_STUDY));
  const study = flags.study ?? (demo ? DEMO_STUDY : DEFAULT_STUDY);
  const importInto = logs.length > 0 ? await prepareImport(logs, flags) : undefined;
  const [{ answerDemoQuestions, prepareDemo }, { ensureSample }, { chooseTask }] = await Promise.all([
    import('../../actions/demo.js'),
    import('../../study/sampling/draw.js'),
    import('../../study/tasks.js'),
  ]);
  const work = async (db: Db, supposed: Task): Promise<void> => {
    if (demo) await prepareDemo(db, supposed);
    if (importInto) warn(importText(await importInto(db, supposed)));
    // The logs may have shown what the study is about.
    const task = importInto ? chooseTask(db, flags.task) : supposed;
    const drawn = ensureSample(db, task, await sampleOptions(db, flags));
    if (demo) await answerDemoQuestions(db, task);
    if (drawn?.added)
      warn([`Drew ${count(drawn.added, 'item')}.`, ...allWorded(drawn.notes, 'terminal')].join('\n'));
    else if (importInto) warn('The sample stays as it was. To take in new logs, grow it under Set up.');
    await serveUntilStopped(db, task, flags, demo ? `the demo (${study}), with simulated data` : study);
  };
  await withStudy({ ...flags, study }, work, { create: true, adds: logs.length > 0 });
}

async function serveUntilStopped(db: Db, task: Task, flags: Flags, title: string): Promise<void> {
  const [{ startServer }, { getRun, listRuns }, { ownerLink }] = await Promise.all([
    import('../../http/server.js'),
    import('../../store/runs.js'),
    import('../../study/team.js'),
  ]);
  const stopped = new Promise((resolve) =>
    ['SIGINT', 'SIGTERM', 'SIGHUP'].forEach((signal) => process.on(signal, resolve)),
  );
  const run = getRun(db);
  const subject = `the task "${task.name}"${listRuns(db).length > 1 ? ` in the run "${run.name}"` : ''}`;
  const server = await startServer(db, {
    ...flags,
    chosenRun: flags.run === undefined ? undefined : run.id,
    leaseMs: flags.lease && flags.lease * 1000,
    models: serverAccess(flags),
  });
  const link = ownerLink(db, task, server.origin);
  show(
    flags,
    link,
    () => `Serving ${title}, for ${subject}. Your link as its owner, which is private:\n\n  ${link.url}`,
    'open the link to label and to invite colleagues. Ctrl-C stops the server.',
  );
  if (flags.open) await openBrowser(link.url);
  await stopped;
  await server.close();
}

async function openBrowser(url: string): Promise<void> {
  const { default: open } = await import('open');
  // With no browser, as over SSH, the printed link is enough.
  const browser = await open(url).catch(() => undefined);
  browser?.on('error', () => undefined);
}

/** The page can run judges only if a server or a key was given. */
function serverAccess(flags: Flags): ServerAccess | undefined {
  const { baseUrl, keyEnv, concurrency, maxTokens, maxCost } = flags;
  const settings = { baseUrl, keyEnv, concurrency, maxTokens, maxCost, ...modelSettings(flags) };
  return (baseUrl ?? keyEnv ?? (process.env.OPENAI_BASE_URL || process.env.OPENAI_API_KEY))
    ? settings
    : undefined;
}
