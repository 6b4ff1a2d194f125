// Recognises the names that suggest a secret.
import { humpsOf } from "./harmless.js";

/** Matches a name once it is split into lower-case words: `apiKey` and `x-auth-token`, but not `key` or `tokenType`. */
const SECRET_NAME = new RegExp(
  "(pass ?(word|wd|phrase|code|key)|secret|token|credential|authorization|signature|mnemonic" +
    "|\\b(pass|pwd?|psk|pin|t?otp|jwt|auth|bearer|cookie|salt|pepper|hmac|cred|sig|csrf|xsrf|dsn|cv[vc]|ssn)" +
    "|(api|access|secret|priv(ate)?|auth|sign(ing)?|(en|de)cryption|crypto|cipher|aes|hmac|jwt|ssh|licen[cs]e|master|admin" +
    "|root|session|client|app|service|account|shared|webhook|deploy|internal|cron|subscription|consumer|unlock) ?key" +
    "|(access|invite|invitation|recovery|backup|verification|activation|security|reset|unlock|admin|master|mfa|2 fa) ?code" +
    "|(seed|recovery) ?phrase|(security|secret) ?(answer|word)|magic ?word|session ?id|conn(ection)? ?str(ing)?)" +
    "s?( (hash|header|value|string|str|text|input|param|code|key|list|hex|plain|raw|confirm(ation)?|attempt|guess|\\d+))*$",
);

const PLAIN_KEY =
  /^(sort|primary|foreign|unique|partition|row|column|field|group|map|object|cache|storage|query|lookup|search|filter|index|item|entry|node|parent|child|prop(erty)?|attr(ibute)?|option|setting|config|label|message|translation|locale|type|tab|menu|route|routing|event|flag|feature|data|path|file|meta|ctrl|shift|alt|hot|short(cut)?|pressed|active|selected|current|first|last|next|prev(ious)?|old|new|lower|normalized|has|is|get|by|to|of)$/;
const RUNS_COMMAND = /\b(exec(a|ute)?|spawn|fork|sh|bash|shell|cmd|command|ssh|sudo)\b|^(run|system|x)( a?sync)?$/;
const TAKES_SECRET =
  /^(\w+ )?(log ?in|sign ?in)( with \w+)?$|\b(authenticate|unlock|(en|de)crypt|cipheriv|btoa|safe equals?|safe compare)$|^(sign|verify|compare|hash)( sync)?$/;

/** Whether a name says that its value is a secret. */
export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(wordsOf(name));
}

/** Splits a name into lower-case words, so that `X-APIKey` gives `x api key`. */
export function wordsOf(name: string): string {
  return humpsOf(name.slice(-80)).join(" ").toLowerCase();
}

/** Whether a name may be that of an access key, such as `mailerKey`, and not a look-up key, such as `sortKey`. */
export function isAccessKeyName(name: string): boolean {
  const [, kind] = /(\w+) key$/.exec(wordsOf(name)) ?? [];
  return kind !== undefined && !PLAIN_KEY.test(kind);
}

/**
 * Like `isSecretName`, for a function. It excludes those such as `requireAuth` and `cookie`, which take a role or a
 * name.
 */
export function isNamedForSecret(callee: string): boolean {
  return isSecretName(callee) && !/(?<!basic )\b(auth|authorization|jwt|cookies?)$/.test(wordsOf(callee));
}

/** Whether a function such as `login` may take a secret, even if no argument is named as one. */
export function takesSecret(callee: string): boolean {
  return TAKES_SECRET.test(wordsOf(callee));
}

export function runsCommand(callee: string): boolean {
  return callee === "$" || RUNS_COMMAND.test(wordsOf(callee));
}

/**
 * Whether a constant of this name holds a secret. It does not if its text is a path, or mostly repeats the name, as
 * in `RESET_PASSWORD = "user.reset-password"`.
 */
export function holdsSecret(name: string, text: string): boolean {
  if (!isSecretName(name) || text.startsWith("/") || !/[\p{L}\p{N}]/u.test(text)) return false;
  const stems = (words: string): string[] => wordsOf(words).replace(/s\b/g, "").split(" ");
  const [named, written] = [stems(name), stems(text.replace(/::[\w$]+/g, ""))];
  const shared = written.filter((word) => named.includes(word)).length;
  const isPassword = /^(password|secret|admin|root)$/.test(written.join(" "));
  return isPassword || written.length - shared > (shared >= 2 ? 1 : 0);
}
