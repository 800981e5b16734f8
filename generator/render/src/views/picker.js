// The steps from a service to a free time, above the form that books it.

const BOOKING = "request_booking";
/** In one answer of `check_availability`. */
const MOST_SLOTS = 100;

/** The service, the person and the party whose times are shown. @type {Json} */
let wish = {};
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

/** Nothing if a call failed, or the person has chosen again. @type {(name: string, values: Json) => Promise<Json | undefined>} */
async function look(name, values) {
  const own = ++turn;
  // No time of an earlier choice can be sent meanwhile.
  one(".choices", part("times")).inert = true;
  const { answer, message } = await callTool(name, { ...inLanguage, ...values });
  if (own !== turn) return undefined;
  part("failure").textContent = answer ? "" : (message ?? words.failed ?? "");
  return answer;
}

/** @type {(day: string, wanted?: string) => Promise<void>} */
async function showTimes(day, wanted) {
  shownDay = day;
  /** @type {Map<string, Json>} */
  const slots = new Map();
  for (let from = day; from; ) {
    const answer = await look("check_availability", { ...wish, from, to: day });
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
    return radio("start", start, time, seats ? (words.seats ?? "").replace("{0}", seats) : offset, start === wanted);
  });
  const times = part("times");
  const isGone = wanted && !slots.has(wanted) && !wanted.includes("T00:00");
  one("legend", times).textContent = dayName(day, { dateStyle: "full" });
  one(".error", times).textContent = (isGone && words.taken) || "";
  one(".choices", times).replaceChildren(...choices);
  one(".choices", times).inert = false;
  times.hidden = formOf(BOOKING).hidden = !slots.size;
}

/** From an answer of `pick_slot`. @type {(answer: Json, wanted?: string) => Promise<void>} */
async function showDays(answer, wanted) {
  const { service, staff, party_size, days, later_day: later } = answer;
  wish = given({ service, staff, party_size });
  select("service").value = service ?? "";
  offer("staff", words.anyone, answer.staff_names, 2);
  offer("party_size", words.choose, answer.party_sizes, 1);
  const each = (/** @type {string} */ day) => radio("day", day, dayName(day, { day: "numeric", month: "short" }), dayName(day, { weekday: "short" }), day === days[0]);
  one(".choices", part("days")).replaceChildren(...days.map(each));
  part("zone").textContent = answer.timezone.replaceAll("_", " ");
  part("later").hidden = !later;
  part("later").onclick = () => choose({ ...wish, from: later }, [...earlierDays, days[0]]);
  part("earlier").hidden = !earlierDays.length;
  part("earlier").onclick = () => choose({ ...wish, from: earlierDays.at(-1) }, earlierDays.slice(0, -1));
  part("days").hidden = !days.length && !earlierDays.length;
  if (days.length) return showTimes(days[0], wanted);
  const isUnfinished = !service || (answer.party_sizes.length && !party_size && answer.message.startsWith("party_size"));
  part("no-times").textContent = isUnfinished ? "" : answer.known ? words.full : answer.message;
  part("times").hidden = formOf(BOOKING).hidden = true;
}

/** @type {(values: Json, earlier?: string[], wanted?: string) => Promise<boolean>} */
async function choose(values, earlier = [], wanted = undefined) {
  const answer = await look("pick_slot", given(values));
  if (!answer) return false;
  earlierDays = earlier;
  await showDays(answer, wanted);
  return true;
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
    if (faults.start) void showTimes(shownDay, pickedStart()).then(() => one("input", part("times"))?.focus());
  },
};

/** From an answer of `pick_slot`, or of `show_form` for a booking. @type {(answer: Json, from?: string) => Promise<unknown>} */
async function openPicker(answer, from) {
  prepareForm(BOOKING, answer, slotChoice);
  part("picker").hidden = false;
  part("picker").onchange = ({ target }) => {
    const { name, value } = /** @type {Control} */ (target);
    if (name === "start") one(".error", part("times")).textContent = "";
    else if (name === "day") void showTimes(value);
    else void choose(name === "service" ? { service: value } : { ...wish, [name]: value });
  };
  const { service, staff, party_size, start } = answer.values ?? {};
  // The days before the one that the model asked for can be had too.
  const earlier = start || from ? [""] : [];
  earlierDays = earlier;
  if (!answer.action) return showDays(answer);
  const wanted = answer.faults.start ? undefined : start;
  return (await choose({ service, staff, party_size, from: wanted?.slice(0, 10) }, earlier, wanted)) || (await choose({ service })) || choose({});
}
