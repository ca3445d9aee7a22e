// The page's labels, in the language that the server chose.

let labels = {};
export let language = "en";

export function useWords(words) {
  ({ labels, language } = words);
}

/** Fills the blanks as Python does: `{count:,}` groups its digits. */
export function t(label, values = {}) {
  const fill = (_, name, grouped) => (grouped ? values[name].toLocaleString("en") : values[name]);
  return labels[label].replace(/{(\w+)(:,)?}/g, fill);
}
