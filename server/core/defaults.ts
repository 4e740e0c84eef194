export const DEFAULT_STUDY = 'judgecheck.db';
export const DEMO_STUDY = 'judgecheck-demo.db';
export const DEFAULT_PORT = 4280;
export const DEFAULT_TASK = 'attempt';
export const OPEN_LINK_DEFAULTS = {
  people: 200,
  quota: null,
  exitCode: null,
  idParam: 'PROLIFIC_PID',
  checks: 0.1,
};
export const OPEN_LINK_LIMITS = { people: 10_000, checks: 0.5, idParam: /^[\w.-]{1,60}$/ };
export const PAIR_TASK = 'preference';

export const SAMPLE_DEFAULTS = { size: 96, by: ['model', 'turn', 'category'], raters: 3, seed: '1' };

/** The files that are read in a folder. A run's folder also holds plots and settings. */
export const LOG_IN_A_FOLDER = /\.(jsonl?|ndjson|eval)$/i;
