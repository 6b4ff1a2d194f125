// Results go to standard output, and everything else to standard error.

const showsProgress = process.stderr.isTTY && !process.env.CI;
const LOG_EVERY_MS = 30_000;
let loggedAt = 0;

/** Replaces control characters, so that a name from a file cannot move the cursor or change colours. */
function withoutControlCharacters(text: string): string {
  return text.replace(/(?![\n\t])\p{Cc}/gu, "\uFFFD");
}

function clearProgress(): void {
  if (showsProgress) process.stderr.write("\r\x1B[K");
}

export function print(text: string): void {
  clearProgress();
  if (text) process.stdout.write(`${text}\n`);
}

export function tell(text: string): void {
  clearProgress();
  process.stderr.write(`${withoutControlCharacters(text)}\n`);
}

export function warn(warnings: string[]): void {
  for (const warning of warnings) tell(`warning: ${warning}`);
}

export const onProgress = showsProgress
  ? (doing: string): void => {
      clearProgress();
      process.stderr.write(withoutControlCharacters(`${doing}…`).slice(0, (process.stderr.columns || 80) - 1));
    }
  : logProgress;

/** Without a terminal, prints progress only occasionally, and only for long work that has a count. */
function logProgress(doing: string): void {
  if (performance.now() - loggedAt < LOG_EVERY_MS || !/\d of \d{2}/.test(doing)) return;
  loggedAt = performance.now();
  tell(`${doing}…`);
}
