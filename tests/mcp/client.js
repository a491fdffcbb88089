// Drives a server with the official SDK's client, which checks each answer against its schema.
// Reads {command, args, mode, calls} on stdin, and prints what it got.
import { readFileSync } from "node:fs";
import process from "node:process";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const { command, args, mode, calls } = JSON.parse(readFileSync(0, "utf8"));
const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
await client.connect(new StdioClientTransport({ command, args, env: process.env }));
const { tools } = await client.listTools();
const results = [];
const progress = [];
for (const [name, input] of calls) {
  const onprogress = (step) => progress.push(step);
  results.push(await client.callTool({ name, arguments: input }, { onprogress }));
}
const version = client.getNegotiatedProtocolVersion();
await client.close();
process.stdout.write(JSON.stringify({ version, tools, results, progress }));
