import { ApiError, NetworkError } from "./errors.js";

const MAX_ATTEMPTS = 4;
const FIRST_DELAY_MS = 200;

function isTransient(error: unknown): boolean {
  return error instanceof NetworkError || (error instanceof ApiError && error.status >= 500);
}

/** Exponential backoff with jitter, so that a fleet of vans does not retry in step. */
function backOff(attempt: number): Promise<void> {
  const delay = FIRST_DELAY_MS * 2 ** (attempt - 1) * (0.5 + Math.random() / 2);
  return new Promise((resolve) => setTimeout(resolve, delay));
}

/** Retry an operation after network failures and server errors, but never after a refusal. */
export async function withRetries<T>(operation: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await operation();
    } catch (error) {
      if (attempt === MAX_ATTEMPTS || !isTransient(error)) throw error;
      await backOff(attempt);
    }
  }
}
