import { LOG_IN_A_FOLDER } from '../../../server/core/defaults.js';

/** A file, and its path from the folder that was dropped or chosen. */
export type NamedFile = [path: string, file: File];

export function chosenFiles({ files }: HTMLInputElement): NamedFile[] {
  return [...(files ?? [])]
    .filter(({ name, webkitRelativePath }) => !webkitRelativePath || LOG_IN_A_FOLDER.test(name))
    .map((file) => [file.webkitRelativePath || file.name, file]);
}

export async function droppedFiles({ items }: DataTransfer): Promise<NamedFile[]> {
  // The items can be read only until the first wait.
  const dropped = [...items].map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const found = dropped.map(async ({ entry, file }): Promise<NamedFile[]> => {
    if (entry?.isDirectory) return filesUnder(entry);
    return file ? [[file.name, file]] : [];
  });
  return (await Promise.all(found)).flat();
}

async function filesUnder(entry: FileSystemEntry): Promise<NamedFile[]> {
  if (!entry.isDirectory) {
    if (!LOG_IN_A_FOLDER.test(entry.name)) return [];
    return [
      [
        entry.fullPath,
        await new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)),
      ],
    ];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const nextEntries = (): Promise<FileSystemEntry[]> =>
    new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  const files: NamedFile[] = [];
  for (let some = await nextEntries(); some.length > 0; some = await nextEntries())
    for (const inner of some) files.push(...(await filesUnder(inner)));
  return files;
}
