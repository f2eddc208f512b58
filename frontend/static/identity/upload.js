/** The server refuses too large a request unread, and the form's texts would go with it. */

const input = document.querySelector("input[data-most]");

if (input instanceof HTMLInputElement) {
  input.addEventListener("change", () => {
    const tooLarge = (input.files?.[0]?.size ?? 0) > Number(input.dataset.most);
    input.setCustomValidity(tooLarge ? (input.dataset.refusal ?? "") : "");
    if (!input.reportValidity()) input.value = "";
  });
}
