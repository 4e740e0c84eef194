import { z } from 'zod';
import { OPEN_LINK_LIMITS } from './defaults.js';

/** How people join a task by one link, and what is asked of them. */
export interface OpenLink {
  /** How many may join. */
  people: number;
  /** How many items each labels, hidden checks included. Null sets no limit. */
  quota: number | null;
  /** The parameter of the address that holds a person's id. */
  idParam: string;
  /** What a person is shown when they have finished. */
  code: string;
  /** What they are shown at any other end. */
  exitCode: string | null;
  /** The share of items that are hidden checks. At 0 nobody is stopped. */
  checks: number;
}

/** The settings that the owner changes. The rest stay as they are. */
export const openLinkChangeSchema = z
  .object({
    people: z.int().min(1).max(OPEN_LINK_LIMITS.people),
    quota: z.int().min(1).nullable(),
    idParam: z.string().regex(OPEN_LINK_LIMITS.idParam, 'use 1 to 60 letters, digits, dots, _ and -'),
    code: z.string().trim().min(1),
    exitCode: z.string().trim().min(1).nullable(),
    checks: z.number().min(0).max(OPEN_LINK_LIMITS.checks),
  })
  .partial();
