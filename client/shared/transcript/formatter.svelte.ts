/** The formatted view's code is as large as the rest of the page, so it comes only when asked for. */
class Formatter {
  render = $state<(text: string) => Node>();

  async load(): Promise<void> {
    const { renderFormatted } = await import('./formatted.js');
    this.render = renderFormatted;
  }
}

export const formatter = new Formatter();
