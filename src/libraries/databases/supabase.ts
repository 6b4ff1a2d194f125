import type { LibraryCall } from "../code.js";
import { firstConstant, type Library, type Row } from "../model.js";
import { actionOf, changeOf } from "../verbs.js";

const STORAGE = /\.storage\b|^Storage\w+\(\)/;
const AUTH = /\.auth\b|^(Auth|GoTrue)\w*Client\(\)/;

/** The table, the bucket or the channel. */
function picked({ receiver }: LibraryCall): string | undefined {
  return receiver.calls
    .findLast(({ name }) => name === "from" || name === "channel")
    ?.argument(0)
    .constant();
}

const storing = { on: STORAGE, system: () => "storage", subject: picked } satisfies Partial<Row>;
const signingIn = { on: AUTH, system: () => "auth" } satisfies Partial<Row>;

export const supabase: Library = {
  name: "Supabase",
  family: "Databases",
  packages: ["@supabase/*"],
  system: "database",
  data: /#\d/,
  rows: [
    {
      ...storing,
      methods: "download info exists list listV2 createSignedUrl createSignedUrls createSignedUploadUrl",
      effect: "read",
    },
    { ...storing, methods: "upload uploadToSignedUrl update move copy remove purgeCache", effect: "write" },
    { ...storing, methods: "listBuckets getBucket", effect: "read", subject: firstConstant },
    {
      ...storing,
      methods: "createBucket updateBucket emptyBucket deleteBucket purgeBucketCache",
      effect: "write",
      subject: firstConstant,
    },
    { methods: "initialize startAutoRefresh stopAutoRefresh dispose onAuthStateChange", on: AUTH, noise: true },
    { ...signingIn, methods: "signUp linkIdentity unlinkIdentity enroll unenroll registerPasskey", effect: "write" },
    // Any other call, such as a sign-in, is a request to the auth server.
    {
      ...signingIn,
      methods: "*",
      effect: ({ name }) => (actionOf(name) === "unknown" || name === "setSession" ? "send" : actionOf(name)),
    },
    { methods: "invoke", on: /\.functions$/, effect: "send", system: () => "functions", subject: firstConstant },
    { methods: "send httpSend track untrack", effect: "send", system: () => "realtime", subject: picked },
    {
      methods: "insert upsert update delete",
      effect: "write",
      change: ({ name }) => changeOf(name),
      isLazy: true,
      subject: picked,
    },
    // After a write, `select` only chooses the columns to return.
    { methods: "select", on: /(\.from|QueryBuilder)\(\)$/, effect: "read", isLazy: true, subject: picked },
    {
      methods: "rpc",
      // Only a function that cannot write may be called by GET.
      effect: (call) =>
        ["get", "head"].some((option) => call.argument(2).property(option).isTrue()) ? "read" : "unknown",
      isLazy: true,
      subject: firstConstant,
    },
    { methods: "createClient createServerClient createBrowserClient", noise: true, callback: "never" },
    { methods: "from filter match unsubscribe removeChannel removeAllChannels", noise: true },
    { methods: "*", noise: true },
  ],
};
