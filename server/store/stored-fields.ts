import { UNKNOWN } from '../core/conversation.js';
import { REPLY_LENGTH } from '../core/fields.js';

/** The fields that every conversation has. Any other name is a key of its metadata. */
export const BUILT_IN_FIELDS = ['model', 'partner', 'topic', 'category', 'direction', 'turn', REPLY_LENGTH];

/** Fixed bands, so that one means the same in every study and after every import. */
const LENGTH_BAND = `CASE min((c.reply_lengths ->> u.turn) / 250, 8)
  WHEN 0 THEN '0-249' WHEN 1 THEN '250-499' WHEN 2 THEN '500-999' WHEN 3 THEN '500-999'
  WHEN 8 THEN '2000+' ELSE '1000-1999' END`;

/** SQL for a field's value as text, where `c` is a conversation and `u` one of its units. */
export function fieldSql(field: string): string {
  if (field === 'turn') return 'CAST(u.turn AS TEXT)';
  if (field === REPLY_LENGTH) return LENGTH_BAND;
  if (BUILT_IN_FIELDS.includes(field)) return `coalesce(c.${field}, '${UNKNOWN}')`;
  const path = `'$.${JSON.stringify(field).replaceAll("'", "''")}'`;
  return `CASE coalesce(json_type(c.metadata, ${path}), 'null')
    WHEN 'null' THEN '${UNKNOWN}' WHEN 'text' THEN c.metadata ->> ${path} ELSE c.metadata -> ${path} END`;
}

/** SQL for a JSON object of these fields' values. */
export function fieldsSql(fields: readonly string[]): string {
  const entries = fields.map((field) => `'${field.replaceAll("'", "''")}', '' || ${fieldSql(field)}`);
  return `json_object(${entries.join(', ')})`;
}
