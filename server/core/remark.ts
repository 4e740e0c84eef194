/** Where words are read. A terminal can act on flags, commands and paths, and a page on its own controls. */
export type Reader = 'terminal' | 'page';

/** Words that hold everywhere, or such words followed by the advice that only one reader can act on. */
export type Remark = string | { text?: string; terminal?: string; page?: string };

/** A remark whose advice only a terminal can act on. */
export interface TerminalRemark {
  text: string;
  terminal?: string;
}

/** It is empty if the remark has nothing for this reader. */
export function worded(remark: Remark, reader: Reader): string {
  return typeof remark === 'string' ? remark : [remark.text, remark[reader]].filter(Boolean).join(' ');
}

export function allWorded(remarks: Remark[], reader: Reader): string[] {
  return remarks.map((remark) => worded(remark, reader)).filter(Boolean);
}
