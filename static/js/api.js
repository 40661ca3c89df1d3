// Talking to the server.
import { config } from "./config.js";
import { NEEDS_THE_ENGINE, prepared, preparedAnswer } from "./prepared.js";

const MAX_TRIES = 3;
const PATIENCE_MS = 90_000;
const TOO_LARGE = { detail: [{ loc: [], msg: "This is more than the server takes in one request." }] };

/** The server answered, but could not do it. */
class Failure extends Error {}

/** The server understood the request, and says what is wrong with it. */
export class Refused extends Error {
  /** @param {Cause[]} causes */
  constructor(causes) {
    super(causes.map((cause) => cause.msg).join(" "));
    this.causes = causes;
  }
}

/** @param {unknown} error One that is no refusal. */
export function trouble(error) {
  return error instanceof Failure ? error.message : "The server does not answer.";
}

/** Why a request failed, for the user. @param {unknown} error */
export function reason(error) {
  return error instanceof Refused ? error.message : `${trouble(error)} Try again.`;
}

/**
 * @template {keyof Answers} R
 * @param {R} route
 * @param {unknown} body JSON, or a file or text to send as it is.
 * @param {{signal?: AbortSignal, query?: Record<string, string>}} options
 * @returns {Promise<Answers[R]>}
 */
export async function post(route, body, { signal, query } = {}) {
  return (await send(query ? `${route}?${new URLSearchParams(query)}` : route, body, signal)).json();
}

/**
 * For a route that answers in parts, with a line for each.
 * @template {keyof Answers} R
 * @param {R} route @param {unknown} body @param {AbortSignal} signal
 * @returns {AsyncGenerator<Answers[R]>}
 */
export async function* postInParts(route, body, signal) {
  const reader = (await send(route, body, signal)).body?.pipeThrough(new TextDecoderStream()).getReader();
  for (let text = "", ended = false; reader && !ended; ) {
    const { value, done } = await reader.read();
    const lines = `${text}${value ?? "\n"}`.split("\n");
    [text, ended] = [lines.pop() ?? "", done];
    for (const part of lines.filter(Boolean).map((line) => JSON.parse(line))) {
      if (part.detail) throw new Refused(part.detail);
      yield part;
    }
  }
}

/** Gives up if the answer has not begun in time. @param {string} address @param {unknown} body @param {AbortSignal} [signal] */
function fetchInTime(address, body, signal) {
  const request = new AbortController();
  const timer = setTimeout(() => request.abort(), PATIENCE_MS);
  signal?.throwIfAborted();
  signal?.addEventListener("abort", () => request.abort());
  return fetch(config.root + address, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: body instanceof Blob || typeof body === "string" ? body : JSON.stringify(body),
    signal: request.signal,
  }).finally(() => clearTimeout(timer));
}

/** Tries again while the server is busy. @param {string} address @param {unknown} body @param {AbortSignal} [signal] */
async function send(address, body, signal) {
  if (prepared) return lookUp(address, body);
  for (let attempt = 1; ; attempt++) {
    const response = await fetchInTime(address, body, signal);
    if (response.ok) return response;
    if (response.status === 422) throw new Refused((await response.json()).detail);
    // A proxy's 413 has no JSON.
    if (response.status === 413) throw new Refused((await response.json().catch(() => TOO_LARGE)).detail);
    if (response.status !== 503) throw new Failure(`The server failed, with status ${response.status}.`);
    if (attempt === MAX_TRIES) throw new Failure("The server is busy.");
    // Spread out, or a whole room would come back in the same instant.
    const seconds = Math.min(Number(response.headers.get("Retry-After")) || 1, 10) * (1 + Math.random() / 2);
    await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
  }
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

/** @param {string} address @param {any} body */
function lookUp(address, body) {
  const answer = preparedAnswer(address.split("?")[0], typeof body === "string" ? JSON.parse(body) : body);
  if (!answer) throw new Refused([{ loc: [], msg: NEEDS_THE_ENGINE }]);
  return new Response(JSON.stringify(answer));
}
