// The steps from a service to a free time, above the form that books it.

const BOOKING = "request_booking";
/** In one answer of `check_availability`. */
const MOST_SLOTS = 100;

/** The service, the person and the party whose times are shown. @type {Json} */
let wish = {};
/** What the model or the person has asked for so far. A new choice keeps the rest of it. @type {Json} */
let hope = {};
/** Where each lot of days before this one starts. @type {string[]} */
let earlierDays = [];
let shownDay = "";
/** Counts the person's choices, so that the answer to an earlier one is dropped. */
let turn = 0;

const select = (/** @type {string} */ name) => /** @type {HTMLSelectElement} */ (one(`select[name=${name}]`, part("picker")));
const given = (/** @type {Json} */ values) => Object.fromEntries(Object.entries(values).filter(([, value]) => value));

/** @type {(day: string, options: Intl.DateTimeFormatOptions) => string} */
const dayName = (day, options) => new Date(day).toLocaleDateString(document.documentElement.lang, { ...options, calendar: "gregory", numberingSystem: "latn", timeZone: "UTC" });

/** @type {(name: string, value: string, label: string, note: string, checked: boolean) => HTMLElement} */
function radio(name, value, label, note, checked) {
  const make = (/** @type {string} */ tag, /** @type {Json} */ properties) => Object.assign(document.createElement(tag), properties);
  const choice = make("label", {});
  choice.append(make("input", { type: "radio", name, value, checked }), make("bdi", { textContent: label }), " ", make("small", { textContent: note }));
  return choice;
}

/** @type {(name: string, none: string | undefined, values: unknown[], least: number) => void} */
function offer(name, none, values, least) {
  select(name).replaceChildren(new Option(none, ""), ...values.map((value) => new Option(`${value}`)));
  select(name).value = `${wish[name] ?? ""}`;
  /** @type {HTMLElement} */ (select(name).closest("label")).hidden = values.length < least;
}

/** Nothing if the person has chosen again meanwhile. @type {(name: string, values: Json) => Promise<Outcome | undefined>} */
async function look(name, values) {
  const own = ++turn;
  // No time of an earlier choice can be sent meanwhile.
  one(".choices", part("times")).inert = true;
  const outcome = await callTool(name, { ...inLanguage, ...values });
  if (own !== turn) return undefined;
  part("failure").textContent = outcome.answer ? "" : (outcome.message ?? words.failed ?? "");
  return outcome;
}

/** @type {(day: string) => Promise<void>} */
async function showTimes(day) {
  shownDay = day;
  /** @type {Map<string, Json>} */
  const slots = new Map();
  for (let from = day; from; ) {
    const answer = (await look("check_availability", { ...wish, from, to: day }))?.answer;
    if (!answer) return;
    for (const slot of answer.slots) slots.set(slot.start, slot);
    from = answer.slots[MOST_SLOTS - 1]?.start;
    part("no-times").textContent = slots.size ? "" : answer.known ? words.full : answer.message;
  }
  const starts = [...slots.keys()];
  const choices = [...slots.values()].map(({ start, seats_left: seats }) => {
    const time = start.slice(11, 16);
    // Where the clocks go back, a time comes twice.
    const offset = starts.filter((other) => other.slice(11, 16) === time).length > 1 ? `UTC${start.slice(19)}` : "";
    return radio("start", start, time, seats ? (words.seats ?? "").replace("{0}", seats) : offset, start === hope.start);
  });
  const times = part("times");
  const isGone = hope.start && !slots.has(hope.start);
  one("legend", times).textContent = dayName(day, { dateStyle: "full" });
  one(".error", times).textContent = (isGone && words.taken) || "";
  one(".choices", times).replaceChildren(...choices);
  one(".choices", times).inert = false;
  times.hidden = formOf(BOOKING).hidden = !slots.size;
}

/** From an answer of `pick_slot`. @type {(answer: Json) => Promise<void>} */
async function showDays(answer) {
  const { service, staff, party_size, days, later_day: later } = answer;
  wish = given({ service, staff, party_size });
  select("service").value = service ?? "";
  offer("staff", words.anyone, answer.staff_names, 2);
  offer("party_size", words.choose, answer.party_sizes, 1);
  const each = (/** @type {string} */ day) => radio("day", day, dayName(day, { day: "numeric", month: "short" }), dayName(day, { weekday: "short" }), day === days[0]);
  one(".choices", part("days")).replaceChildren(...days.map(each));
  part("zone").textContent = answer.timezone.replaceAll("_", " ");
  part("later").hidden = !later;
  part("later").onclick = () => (earlierDays.push(days[0]), choose({ from: later, start: "" }));
  part("earlier").hidden = !hope.from;
  part("earlier").onclick = () => choose({ from: earlierDays.pop(), start: "" });
  part("days").hidden = !days.length && !(hope.from && answer.known);
  if (days.length) return showTimes(days[0]);
  const isUnfinished = !service || (answer.party_sizes.length && !party_size && answer.message.startsWith("party_size"));
  part("no-times").textContent = isUnfinished ? "" : answer.known ? words.full : answer.message;
  part("times").hidden = formOf(BOOKING).hidden = true;
}

/** What cannot go with the rest is dropped, and the person is told. @type {(change: Json, dropped?: string[]) => Promise<void>} */
async function choose(change, dropped = []) {
  hope = given({ ...hope, ...change });
  part("dropped").textContent = dropped.length ? (words.dropped ?? "").replace("{0}", () => dropped.join(", ")) : "";
  const outcome = await look("pick_slot", given({ ...hope, start: "" }));
  if (outcome?.answer) return showDays(outcome.answer);
  const faulty = Object.keys(outcome?.faults ?? {}).filter((name) => name in hope);
  if (faulty.length) await choose(Object.fromEntries(faulty.map((name) => [name, ""])), [...dropped, ...faulty.map((name) => hope[name])]);
}

const pickedStart = () => /** @type {HTMLInputElement | null} */ (part("times").querySelector(".choices:not([inert]) :checked"))?.value;

/** @type {SlotChoice} */
const slotChoice = {
  values() {
    if (pickedStart()) return { ...wish, start: pickedStart() };
    one(".error", part("times")).textContent = words.noTime ?? "";
    one("input", part("times"))?.focus();
    return undefined;
  },
  refused(faults) {
    if (faults.start) void showTimes(shownDay).then(() => one("input", part("times"))?.focus());
  },
};

/** @param {Event} event */
function onChoice({ target }) {
  const { name, value } = /** @type {Control} */ (target);
  if (name === "start") {
    hope = { ...hope, from: shownDay, start: value };
    one(".error", part("times")).textContent = "";
  } else if (name === "day") {
    hope = given({ ...hope, from: value, start: "" });
    void showTimes(value);
  } else {
    void choose({ [name]: value });
  }
}

/** For the arguments of `pick_slot` and any answer to them, or for an answer of `show_form`. @type {(asked: Json, answer?: Json) => Promise<void>} */
function openPicker(asked, answer = {}) {
  prepareForm(BOOKING, answer, slotChoice);
  part("picker").hidden = false;
  part("picker").onchange = onChoice;
  const { service, staff, party_size, from, start = "" } = answer.values ?? asked;
  const isMoment = /^\d{4}-\d\d-\d\dT/.test(start);
  // A bare date has become its midnight.
  hope = given({ service, staff, party_size, from: isMoment ? start.slice(0, 10) : from || start, start: isMoment && !start.includes("T00:00") && start });
  return answer.days ? showDays(answer) : choose({});
}
