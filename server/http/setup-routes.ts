// The owner's routes that fill a study: its files, its question, and the long work that a page follows.
import { basename, join, relative } from 'node:path';
import { z } from 'zod';
import { turnToTask, writeQuestion, taskAsFile } from '../study/choosing.js';
import { refuseDemo } from '../study/intake.js';
import { requireTask } from '../study/tasks.js';
import { parse, writing, type Route } from './route.js';
import type { Uploads } from './upload.js';

const text = z.string().max(5000);
const pairs = z.array(z.tuple([text, text]));
const choicesSchema = z
  .object({ columns: pairs, map: pairs, sheet: text, scorer: text, run: text })
  .partial();
const atOnceSchema = choicesSchema.extend({ askColumns: z.boolean().optional() });
const taskBody = z.union([z.object({ name: text }), z.object({ task: z.record(z.string(), z.unknown()) })]);

function describeWaiting({ waiting }: Uploads): { upload: WaitingUpload | null } {
  if (!waiting) return { upload: null };
  const { id, root, logs, topics } = waiting;
  const files = logs.map((path) => relative(join(root, 'logs'), path));
  return { upload: { id, files, topics: topics === undefined ? null : basename(topics) } };
}

export interface WaitingUpload {
  id: string;
  files: string[];
  topics: string | null;
}

const routes: Omit<Route, 'access'>[] = [
  {
    method: 'post',
    path: '/api/logs',
    streams: true,
    async handle({ runJob, uploads, task, request }) {
      const files = await uploads.receive(request);
      try {
        const { askColumns, ...choices } = parse(atOnceSchema, files.choices);
        const outline = askColumns ? await runJob('outline', task, { ...files, ...choices }) : {};
        return 'table' in outline ? outline : await runJob('import', task, { ...files, ...choices });
      } finally {
        await uploads.discard(files);
      }
    },
  },
  {
    method: 'post',
    path: '/api/upload',
    streams: true,
    async handle({ uploads, request }) {
      await uploads.replaceWaiting(await uploads.receive(request));
      return describeWaiting(uploads);
    },
  },
  { method: 'get', path: '/api/upload', handle: ({ uploads }) => describeWaiting(uploads) },
  { method: 'delete', path: '/api/upload', handle: ({ uploads }) => uploads.replaceWaiting(undefined) },
  {
    method: 'post',
    path: '/api/upload/:id/outline',
    async handle({ runJob, uploads, task, request }) {
      const files = uploads.require(request.params.id);
      const outline = await runJob('outline', task, { ...files, ...parse(choicesSchema, request.body) });
      files.size = 'table' in outline ? outline.table.rows : outline.logs.conversations;
      return outline;
    },
  },
  {
    method: 'post',
    path: '/api/upload/:id/import',
    handle({ runJob, uploads, work, task, request }) {
      const files = uploads.require(request.params.id);
      const upload = { ...files, ...parse(choicesSchema, request.body) };
      return work.start({ title: 'Importing', total: files.size, canStop: false }, (watcher) =>
        uploads.use(files, () => runJob('importAsWork', task, upload, watcher)),
      );
    },
  },
  { method: 'get', path: '/api/work', handle: ({ work }) => ({ work: work.state }) },
  { method: 'delete', path: '/api/work/:id', handle: ({ work, request }) => work.end(request.params.id) },
  { method: 'get', path: '/api/tasks', handle: ({ runJob, task }) => runJob('questions', task) },
  {
    method: 'put',
    path: '/api/task',
    handle: writing(({ db, annotator, request }) => {
      const wanted = parse(taskBody, request.body);
      refuseDemo(db);
      return turnToTask(
        db,
        annotator,
        'task' in wanted ? writeQuestion(db, wanted.task) : requireTask(db, wanted.name),
      );
    }),
  },
  {
    method: 'get',
    path: '/api/task/file',
    handle: ({ db, task, response }) =>
      void response.attachment(`${task.name}.yaml`).send(taskAsFile(db, task)),
  },
  { method: 'get', path: '/api/fields', handle: ({ runJob, task }) => runJob('fieldValues', task) },
];

export const setupRoutes = routes.map((route): Route => ({ ...route, access: 'owner' }));
