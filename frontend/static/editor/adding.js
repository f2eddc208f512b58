/** Puts a random id in an Add page's URL, so that Back can lead to the item that it added. */

const address = new URL(location.href);
const form = document.querySelector("form[method=post][id$=_form]");

if (form && address.pathname.endsWith("/add/")) {
  const value =
    address.searchParams.get("_adding") ?? crypto.getRandomValues(new Uint32Array(2)).join("-");
  address.searchParams.set("_adding", value);
  history.replaceState(null, "", address);
  form.append(
    Object.assign(document.createElement("input"), { type: "hidden", name: "_adding", value }),
  );
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}
