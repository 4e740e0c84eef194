// The baseline for importing: only reading the lines and parsing them.
import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';

for (const path of process.argv.slice(2)) {
  for await (const line of createInterface({ input: createReadStream(path) })) JSON.parse(line);
}
