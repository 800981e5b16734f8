// JSON-RPC with the chat that shows this view, as MCP Apps defines it.
"use strict";

/** @typedef {Record<string, any>} Json */
/** @typedef {{ answer?: Json, message?: string, faults: Record<string, string> }} Outcome */

/** @type {Map<unknown, (reply: Json) => void>} */
const waiting = new Map();
/** @type {Map<string, (params: Json) => void>} */
const listeners = new Map();
let lastId = 0;

const post = (/** @type {Json} */ message) => window.parent.postMessage({ jsonrpc: "2.0", ...message }, "*");

/** @type {(method: string, params: Json) => Promise<Json | undefined>} Nothing if the host refuses. */
const ask = (method, params) =>
  new Promise((resolve) => {
    waiting.set(++lastId, (reply) => resolve(reply.result));
    post({ id: lastId, method, params });
  });

window.addEventListener("message", ({ source, data }) => {
  if (source !== window.parent || data?.jsonrpc !== "2.0") return;
  const { id, method } = data;
  if (!method) {
    waiting.get(id)?.(data);
    waiting.delete(id);
  } else if (id === undefined) {
    listeners.get(method)?.(data.params ?? {});
  } else if (method === "ping" || method === "ui/resource-teardown") {
    post({ id, result: {} });
  } else {
    post({ id, error: { code: -32601, message: "Method not found" } });
  }
});

/** @type {(result: Json | undefined) => Outcome} */
function outcomeOf(result) {
  try {
    const said = result?.structuredContent ?? JSON.parse(result?.content[0].text);
    if (!result?.isError) return { answer: said, faults: {} };
    const issues = (said.issues ?? []).map((/** @type {Json} */ issue) => [issue.path, issue.message]);
    return { message: said.message, faults: result._meta?.["shopsign/faults"] ?? Object.fromEntries(issues) };
  } catch {
    // The host's own error, which is not JSON.
    return { faults: {} };
  }
}

/** @type {(name: string, values: Json) => Promise<Outcome>} */
const callTool = async (name, values) => outcomeOf(await ask("tools/call", { name, arguments: values }));

/** A host that keeps no context for its model may still take a message. @param {string} text */
async function tellModel(text) {
  const content = [{ type: "text", text }];
  if (!(await ask("ui/update-model-context", { content }))) await ask("ui/message", { role: "user", content });
}
