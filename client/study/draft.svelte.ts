/** Unsaved text, kept while the owner looks at another page. */
export const draft = $state<{ guidelines?: string }>({});
