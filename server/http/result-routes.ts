import { z } from 'zod';
import { commaList } from '../core/text.js';
import { tablesIn, type Document, type TitledTable } from '../report/document.js';
import { rateSections } from '../report/rate-sections.js';
import { parse, type Route, whereQuery } from './route.js';

const text = z.string().max(1000);
const filterQuery = z
  .object({
    judge: text,
    reference: text,
    verdict: text,
    scope: z.enum(['sample', 'population']),
    field: text,
    value: text,
    where: whereQuery,
    within: z.coerce.number(),
    errors: z.stringbool(),
    parent: text,
    change: z.enum(['fixed', 'broke']),
  })
  .partial();
const reportQuery = z.object({ judge: text, where: whereQuery, tuning: z.stringbool() }).partial();
const pageQuery = reportQuery.extend({ first: z.stringbool().optional() });
const judgesQuery = z.object({ tuning: z.stringbool().optional() });
const compareQuery = judgesQuery.extend({
  flipped: z.stringbool().optional(),
  first: text,
  second: text,
  margin: z.coerce.number().min(0).max(1).optional(),
});

const ratesQuery = z.object({ judge: text, checkJudge: text, by: text.transform(commaList) }).partial();

const withTables = (document: Document): { document: Document; tables: TitledTable[] } => ({
  document,
  tables: tablesIn(document.sections),
});

const zipOf =
  (job: 'bundle' | 'releaseZip', name: string): Route['handle'] =>
  async ({ runJob, task, request, response }) => {
    const zip = await runJob(job, task, {
      ...parse(reportQuery, request.query),
      includeText: request.query.text === 'true',
    });
    response.attachment(name).send(Buffer.from(zip));
  };

const routes: Omit<Route, 'access'>[] = [
  {
    method: 'get',
    path: '/api/report',
    handle: ({ runJob, task, request }) => runJob('report', task, parse(reportQuery, request.query)),
  },
  {
    method: 'get',
    path: '/api/report/page',
    async handle({ runJob, task, request }) {
      const { report, document } = await runJob('reportPage', task, parse(pageQuery, request.query));
      return { report, ...withTables(document) };
    },
  },
  {
    method: 'get',
    path: '/api/report/items',
    handle: ({ runJob, task, request }) => runJob('items', task, parse(filterQuery, request.query)),
  },
  {
    method: 'get',
    path: '/api/report/bundle',
    handle: zipOf('bundle', 'judgecheck-report.zip'),
  },
  { method: 'get', path: '/api/report/release', handle: zipOf('releaseZip', 'judgecheck-release.zip') },
  {
    method: 'get',
    path: '/api/exports/:kind',
    async handle({ runJob, task, request, response }) {
      const { kind } = parse(
        z.object({ kind: z.enum(['labels', 'disagreements', 'items']) }),
        request.params,
      );
      const csv = await runJob('export', task, { kind, ...parse(reportQuery, request.query) });
      response.attachment(`${kind}.csv`).send(csv);
    },
  },
  {
    method: 'get',
    path: '/api/rates',
    async handle({ runJob, task, request }) {
      const rates = await runJob('rates', task, parse(ratesQuery, request.query));
      return { ...rates, ...withTables({ title: 'Rates', target: {}, sections: rateSections(rates) }) };
    },
  },
  {
    method: 'get',
    path: '/api/judges',
    async handle({ runJob, task, request }) {
      const { result, document } = await runJob('judges', task, {
        ...parse(judgesQuery, request.query),
        full: true,
      });
      return { judges: result.judges.map(({ name }) => name), ...withTables(document) };
    },
  },
  {
    method: 'get',
    path: '/api/compare',
    async handle({ runJob, task, request }) {
      const { result, document } = await runJob('compare', task, {
        ...parse(compareQuery, request.query),
        full: true,
      });
      return { ...result, ...withTables(document) };
    },
  },
];

/** The owner's routes that show verdicts beside labels. */
export const resultRoutes = routes.map((route): Route => ({
  ...route,
  access: 'owner',
  reveals: true,
  byQuestion: true,
}));
