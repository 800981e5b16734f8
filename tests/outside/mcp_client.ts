// Makes the tool calls given on stdin with the official TypeScript client, and prints what that client saw.

import { json } from "node:stream/consumers";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

interface Plan {
  url: string;
  mode: "legacy" | "auto";
  headers: Record<string, string>;
  calls: [name: string, arguments: Record<string, unknown>][];
}

const plan = (await json(process.stdin)) as Plan;
const client = new Client({ name: "shopsign-tests", version: "1" }, { versionNegotiation: { mode: plan.mode } });
await client.connect(new StreamableHTTPClientTransport(new URL(plan.url), { requestInit: { headers: plan.headers } }));

// Listing comes first, so that the client checks each result against its tool's output schema.
const { tools } = await client.listTools();
const results = [];
for (const [name, args] of plan.calls) {
  results.push(await client.callTool({ name, arguments: args }));
}

const version = client.getNegotiatedProtocolVersion();
console.log(JSON.stringify({ version, tools: tools.map((tool) => tool.name), results }));
await client.close();
