import type { Expression, LibraryCall, PackageValue } from "../code.js";
import type { Library, Row } from "../model.js";
import { changeOf } from "../verbs.js";

/**
 * The paths of Firestore's values. Firebase's packages hold other products too, whose calls get the default treatment.
 */
const FIRESTORE =
  /[fF]irestore|^onDocument|\b((Collection|Document)Reference|Query|\w*Snapshot|Transaction|WriteBatch|BulkWriter)\(\)|^(collection|collectionGroup|doc|query|getDocs?|writeBatch|runTransaction)\(\)/;
/** Transactions and batches, whose methods take the document as an argument. */
const TAKES_DOCUMENT = /(\.#0|\b(batch|writeBatch|bulkWriter|Transaction|WriteBatch|BulkWriter)\(\))(\.\w+\(\))*$/;

/** The collection that a reference is in. A path alternates between collections and documents. */
function collectionAt({ calls, path }: PackageValue): string | undefined {
  if (/\.parent\.parent(?!.*collection\(\))/.test(path)) return undefined;
  const step = calls.findLast(({ name }) =>
    /^(collection|collectionGroup|doc|query|getDocs?|document|onDocument\w+)$/.test(name),
  );
  if (!step) return undefined;
  // A trigger names the documents that it is for.
  const isTrigger = /^(document|onDocument)/.test(step.name);
  const isFunction = step.receiver.path === "" && !isTrigger;
  const parent = isFunction ? step.argument(0).origins()[0] : step.receiver;
  const given = /^(query|getDocs?)$/.test(step.name)
    ? []
    : isTrigger
      ? [step.argument(0)]
      : step.arguments.slice(Number(isFunction));
  const parts = given.flatMap((each) => (each.template() ?? ":part").split("/").filter(Boolean));
  const name = parts.at(step.name === "doc" || isTrigger ? -2 : -1);
  if (name === undefined) return parent && collectionAt(parent);
  return /[:{]/.test(name) ? undefined : name;
}

function collectionGiven(reference: Expression): string | undefined {
  const names = new Set(reference.origins().map(collectionAt));
  return names.size === 1 ? [...names][0] : undefined;
}

function collectionOf(call: LibraryCall): string | undefined {
  const { path } = call.receiver;
  const isGiven = path === "" || TAKES_DOCUMENT.test(path) || /^(getAll|recursiveDelete)$/.test(call.name);
  return isGiven ? collectionGiven(call.argument(0)) : collectionAt(call.receiver);
}

const query = { subject: collectionOf, system: () => "database" } satisfies Partial<Row>;
const writing = {
  ...query,
  effect: "write",
  change: ({ name }) => (name.startsWith("add") ? "create" : name === "recursiveDelete" ? "delete" : changeOf(name)),
} satisfies Partial<Row>;

const METHODS: Row[] = [
  { ...query, methods: "get getAll listDocuments listCollections explain", effect: "read" },
  { ...query, methods: "onSnapshot stream", effect: "read", isSync: true },
  { ...writing, methods: "add create set update delete recursiveDelete" },
];

export const firestore: Library = {
  name: "Firestore",
  family: "Databases",
  packages: [
    "@google-cloud/firestore",
    "firebase-admin",
    "firebase",
    "@firebase/firestore",
    "@angular/fire",
    "firebase-functions",
  ],
  isPartial: true,
  rows: [
    {
      ...query,
      methods: `getDoc getDocs getDocFromServer getDocsFromServer getCountFromServer getAggregateFromServer docData
        collectionData`,
      on: /^$/,
      effect: "read",
    },
    { ...query, methods: "onSnapshot", on: /^$/, effect: "read", isSync: true },
    { ...writing, methods: "addDoc setDoc updateDoc deleteDoc", on: /^$/ },
    {
      methods: "runTransaction",
      when: ({ receiver }) => receiver.path === "" || FIRESTORE.test(receiver.path),
      callback: "now",
      noise: true,
    },
    { methods: "get", on: /\.(data|before|after)$|\.on[A-Z]\w+\(\)\.#0$/, noise: true },
    { methods: "*", on: /\b(FieldValue|FieldPath|Timestamp|Filter)\b|Snapshot\(\)(\.#\d)?$/, noise: true },
    // A batch or a transaction keeps its writes until it commits. Each is drawn where it is added.
    {
      ...writing,
      methods: "create set update delete",
      on: FIRESTORE,
      when: ({ receiver }) => TAKES_DOCUMENT.test(receiver.path),
      isLazy: true,
      returns: (call) => call.self(),
    },
    ...METHODS.flatMap((row): Row[] => [
      { ...row, on: FIRESTORE },
      // A snapshot leads back to its document, and `add` gives the new one.
      { ...row, on: /\.(ref|add\(\))(\.(parent|(collection|doc)\(\)))*$/, onResult: true },
    ]),
    { methods: "commit flush close", on: FIRESTORE, effect: "write", system: query.system },
    {
      methods: `initializeApp getApp getApps cert getFirestore initializeFirestore firestore collection collectionGroup doc
        query where orderBy limit startAfter startAt endAt endBefore and or writeBatch serverTimestamp increment arrayUnion
        arrayRemove deleteField terminate`,
      noise: true,
    },
    { methods: "*", on: FIRESTORE, when: ({ isPromised, name }) => !isPromised && !/^on[A-Z]/.test(name), noise: true },
  ],
};
