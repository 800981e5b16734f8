// An action's form: its values, its faults, and sending it once.

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control */
/** @typedef {{ values: () => Json | undefined, refused: (faults: Record<string, string>) => void }} SlotChoice */

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
/** The wording of the language that is shown. @type {DOMStringMap} */
let words = {};
/** What each call gets, so that it is answered in that language. @type {Json} */
let inLanguage = {};

/** @type {(selector: string, within?: Element) => HTMLElement} */
const one = (selector, within = main) => /** @type {HTMLElement} */ (within.querySelector(selector));
const part = (/** @type {string} */ name) => one(`[data-part="${name}"]`);
const formOf = (/** @type {string} */ action) => one(`[data-action="${action}"]`);
const controlsOf = (/** @type {Element} */ form) => /** @type {Control[]} */ ([...form.querySelectorAll("[name]:not([name=_trap])")]);

/** Gives the names that have no field to stand beside. @type {(form: Element, faults: Record<string, string>) => string[]} */
function markFaults(form, faults) {
  const left = new Map(Object.entries(faults));
  for (const control of controlsOf(form)) {
    const place = document.getElementById(control.getAttribute("aria-describedby") ?? "")?.querySelector(".error");
    control.ariaInvalid = left.has(control.name) ? "true" : null;
    if (place) place.textContent = left.get(control.name) ?? "";
    left.delete(control.name);
  }
  return [...left.keys()];
}

/** @type {(action: string, sent: Json, receipt: Json) => void} */
function showReceipt(action, sent, receipt) {
  formOf(action).remove();
  part("picker")?.remove();
  part("message").textContent = receipt.message;
  part("reference").textContent = receipt.lead_id;
  part("manage").hidden = !receipt.booking_url;
  part("manage").onclick = () => ask("ui/open-link", { url: receipt.booking_url });
  part("receipt").hidden = false;
  part("receipt").focus();
  void tellModel(
    `The person has sent ${action} from the view, so do not send it again.\nSent: ${JSON.stringify(sent)}\nReceipt: ${JSON.stringify(receipt)}`,
  );
}

/** @type {(action: string, slot?: SlotChoice) => Promise<void>} */
async function send(action, slot) {
  const form = formOf(action);
  const controls = controlsOf(form);
  // A browser gives no value for a number or a date that it cannot read, so that would be lost.
  const unreadable = controls.filter((control) => control.validity.badInput);
  const chosen = slot ? slot.values() : {};
  if (!chosen) return;
  const typed = controls.filter((control) => control.value).map((control) => [control.name, control.value]);
  const sent = { ...(controls.some(({ name }) => name === "language") ? {} : inLanguage), ...Object.fromEntries(typed), ...chosen };
  /** @type {Outcome} */
  const { answer, message, faults } = unreadable.length
    ? { faults: Object.fromEntries(unreadable.map(({ name }) => [name, words.unreadable ?? ""])) }
    : await callTool(action, sent);
  if (answer) return showReceipt(action, sent, answer);
  const isStale = markFaults(form, faults).some((name) => !(slot && name === "start"));
  const marked = /** @type {HTMLElement | null} */ (form.querySelector("[aria-invalid]"));
  const general = isStale ? words.stale : marked ? words.fix : faults.start ? "" : (message ?? words.failed);
  part("failure").textContent = general ?? "";
  marked?.focus();
  if (isStale) void tellModel(`The business has changed since this view was shown, so ${action} was not sent. Ask for what is needed, and call it: ${message}\nTyped: ${JSON.stringify(sent)}`);
  else slot?.refused(faults);
}

/** @type {(action: string, known: Json, slot?: SlotChoice) => HTMLElement} */
function prepareForm(action, { values = {}, on_form: faults = {} }, slot) {
  const form = formOf(action);
  const known = new Map(Object.entries(values));
  for (const control of controlsOf(form)) {
    const value = `${known.get(control.name) ?? ""}`;
    control.value = value;
    // A list or a date drops what it cannot show, and the person must see that.
    if (value && !control.value) faults[control.name] = `${value}: ${(control instanceof HTMLSelectElement ? words.unlisted : words.unreadable) ?? ""}`;
  }
  markFaults(form, faults);
  const button = one("button, [type=submit]", form);
  // A sandboxed frame fires no `submit`. Enter in a field clicks the button too.
  button.onclick = async (event) => {
    event.preventDefault();
    if (button.ariaDisabled) return;
    button.ariaDisabled = "true";
    part("failure").textContent = "";
    await send(action, slot);
    button.ariaDisabled = null;
  };
  return form;
}
