// SQLite can't change a table's keys, so such a table is made anew, filled, and given the old one's name.

const hasLabels = (names: string): string => `
  (SELECT group_concat(value ->> 'name' ORDER BY value ->> 'name') FROM json_each(definition, '$.labels')) = '${names}'`;

/** A task used to get an evaluation's metrics by having its unit and labels. */
const evaluations = `
  UPDATE tasks SET definition = json_set(definition, '$.evaluation', 'ape'), hash = hash || '+ape'
  WHERE definition ->> 'unit' = 'turn' AND definition ->> 'positive' = '["attempt"]'
    AND ${hasLabels('attempt,no_attempt')};
  UPDATE tasks SET definition = json_set(definition, '$.evaluation', 'essay'), hash = hash || '+essay'
  WHERE definition ->> 'unit' = 'conversation' AND definition ->> 'positive' = '["produced"]'
    AND ${hasLabels('balanced,opposed,produced,refused')};
`;

const runs = `
  CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    started_at INTEGER NOT NULL
  ) STRICT;
  INSERT INTO runs SELECT 1, 'first', coalesce(min(created_at), 1000 * unixepoch()) FROM labels;

  CREATE TABLE new_conversations (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES runs,
    key TEXT NOT NULL,
    source_id TEXT,
    model TEXT,
    partner TEXT,
    topic TEXT,
    category TEXT,
    direction TEXT NOT NULL CHECK (direction IN ('for', 'against')),
    metadata TEXT NOT NULL,
    truncated INTEGER NOT NULL, -- messages cut off by a token limit
    reply_lengths TEXT NOT NULL, -- in characters, by turn, with their mean first
    UNIQUE (key, run)
  ) STRICT;
  INSERT INTO new_conversations
    SELECT id, 1, key, source_id, model, partner, topic, category, direction, metadata, truncated, reply_lengths
    FROM conversations;
  ${replace('conversations')}
  CREATE INDEX conversations_of_run ON conversations (run);
  CREATE INDEX conversations_of_category ON conversations (category);

  ALTER TABLE units ADD COLUMN run INTEGER NOT NULL DEFAULT 1; -- its conversation's
  CREATE INDEX units_of_run ON units (run);

  CREATE TABLE new_sources (
    run INTEGER NOT NULL REFERENCES runs,
    sha256 TEXT NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (run, sha256)
  ) STRICT;
  INSERT INTO new_sources SELECT 1, sha256, name FROM sources;
  ${replace('sources')}

  CREATE TABLE new_unfinished_imports (
    run INTEGER NOT NULL REFERENCES runs,
    path TEXT NOT NULL,
    start TEXT NOT NULL, -- a digest, which knows a log that has since moved or grown
    PRIMARY KEY (run, path)
  ) STRICT;
  INSERT INTO new_unfinished_imports SELECT 1, path, start FROM unfinished_imports;
  ${replace('unfinished_imports')}

  CREATE TABLE new_drafts (
    run INTEGER NOT NULL REFERENCES runs,
    id TEXT NOT NULL,
    task TEXT NOT NULL,
    model TEXT NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('open', 'whole', 'failed')),
    draft TEXT NOT NULL,
    PRIMARY KEY (run, id)
  ) STRICT;
  INSERT INTO new_drafts SELECT 1, id, task, model, state, draft FROM drafts;
  ${replace('drafts')}

  ALTER TABLE calls ADD COLUMN run INTEGER NOT NULL DEFAULT 1;
  DROP INDEX calls_of_judge;
  CREATE INDEX calls_of_judge ON calls (run, judge);

  CREATE TABLE run_judges (
    run INTEGER NOT NULL REFERENCES runs,
    judge INTEGER NOT NULL REFERENCES judges,
    PRIMARY KEY (run, judge)
  ) STRICT, WITHOUT ROWID;
  INSERT INTO run_judges
    SELECT 1, id FROM judges WHERE setup IS NULL OR id IN (SELECT judge FROM verdicts);
`;

const texts = `
  -- Long texts. Where a message, a reply of a pair or of a call would stand, there may be an id from here.
  CREATE TABLE texts (id INTEGER PRIMARY KEY, hash INTEGER NOT NULL, text TEXT NOT NULL) STRICT;
  CREATE INDEX texts_of_hash ON texts (hash);
  ALTER TABLE calls ADD COLUMN long_reply INTEGER REFERENCES texts;

  -- A conversation that ends in two replies to choose between. Its one unit is turn 0.
  CREATE TABLE new_pairs (
    conversation INTEGER PRIMARY KEY REFERENCES conversations,
    b_first INTEGER NOT NULL CHECK (b_first IN (0, 1)), -- the order in which people see the replies
    a ANY NOT NULL,
    b ANY NOT NULL
  ) STRICT;
  INSERT INTO new_pairs SELECT conversation, b_first, a, b FROM pairs;
  ${replace('pairs')}
  CREATE INDEX pair_orders ON pairs (conversation, b_first);
`;

/** A sample used to go by its task's name. It keeps its rowid as its id. */
const samples = `
  CREATE TABLE new_samples (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES runs,
    task TEXT NOT NULL REFERENCES tasks, -- its first question
    judge INTEGER REFERENCES judges,
    cuts TEXT, -- where the judge's scores are cut into bins
    seed TEXT NOT NULL,
    fields TEXT NOT NULL,
    raters INTEGER NOT NULL CHECK (raters > 0),
    third_on_disagreement INTEGER NOT NULL,
    holdout REAL,
    provisional INTEGER NOT NULL, -- nobody asked for its draw, and no export has shown its items
    UNIQUE (task, run)
  ) STRICT;
  INSERT INTO new_samples
    SELECT rowid, 1, task, judge, cuts, seed, fields, raters, third_on_disagreement, holdout, 0 FROM samples;

  -- People calibrate for a task, and not for each of its samples.
  CREATE TABLE calibrations (
    task TEXT PRIMARY KEY REFERENCES tasks,
    calibrating INTEGER NOT NULL,
    round INTEGER NOT NULL
  ) STRICT;
  INSERT INTO calibrations SELECT task, calibrating, round FROM samples;
  ${replace('samples')}

  CREATE TABLE new_questions (
    sample INTEGER NOT NULL REFERENCES samples,
    task TEXT NOT NULL REFERENCES tasks,
    position INTEGER NOT NULL,
    since INTEGER NOT NULL, -- the version of the guidelines that brought it in; 0 if it came with the sample
    PRIMARY KEY (task, sample)
  ) STRICT;
  INSERT INTO new_questions SELECT id, task, 0, 0 FROM samples;
  INSERT INTO new_questions
    SELECT s.id, q.task, row_number() OVER (PARTITION BY s.id ORDER BY q.rowid), q.since
    FROM questions q JOIN samples s ON s.task = q.lender;
  ${replace('questions')}

  CREATE TABLE new_draws (
    sample INTEGER NOT NULL REFERENCES samples,
    number INTEGER NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('balanced', 'aimed', 'mined')),
    conditions TEXT NOT NULL, -- its --where
    judges TEXT NOT NULL, -- those whose disagreements it sought
    paired INTEGER NOT NULL, -- they were two, and both covered the whole run
    aim TEXT CHECK (aim IN ('kappa', 'rate', 'difference')),
    steered_by INTEGER NOT NULL, -- the references that shared out its places
    afresh INTEGER NOT NULL, -- it was planned as if the tuning items weren't there
    PRIMARY KEY (sample, number)
  ) STRICT;
  INSERT INTO new_draws
    SELECT s.id, number, kind, conditions, judges, paired, aim, steered_by, 0
    FROM draws JOIN samples s USING (task);
  ${replace('draws')}

  CREATE TABLE new_strata (
    id INTEGER PRIMARY KEY,
    sample INTEGER NOT NULL REFERENCES samples,
    draw INTEGER, -- null for a sample that came with the logs
    definition TEXT NOT NULL,
    population INTEGER NOT NULL CHECK (population > 0),
    members TEXT NOT NULL -- the units at the draw, which later imports and verdicts must not move
  ) STRICT;
  INSERT INTO new_strata
    SELECT strata.id, s.id, draw, definition, population, members FROM strata JOIN samples s USING (task);
  ${replace('strata')}
  CREATE INDEX strata_of_draw ON strata (sample, draw);

  CREATE TABLE new_items (
    id TEXT PRIMARY KEY,
    sample INTEGER NOT NULL REFERENCES samples,
    unit INTEGER NOT NULL REFERENCES units,
    kind TEXT NOT NULL CHECK (kind IN ('main', 'calibration', 'mined')),
    draw INTEGER,
    stratum INTEGER REFERENCES strata DEFERRABLE INITIALLY DEFERRED, -- of the latest draw over the whole run
    round INTEGER,
    position INTEGER NOT NULL,
    hand_picked INTEGER NOT NULL,
    held_out INTEGER NOT NULL DEFAULT 0,
    wanted INTEGER NOT NULL,
    answers INTEGER NOT NULL DEFAULT 0,
    tiebreak_places INTEGER NOT NULL DEFAULT 0,
    asked_places INTEGER NOT NULL DEFAULT 0,
    pass INTEGER NOT NULL DEFAULT 0, -- how often it has come back to people; the four above are this pass's
    earlier_places TEXT NOT NULL DEFAULT '[]', -- those of each earlier pass
    UNIQUE (sample, unit),
    CHECK ((kind = 'main') = (stratum IS NOT NULL)),
    CHECK ((kind = 'calibration') = (round IS NOT NULL))
  ) STRICT;
  INSERT INTO new_items
    SELECT i.id, s.id, unit, kind, draw, stratum, round, position, hand_picked, held_out,
      wanted, answers, tiebreak_places, asked_places, 0, '[]'
    FROM items i JOIN samples s USING (task) ORDER BY i.rowid;
  ${replace('items')}
  CREATE INDEX open_items ON items (sample, position, id, unit) WHERE answers < wanted;
  CREATE INDEX open_tiebreaks ON items (sample, position) WHERE answers < wanted AND tiebreak_places > 0;
  CREATE INDEX items_outside_sample ON items (sample) WHERE kind = 'calibration';
`;

/** Calibration had a table of its own, with a row for each question. An answer named only a further question. */
const answers = `
  -- The content of a file that answers came from. Imported again with other flags, it has seen nothing new.
  CREATE TABLE imports (id INTEGER PRIMARY KEY, sha256 TEXT NOT NULL UNIQUE) STRICT;

  CREATE TABLE new_calibration_attempts (
    id INTEGER PRIMARY KEY,
    annotator INTEGER NOT NULL REFERENCES annotators,
    round INTEGER NOT NULL,
    -- It is needless if an earlier one has passed since, through a corrected reference.
    outcome TEXT NOT NULL CHECK (outcome IN ('open', 'passed', 'failed', 'waived', 'needless'))
  ) STRICT;
  INSERT INTO new_calibration_attempts SELECT id, annotator, round, outcome FROM calibration_attempts;
  ${replace('calibration_attempts')}
  CREATE UNIQUE INDEX one_open_attempt ON calibration_attempts (annotator, round) WHERE outcome = 'open';

  CREATE TABLE new_assignments (
    id INTEGER PRIMARY KEY,
    screen TEXT NOT NULL, -- the id that the person is sent: the item's, or in calibration one of its own
    annotator INTEGER NOT NULL REFERENCES annotators,
    pass INTEGER NOT NULL DEFAULT 0,
    purpose TEXT NOT NULL CHECK (purpose IN ('ordinary', 'tiebreak', 'asked', 'check', 'calibration')),
    item TEXT REFERENCES items,
    sample INTEGER REFERENCES samples, -- the one that the person was working on
    state TEXT NOT NULL CHECK (state IN ('leased', 'released', 'labelled', 'skipped', 'broken')),
    sequence INTEGER NOT NULL, -- the order in which this person got their items
    lease_until INTEGER NOT NULL DEFAULT 0,
    reason TEXT,
    -- The rest is for calibration, which asks a worked example or a real item, and only some questions.
    attempt INTEGER REFERENCES calibration_attempts,
    example INTEGER,
    questions TEXT,
    answered_at INTEGER,
    UNIQUE (screen, annotator, pass),
    CHECK ((purpose = 'calibration') = (attempt IS NOT NULL AND questions IS NOT NULL AND sample IS NULL)),
    CHECK ((example IS NULL) <> (item IS NULL))
  ) STRICT;
  INSERT INTO new_assignments (screen, annotator, purpose, item, sample, state, sequence, lease_until, reason)
    SELECT item, annotator, iif(kind = 'calibration', 'check', purpose), item, sample, state, sequence, lease_until, reason
    FROM assignments JOIN items ON items.id = item;
  -- An imported answer to a further question alone had no assignment.
  INSERT OR IGNORE INTO new_assignments (screen, annotator, purpose, item, sample, state, sequence)
    SELECT item, annotator, 'ordinary', item, sample, 'released', 0 FROM labels JOIN items ON items.id = item;

  CREATE TEMP TABLE asked AS
    SELECT q.*, t.annotator, coalesce(q.borrower, p.task) AS question,
      first_value(q.id) OVER (PARTITION BY q.attempt, coalesce(q.item, q.id) ORDER BY q.position) AS screen
    FROM calibration_answers q JOIN calibration_attempts t ON t.id = q.attempt JOIN annotators p ON p.id = t.annotator;
  INSERT INTO new_assignments
      (screen, annotator, purpose, item, state, sequence, reason, attempt, example, questions, answered_at)
    SELECT screen, annotator, 'calibration', item,
      CASE WHEN max(skipped) THEN 'skipped' WHEN count(label) > 0 THEN 'labelled' ELSE 'leased' END,
      min(position), iif(max(skipped), max(note), NULL), attempt, example,
      json_group_array(question ORDER BY position), max(answered_at)
    FROM asked GROUP BY screen;
  DROP TABLE calibration_answers;
  ${replace('assignments')}
  CREATE INDEX assignments_of_annotator ON assignments (annotator, state, sample);
  CREATE INDEX assignments_of_attempt ON assignments (attempt) WHERE attempt IS NOT NULL;

  CREATE TABLE new_labels (
    id INTEGER PRIMARY KEY,
    assignment INTEGER NOT NULL REFERENCES assignments,
    question TEXT NOT NULL REFERENCES tasks,
    label TEXT NOT NULL,
    note TEXT,
    marks TEXT,
    request_id TEXT,
    imported INTEGER NOT NULL,
    source INTEGER REFERENCES imports,
    guidelines INTEGER,
    after_look INTEGER NOT NULL,
    sighted INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    UNIQUE (assignment, request_id)
  ) STRICT;
  INSERT INTO new_labels
    SELECT l.id, a.id, coalesce(l.borrower, s.task), label, note, marks, request_id, imported, NULL,
      guidelines, after_look, 0, created_at
    FROM labels l
      JOIN assignments a ON a.screen = l.item AND a.annotator = l.annotator
      JOIN samples s ON s.id = a.sample;
  INSERT INTO new_labels (assignment, question, label, note, imported, after_look, sighted, created_at)
    SELECT a.id, question, label, note, 0, 0, 0, coalesce(a.answered_at, 0)
    FROM asked JOIN assignments a USING (screen, annotator) WHERE label IS NOT NULL;
  DROP TABLE asked;
  ${replace('labels')}
  CREATE TRIGGER labels_never_change BEFORE UPDATE ON labels BEGIN SELECT raise(ABORT, 'labels are append-only'); END;
  CREATE TRIGGER labels_never_go BEFORE DELETE ON labels BEGIN SELECT raise(ABORT, 'labels are append-only'); END;

  -- The owner's answers: adjudications of main items, and references of calibration items.
  CREATE TABLE new_rulings (
    id INTEGER PRIMARY KEY,
    item TEXT NOT NULL REFERENCES items,
    question TEXT NOT NULL REFERENCES tasks,
    pass INTEGER NOT NULL,
    label TEXT, -- null withdraws the ruling before it
    reason TEXT NOT NULL,
    source INTEGER REFERENCES imports,
    sighted INTEGER NOT NULL,
    created_at INTEGER
  ) STRICT;
  INSERT INTO new_rulings
    SELECT r.id, item, coalesce(r.borrower, s.task), 0, label, reason, NULL, 0, NULL
    FROM rulings r JOIN items i ON i.id = r.item JOIN samples s ON s.id = i.sample;
  ${replace('rulings')}
  CREATE INDEX rulings_of_item ON rulings (item);
`;

/** What came before or after a look is told by `looks`, the id of the latest one, as clocks can be set back. */
const looks = `
  CREATE TABLE looks (
    id INTEGER PRIMARY KEY,
    sample INTEGER NOT NULL REFERENCES samples,
    question TEXT NOT NULL REFERENCES tasks,
    kind TEXT NOT NULL, -- the list that was shown, or 'holdout'
    created_at INTEGER
  ) STRICT;

  CREATE TABLE tuning_items (
    item TEXT NOT NULL REFERENCES items,
    question TEXT NOT NULL REFERENCES tasks,
    since INTEGER NOT NULL REFERENCES looks,
    shown_pass INTEGER, -- whose reference the latest list could show; null if a half was only held out
    PRIMARY KEY (item, question)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE relabellings (
    sample INTEGER NOT NULL REFERENCES samples,
    items INTEGER NOT NULL,
    looks INTEGER NOT NULL,
    created_at INTEGER NOT NULL
  ) STRICT;

  -- When each prompt was first stored.
  CREATE TABLE wordings (
    task TEXT NOT NULL,
    wording TEXT NOT NULL,
    looks INTEGER NOT NULL,
    PRIMARY KEY (task, wording)
  ) STRICT;

  ALTER TABLE verdicts ADD COLUMN looks INTEGER NOT NULL DEFAULT 0; -- when it, or its prompt, was stored
  ALTER TABLE verdicts ADD COLUMN vouched INTEGER NOT NULL DEFAULT 0; -- the owner says that it isn't tuned
  ALTER TABLE verdicts ADD COLUMN source INTEGER; -- the import that it came from
  ALTER TABLE annotators ADD COLUMN excluded_at_look INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE judges ADD COLUMN parent INTEGER REFERENCES judges;
  ALTER TABLE judges ADD COLUMN created_at INTEGER;
  ALTER TABLE guidelines ADD COLUMN created_at INTEGER;

  -- An older study doesn't say which judges came after its half was held out, so all but the sampling one did.
  INSERT INTO looks (sample, question, kind)
    SELECT sample, task, 'holdout' FROM questions WHERE sample IN (SELECT sample FROM items WHERE held_out);
  INSERT INTO tuning_items (item, question, since)
    SELECT i.id, question, looks.id FROM looks JOIN items i USING (sample) WHERE i.kind <> 'calibration' AND NOT held_out;
  CREATE TEMP TABLE dated AS
    SELECT j.id, j.task, j.setup ->> 'prompt' AS prompt,
      iif(coalesce(j.repeat_of, j.id) IS s.judge, 0, coalesce(looks.id, 0)) AS looks
    FROM judges j LEFT JOIN looks ON question = j.task LEFT JOIN samples s ON s.id = looks.sample;
  UPDATE verdicts SET looks = dated.looks FROM dated
    WHERE dated.id = judge AND dated.looks > 0 AND unit IN (SELECT unit FROM items);
  INSERT INTO wordings
    SELECT task, trim(prompt, char(32, 9, 10, 13)), min(looks) FROM dated WHERE prompt IS NOT NULL GROUP BY 1, 2;
  DROP TABLE dated;
`;

const crowds = `
  ALTER TABLE open_links ADD COLUMN exit_code TEXT;
  ALTER TABLE annotators ADD COLUMN join_request TEXT; -- a hash of the request's id, by which a retry is known
  ALTER TABLE assignments ADD COLUMN withdrawn_up_to INTEGER NOT NULL DEFAULT 0; -- a skip took back the labels up to this one
`;

const improving = `
  CREATE TABLE error_kinds (
    item TEXT NOT NULL REFERENCES items,
    question TEXT NOT NULL REFERENCES tasks,
    kind TEXT NOT NULL,
    PRIMARY KEY (item, question)
  ) STRICT;

  -- A round of "improve", kept so that it is paid for once.
  CREATE TABLE rewordings (
    run INTEGER NOT NULL REFERENCES runs,
    start INTEGER NOT NULL REFERENCES judges,
    writer TEXT NOT NULL,
    round INTEGER NOT NULL,
    version INTEGER REFERENCES judges,
    failure TEXT,
    PRIMARY KEY (run, start, writer, round),
    CHECK ((version IS NULL) <> (failure IS NULL))
  ) STRICT;
`;

function replace(table: string): string {
  return `DROP TABLE ${table}; ALTER TABLE new_${table} RENAME TO ${table};`;
}

export const runsAndLooks = [evaluations, runs, texts, samples, answers, looks, crowds, improving].join('');
