// Greets the host, and shows what its tool call has led to.

/** The arguments of that call. @type {Json} */
let asked = {};

/** @param {string | undefined} language */
function showEdition(language) {
  const editions = [...document.querySelectorAll("template")];
  const edition = editions.find(({ lang }) => lang === language) ?? editions[0];
  Object.assign(document.documentElement, { lang: edition.lang, dir: edition.dir });
  words = edition.dataset;
  inLanguage = editions.length > 1 ? { language: edition.lang } : {};
  main.replaceChildren(edition.content.cloneNode(true));
}

/** @param {Json} context */
function followTheme({ theme }) {
  if (theme) document.documentElement.dataset.theme = theme;
}

listeners.set("ui/notifications/host-context-changed", followTheme);
listeners.set("ui/notifications/tool-input", (input) => (asked = input.arguments ?? {}));
listeners.set("ui/notifications/tool-result", (result) => {
  // Some hosts also pass on the results of the view's own calls.
  listeners.delete("ui/notifications/tool-result");
  const { answer } = outcomeOf(result);
  showEdition(answer?.language ?? asked.language);
  const action = answer?.action ?? asked.action ?? BOOKING;
  const isKnown = /^\w+$/.test(action) && formOf(action);
  if (isKnown && action === BOOKING) void openPicker(asked, answer);
  else if (isKnown && answer) prepareForm(action, answer).hidden = false;
  else part("failure").textContent = words.unopened ?? "";
});

void ask("ui/initialize", {
  protocolVersion: "2026-01-26",
  appInfo: { name: "shopsign", version: "1" },
  appCapabilities: { availableDisplayModes: ["inline"] },
}).then((host) => {
  followTheme({ theme: matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light", ...host?.hostContext });
  post({ method: "ui/notifications/initialized", params: {} });
  const report = () => post({ method: "ui/notifications/size-changed", params: { height: Math.ceil(main.getBoundingClientRect().height) } });
  new ResizeObserver(report).observe(main);
});
