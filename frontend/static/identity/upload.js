/** The server refuses too large a request unread, and the form's texts would go with it. */

const input = document.querySelector("input[data-most]");

if (input instanceof HTMLInputElement) {
  const refusal = Object.assign(document.createElement("p"), { role: "alert" });
  input.closest(".form-row")?.prepend(refusal);
  input.addEventListener("change", () => {
    const tooLarge = (input.files?.[0]?.size ?? 0) > Number(input.dataset.most);
    refusal.classList.toggle("errornote", tooLarge);
    refusal.textContent = tooLarge ? (input.dataset.refusal ?? "") : "";
    if (tooLarge) input.value = "";
  });
}
