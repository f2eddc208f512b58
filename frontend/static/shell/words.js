/**
 * Sentences, numbers and lists in the page's language. Django's catalogue script has run by now:
 * base.html loads it, and so does the admin. English needs none.
 */

/** @typedef {Record<string, string | number>} Values For placeholders such as `%(cell)s`. */

/**
 * The script's globals, as the admin's jQuery replaces `window.django`.
 * @type {Record<string, ((...message: (string | number)[]) => string) | undefined>}
 */
const django = /** @type {any} */ (window);

export const language = document.documentElement.lang || "en";
/** The site's English is British, which has no comma before "and". */
const locale = language === "en" ? "en-GB" : language;
const numbers = new Intl.NumberFormat(locale);
/** @type {Record<string, Intl.ListFormat>} */
const lists = {};

/** @param {number} number */
export const numeral = (number) => numbers.format(number);

/**
 * @param {string[]} items
 * @param {"narrow" | "long"} [style] In English, "a, b, c" or "a, b and c".
 */
export function listed(items, style = "narrow") {
  return (lists[style] ??= new Intl.ListFormat(locale, { style })).format(items);
}

/** @param {(string | false)[]} sentences Each is whole. Empty ones are left out. */
export const paragraph = (...sentences) =>
  sentences.filter(Boolean).join(language === "ja" ? "" : " ");

/**
 * @param {string} text
 * @param {Values} values
 */
function fill(text, values) {
  return text.replace(/%\((\w+)\)s/g, (_, name) => {
    const value = values[name];
    return typeof value === "number" ? numeral(value) : value;
  });
}

/**
 * @param {string} text
 * @param {Values} [values]
 */
export const gettext = (text, values = {}) => fill(django.gettext?.(text) ?? text, values);

/**
 * @param {string} context
 * @param {string} text
 * @param {Values} [values]
 */
export function pgettext(context, text, values = {}) {
  return fill(django.pgettext?.(context, text) ?? text, values);
}

/**
 * @param {string} one
 * @param {string} many
 * @param {number} count It chooses the form, and fills `%(count)s`.
 * @param {Values} [values]
 */
export function ngettext(one, many, count, values = {}) {
  const text = django.ngettext?.(one, many, count) ?? (count === 1 ? one : many);
  return fill(text, { count, ...values });
}
