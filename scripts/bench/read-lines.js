// The baseline for importing: only reading the lines and parsing them.
import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';

for await (const line of createInterface({ input: createReadStream(process.argv[2]) })) JSON.parse(line);
