import type { Expression, LibraryCall, Search } from "../code.js";
import { callbackResult, type Library, type Row } from "../model.js";
import { byClass } from "../noise/containers.js";
import { unsubscribedRow } from "../noise/streams.js";
import { requestRow } from "../outgoing/http.js";
import { provided } from "../servers/nest-modules.js";

const CORE = "@angular/core";

/** What Angular's decorators on a class are given. */
function metadataOf(type: Expression, names: RegExp): Expression[] {
  return type
    .decorators()
    .filter(({ name, receiver }) => receiver.package === CORE && names.test(name))
    .map((call) => call.argument(0));
}

/** What a component provides for itself and for what it holds. */
function ownProviders(type: Expression): Expression[] {
  return metadataOf(type, /^(Component|Directive)$/).flatMap((options) =>
    ["providers", "viewProviders"].flatMap((key) => options.property(key).elements()),
  );
}

function isInRoot(type: Expression): boolean {
  return metadataOf(type, /^Injectable$/).some((options) => options.property("providedIn").isGiven());
}

/** What the injector of the class `consumer` may give for a token. It is empty if no provider object binds it. */
function bound(token: Expression, consumer: Expression, search: Search): Expression[] {
  const all = search.objects("provide", token);
  if (all.length === 0) return [];
  const isIn = (list: Expression[], wanted: Expression): boolean => list.some((each) => each.mayBe(wanted));
  const own = [...all, token].filter((each) => isIn(ownProviders(consumer), each));
  // A service of the root injector never sees what a component provides.
  const visible = isInRoot(consumer) ? all.filter((each) => !isIn(ownProviders(each.within()), each)) : all;
  const isListed = (): boolean =>
    search.objects("providers").some((holder) => isIn(holder.property("providers").elements(), token));
  const providers =
    own.length > 0 ? own : [...visible, ...(token.isClass() && (isInRoot(token) || isListed()) ? [token] : [])];
  return providers.flatMap((each) => (each === token ? [token.instance()] : provided(each, search)));
}

function lookUp(call: LibraryCall, search: Search): Expression[] {
  const values = bound(call.argument(0), call.argument(0).within(), search);
  return values.length > 0 ? values : byClass(call, search);
}

const looksUp = { noise: true, looksUp: true, returns: lookUp } satisfies Partial<Row>;

export const angular: Library = {
  name: "Angular",
  family: "Front ends",
  packages: [CORE],
  injects(declaration, search) {
    const decorators = declaration.decorators();
    const consumer = declaration.within();
    if (metadataOf(consumer, /./).length === 0 || decorators.some(({ name }) => !/^(Inject|Optional)$/.test(name)))
      return [];
    const token = decorators.find(({ name }) => name === "Inject")?.argument(0) ?? declaration.type();
    const values = bound(token, consumer, search);
    return values.length === 0 && metadataOf(token, /^Injectable$/).length > 0 ? [token.instance()] : values;
  },
  rows: [
    { ...looksUp, methods: "inject", on: /^$/ },
    { ...looksUp, methods: "get", on: /Injector(\(\))?$/ },
    { methods: "emit", on: /^(EventEmitter|output)\(\)$/ },
    { methods: "untracked run runOutsideAngular", noise: true, callback: "now", returns: callbackResult },
    { methods: "*", noise: true },
  ],
};

const HTTP = /(^|[./])HttpClient(\(\))?$/;
const ROUTER = /^Router(\(\))?$/;
const METHODS = "get head options delete post put patch";

export const angularClient: Library = {
  name: "Angular's HTTP client, router and forms",
  family: "Front ends",
  packages: ["@angular/common", "@angular/router", "@angular/forms"],
  system: "HTTP",
  ownerOf: ({ path }) => (ROUTER.test(path) ? "Router" : undefined),
  data: /#\d/,
  rows: [
    unsubscribedRow(`${METHODS} request`, HTTP),
    ...[
      requestRow(METHODS, (call) => ({ method: call.name.toUpperCase(), url: call.argument(0).template() })),
      requestRow("request", (call) => ({
        method: call.argument(0).constant()?.toUpperCase(),
        url: call.argument(1).template(),
      })),
    ].map((row): Row => ({ ...row, on: HTTP, isLazy: true })),
    {
      methods: "navigate navigateByUrl",
      on: ROUTER,
      subject: (call) => call.argument(0).elements()[0]?.constant(),
    },
    { methods: "*", noise: true },
  ],
};
