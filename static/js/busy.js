// The page counts as busy until a change that needs the server has been made.
let pending = 0;

export const isPending = () => pending > 0;

/** @param {Promise<void>} change */
export async function whileBusy(change) {
  pending++;
  dispatchEvent(new Event("pending"));
  await change.finally(() => pending--);
  dispatchEvent(new Event("pending"));
}
