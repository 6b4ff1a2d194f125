// `@SkipThrottle` turns the guard of `@nestjs/throttler` off, by metadata that only that package reads.
import type { Decorated, Expression, LibraryCall, Search } from "../code.js";

const PACKAGE = "@nestjs/throttler";
const UNNAMED = "default";

/** Whether a guard is that package's, or inherits its `canActivate`, and the route skips every limit. */
export function isThrottlerSkipped(guard: Expression, { declaration, owner }: Decorated, search: Search): boolean {
  const skips = [declaration, ...owner.lineage()]
    .flatMap((holder) => holder.decorators())
    .filter(({ name, receiver }) => name === "SkipThrottle" && receiver.package === PACKAGE);
  const origins = skips.length > 0 ? guard.instance().property("canActivate").origins() : [];
  if (!origins.some((origin) => origin.package === PACKAGE)) return false;
  return limitNames(search).every((name) => skips.map((call) => says(call, name)).find((each) => each !== undefined));
}

/** Whether one decorator skips a limit, or `undefined` if it leaves that to the class. */
function says(call: LibraryCall, name: string): boolean | undefined {
  const given = call.argument(0);
  if (!given.isGiven()) return name === UNNAMED || undefined;
  // Before version 5 it took a boolean.
  const flag = given.isObject() ? given.property(name) : given;
  return flag.isGiven() ? flag.isTrue() : undefined;
}

function limitNames(search: Search): string[] {
  const names = search.callsBesideImport([PACKAGE], "forRoot forRootAsync").flatMap((call) => {
    const options = call.name === "forRoot" ? call.argument(0) : call.argument(0).property("useFactory").returned();
    return options
      .elements()
      .flatMap((each) => (each.property("throttlers").isGiven() ? each.property("throttlers").elements() : each))
      .map((limit) => limit.property("name").constant() ?? UNNAMED);
  });
  return names.length > 0 ? names : [UNNAMED];
}
