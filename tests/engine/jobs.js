// Answers each line of JSON on standard input with one line, by the default export of a script here.
import { createInterface } from "node:readline";
import { unpack } from "../../assets/live/api.js";

const plain = (_, value) => (ArrayBuffer.isView(value) ? [...value] : value);

for await (const line of createInterface({ input: process.stdin })) {
  const { script, job } = JSON.parse(line);
  try {
    const { default: run } = await import(`./${script}`);
    console.log(JSON.stringify({ answer: await run(unpack(job)) }, plain));
  } catch (error) {
    console.log(JSON.stringify({ error: error.stack }));
  }
}
