// Logs in with the official TypeScript client and lists leads. It prints the address of the consent page, reads the one that
// the browser came back to, and prints what it was then told, before and after its access token is spoilt.

import { createInterface } from "node:readline/promises";
import { Client, StreamableHTTPClientTransport, UnauthorizedError } from "@modelcontextprotocol/client";
import type { OAuthClientProvider } from "@modelcontextprotocol/client";

const [url, redirectUrl] = process.argv.slice(2);
const kept: Record<string, any> = {};
const authProvider: OAuthClientProvider = {
  redirectUrl,
  clientMetadata: { client_name: "Test assistant", redirect_uris: [redirectUrl] },
  clientInformation: () => kept.client,
  saveClientInformation: (client) => void (kept.client = client),
  tokens: () => kept.tokens,
  saveTokens: (tokens) => void (kept.tokens = tokens),
  codeVerifier: () => kept.verifier,
  saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
  discoveryState: () => kept.discovery,
  saveDiscoveryState: (discovery) => void (kept.discovery = discovery),
  redirectToAuthorization: (page) => console.log(page.href),
};
const newTransport = () => new StreamableHTTPClientTransport(new URL(url), { authProvider });
const newClient = () => new Client({ name: "shopsign-tests", version: "1" });

const first = newTransport();
await newClient()
  .connect(first)
  .catch((error) => {
    if (!(error instanceof UnauthorizedError)) throw error;
  });
for await (const back of createInterface(process.stdin)) await first.finishAuth(new URL(back).searchParams);

const client = newClient();
await client.connect(newTransport());
const before = await client.callTool({ name: "list_leads", arguments: {} });
kept.tokens.access_token += "0";
const after = await client.callTool({ name: "list_leads", arguments: {} });
console.log(JSON.stringify([before.structuredContent, after.structuredContent]));
await client.close();
