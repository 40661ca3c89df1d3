// Talking to the server.
import { config } from "./config.js";

/** The server understood the request, and says what is wrong with it. */
export class Refusal extends Error {
  /** @param {Cause[]} causes */
  constructor(causes) {
    super(causes.map((cause) => cause.msg).join(" "));
    this.causes = causes;
  }
}

/** Why a request failed, for the user. @param {unknown} error */
export function reason(error) {
  return error instanceof Refusal ? error.message : "The server does not answer. Try again.";
}

/** @param {string} route @param {unknown} body JSON, or a file to send as it is @param {AbortSignal} [signal] @returns {Promise<any>} */
export async function post(route, body, signal) {
  const response = await fetch(config.root + route, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: body instanceof Blob ? body : JSON.stringify(body),
    signal: AbortSignal.any([AbortSignal.timeout(60_000), ...(signal ? [signal] : [])]),
  });
  if (response.status === 422) throw new Refusal((await response.json()).detail);
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  return response.json();
}

/**
 * One run of `task` at a time; calls that come meanwhile become one more run after it.
 * Aborting a request instead would not help, since a drag would then never get an answer.
 * @param {() => Promise<void>} task
 */
export function newestOnly(task) {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    try {
      while (wanted) {
        wanted = false;
        await task();
      }
    } finally {
      running = false;
    }
  };
}
