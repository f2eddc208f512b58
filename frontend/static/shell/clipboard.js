import { gettext } from "./words.js";

/**
 * Copies a field's text, and says how that went.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 */
export function copy(field) {
  field.select();
  // navigator.clipboard is missing on plain HTTP, and this works on both.
  return document.execCommand("copy") ? gettext("Copied.") : gettext("Copy the selected text.");
}
