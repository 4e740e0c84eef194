import { z } from 'zod';
import { commaList } from '../core/text.js';
import { tablesIn, type Document, type TitledTable } from '../report/document.js';
import { rateSections } from '../report/rates.js';
import { parse, type Route } from './route.js';

const text = z.string().max(1000);
const filterQuery = z
  .object({
    judge: text,
    reference: text,
    verdict: text,
    scope: z.enum(['sample', 'population']),
    field: text,
    value: text,
  })
  .partial();
const reportQuery = z.object({ judge: text.optional() });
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

const routes: Omit<Route, 'access'>[] = [
  {
    method: 'get',
    path: '/api/report',
    handle: async ({ background, task, request }) =>
      (await background.run('report', task, parse(reportQuery, request.query))).result,
  },
  {
    method: 'get',
    path: '/api/report/page',
    async handle({ background, task, request }) {
      const { result, document } = await background.run('report', task, parse(reportQuery, request.query));
      return { report: result, ...withTables(document) };
    },
  },
  {
    method: 'get',
    path: '/api/report/items',
    handle: ({ background, task, request }) =>
      background.run('items', task, parse(filterQuery, request.query)),
  },
  {
    method: 'get',
    path: '/api/report/bundle',
    async handle({ background, task, request, response }) {
      const zip = await background.run('bundle', task, {
        ...parse(reportQuery, request.query),
        includeText: request.query.text === 'true',
      });
      response.attachment('judgecheck-report.zip').send(Buffer.from(zip));
    },
  },
  {
    method: 'get',
    path: '/api/exports/:kind',
    async handle({ background, task, request, response }) {
      const { kind } = parse(z.object({ kind: z.enum(['labels', 'disagreements']) }), request.params);
      const csv = await background.run('export', task, kind);
      response.attachment(`${kind}.csv`).send(csv);
    },
  },
  {
    method: 'get',
    path: '/api/rates',
    async handle({ background, task, request }) {
      const rates = await background.run('rates', task, parse(ratesQuery, request.query));
      return { ...rates, ...withTables({ title: 'Rates', target: {}, sections: rateSections(rates) }) };
    },
  },
  {
    method: 'get',
    path: '/api/judges',
    async handle({ background, task, request }) {
      const { result, document } = await background.run('judges', task, {
        ...parse(judgesQuery, request.query),
        full: true,
      });
      return { judges: result.judges.map(({ name }) => name), ...withTables(document) };
    },
  },
  {
    method: 'get',
    path: '/api/compare',
    async handle({ background, task, request }) {
      const { result, document } = await background.run('compare', task, {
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
