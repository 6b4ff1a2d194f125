// The order is that of NestJS's request lifecycle: middleware, guards, interceptors, pipes, the handler, and filters for what is thrown.
import { uniqueBy } from "../../base/collections.js";
import { words } from "../../flow/conditions.js";
import { CLIENT } from "../../flow/model.js";
import type { Decorated, Expression, LibraryCall, Search } from "../code.js";
import type { Hook, Layer, Registers, Request, Shadow, Signature, Start } from "../entries.js";
import { objectFact, type Fact } from "../facts.js";
import { firstArgument, firstConstant, type Library } from "../model.js";
import { lookUpRow } from "../noise/containers.js";
import { patternOf } from "../queues/nest-clients.js";
import { controllersWith } from "./controllers.js";
import { expressRequest } from "./express.js";
import {
  applicationOf,
  declaredPaths,
  globalHooks,
  methodOf,
  middlewareOf,
  wholePaths,
  type Application,
} from "./nest-application.js";
import { readMetadata, routeMembers } from "./nest-metadata.js";
import { COMMON, CORE, decoratorsNamed, injected, listed, modulesWith } from "./nest-modules.js";
import { isThrottlerSkipped } from "./nest-throttler.js";
import { admitsAnonymous, strategiesOf, verifiersBehind, verifying } from "./passport.js";
import { ANY_METHOD, covers, requestStart, UNKNOWN_PART, whenAll } from "./paths.js";
import { cookieRow, responseRow } from "./responses.js";
import { isOlderThan } from "./versions.js";

const ROUTES = "Get Post Put Patch Delete Head Options All Sse";
const ENHANCERS = {
  Guards: { token: "APP_GUARD", method: "canActivate" },
  Interceptors: { token: "APP_INTERCEPTOR", method: "intercept" },
  Pipes: { token: "APP_PIPE", method: "transform" },
  Filters: { token: "APP_FILTER", method: "catch" },
};
type Enhancer = keyof typeof ENHANCERS;

/** The decorators of the parameters that pipes see. */
const PIPED = /^(Body|RawBody|Query|Param|UploadedFiles?|Args|Payload|MessageBody|\(\))$/;
/** These errors give a 500. They mean that the server is misconfigured, not that the request is refused. */
const FAULTS = /^(Error|TypeError|InternalServerError\w*)$/;
const RESPONSE = /\.getResponse\(\)(\.\w+\(\))*$/;

function signature(parameters: Signature["parameters"], next?: number): Signature {
  return { package: "@nestjs/common", parameters, next };
}

/** Global ones first, then those of the class and of the classes that it extends, then the method's. */
function enhancers(kind: Enhancer, decorated: Decorated, search: Search, application?: Application): Hook[] {
  const { declaration, owner } = decorated;
  const global = application ? globalHooks(application, search, ENHANCERS[kind].token, `useGlobal${kind}`) : [];
  const declared = [...owner.lineage().toReversed(), declaration]
    .flatMap((each) => decoratorsNamed(each, `Use${kind}`))
    .flatMap((call) => call.arguments.map((handler) => ({ handler })));
  return [...global, ...declared].filter(
    ({ handler }) => kind !== "Guards" || !isThrottlerSkipped(handler, decorated, search),
  );
}

function pipesOf(method: Expression, shared: Hook[], context: Fact): Layer[] {
  const piped = method
    .parameters()
    .toReversed()
    .flatMap((parameter) => parameter.decorators().filter(({ name }) => PIPED.test(name)));
  const factories = piped.flatMap(({ receiver: { calls } }, index) =>
    calls[0]?.name === "createParamDecorator" ? [{ factory: calls[0].argument(0), call: piped[index]! }] : [],
  );
  const isPipe = (given: Expression): boolean =>
    given.origins().length > 0 || given.instance().property("transform").isFunction();
  const lists = piped.map((call) => [...shared, ...call.arguments.filter(isPipe).map((handler) => ({ handler }))]);
  // The parameters go through their pipes concurrently, starting with the last.
  const rounds = Array.from({ length: Math.max(0, ...lists.map(({ length }) => length)) }, (_, round) =>
    lists.flatMap((list) => list[round] ?? []),
  );
  const pipes = uniqueBy(rounds.flat(), (hook) => (hook.handler.origins().length > 0 ? hook.handler : {}));
  return [
    ...factories.map(({ factory, call }): Layer => {
      const given = signature([undefined, "ExecutionContext"]);
      const data = call.argument(0);
      const facts: Fact[] = [
        data.isGiven() && !isPipe(data) ? { kind: "written", value: data } : { kind: "absent" },
        context,
      ];
      return {
        kind: "before",
        handler: factory,
        name: call.writtenName(),
        signature: given,
        converts: true,
        facts,
        faults: FAULTS,
      };
    }),
    ...pipes.map((hook): Layer => ({
      kind: "before",
      converts: true,
      ...hook,
      ...methodOf(hook.handler, "transform"),
    })),
  ];
}

/** The nearest filter whose `@Catch` takes the error runs, and no other. */
function filtersOf(hooks: Hook[]): Layer[] {
  const tried = hooks.toReversed().map(({ handler, when }) => {
    const types = decoratorsNamed(handler, "Catch").flatMap((call) => call.arguments.map((type) => type.name()));
    return {
      ...methodOf(handler, "catch"),
      signature: signature([undefined, "ArgumentsHost"]),
      when: types.length > 0 ? words(`the error is ${types.join(" or ")}`) : when,
    };
  });
  return tried.length > 0 ? [{ kind: "catch", runs: "first", hooks: tried }] : [];
}

function contextFact(decorated: Decorated, search: Search, request: Request | undefined): Fact {
  const isOfGraphql = decorated.decorator.receiver.package === "@nestjs/graphql";
  const type = request ? "http" : isOfGraphql ? "graphql" : undefined;
  const http = request && {
    "switchToHttp()": objectFact({ "getRequest()": expressRequest(request, request.path) }),
  };
  return objectFact({ ...routeMembers(decorated, search), "getType()": type, ...http });
}

/** Passport's guard leaves it to `handleRequest(error, user, info, context)` to throw. */
function deciderOf(guard: Expression, context: Fact | undefined): Hook | undefined {
  const instance = guard.instance();
  const isOfPassport = instance
    .property("logIn")
    .origins()
    .some((origin) => origin.package === "@nestjs/passport");
  const others = [undefined, undefined, undefined];
  const given = { signature: signature([...others, "ExecutionContext"]), facts: [...others, context] };
  return isOfPassport ? { handler: instance.property("handleRequest"), ...given } : undefined;
}

/** @param request Absent for a handler that is not an HTTP route. */
function layersOf(
  decorated: Decorated,
  search: Search,
  application?: Application,
  request?: Request,
  middleware: Layer[] = [],
  isOn = (_kind: Enhancer): boolean => true,
): Layer[] {
  const facts = [contextFact(decorated, search, request)];
  const hooks = (kind: Enhancer): Hook[] => (isOn(kind) ? enhancers(kind, decorated, search, application) : []);
  const called = (kind: Enhancer): Hook[] =>
    hooks(kind).map((hook) => ({ ...hook, facts, ...methodOf(hook.handler, ENHANCERS[kind].method) }));
  const context = signature(["ExecutionContext"]);
  const global =
    application && isOn("Filters") ? globalHooks(application, search, "APP_FILTER", "useGlobalFilters") : [];
  const filters = filtersOf(hooks("Filters"));
  // What middleware throws reaches only the global filters.
  const areAllGlobal = global.length === hooks("Filters").length;
  const ownMiddleware = middleware.some((layer) => "handler" in layer && layer.handler.isFunction());
  return [
    ...(areAllGlobal ? filters : ownMiddleware ? filtersOf(global) : []),
    ...middleware,
    ...(areAllGlobal ? [] : filters),
    ...called("Guards").flatMap((hook, index): Layer[] => {
      const guard = hooks("Guards")[index]!.handler;
      const decider = deciderOf(guard, facts[0]);
      const layer: Layer = {
        ...hook,
        kind: "before",
        signature: context,
        refuses: { thrown: "ForbiddenException" },
        decider,
        aliases: () => namesOfGuard(guard),
      };
      // A guard with a `canActivate` of its own runs the strategy where it calls `super`.
      const made = hook.handler.origins()[0]?.calls.find(({ name }) => name === "AuthGuard");
      const verifiers = made ? verifiersBehind(made, search, decider?.handler.isFunction()) : [];
      return [layer, ...verifiers.map((each) => ({ ...each, when: whenAll(hook.when, each.when) }))];
    }),
    ...called("Interceptors").map((hook): Layer => ({
      ...hook,
      kind: "middleware",
      seesErrors: true,
      converts: true,
      faults: FAULTS,
      signature: signature(["ExecutionContext", "CallHandler"], 1),
    })),
    ...pipesOf(decorated.declaration, hooks("Pipes"), facts[0]!),
  ];
}

/** A method's own controller, and those that inherit it. An override loses the method's decorators. */
function controllersOf(decorated: Decorated, search: Search): Expression[] {
  const { owner, declaration } = decorated;
  const all = controllersWith(decorated, { packages: COMMON, name: "Controller" }, search).filter(
    (type) =>
      type === owner ||
      type.methods().some((method) => method.name() === declaration.name() && method.within().name() === owner.name()),
  );
  const served = all.length > 1 ? all.filter((controller) => modulesWith(controller, search).length > 0) : all;
  return served.length > 0 ? served : all;
}

function methodOfRoute({ name }: LibraryCall): string {
  return name === "Sse" ? "GET" : name.toUpperCase();
}

export function routeStarts(call: LibraryCall, search: Search, declared: Decorated): Start[] {
  const method = methodOfRoute(call);
  return controllersOf(declared, search).flatMap((controller) => {
    const decorated = { ...declared, owner: controller };
    const application = applicationOf(controller, search);
    return declaredPaths(decorated, search).flatMap((path) => {
      const route = { method, path, controller };
      return wholePaths(application, route, declared.declaration).map((whole) => ({
        ...requestStart(method, whole, (request) =>
          layersOf(decorated, search, application, request, middlewareOf(application, route, request, search)),
        ),
        self: controller.instance(),
        shadow: () => shadowOf(decorated, { method, path: whole }, application, search),
      }));
    });
  });
}

/** Express tries the controllers of a module in their order, and the methods of each as they are written. */
function shadowOf(own: Decorated, request: Request, application: Application, search: Search): Shadow | undefined {
  if (!application.routesInOrder()) return undefined;
  const [module] = modulesWith(own.owner, search);
  const controllers = module ? listed(module, "controllers") : [own.owner];
  const earlier = controllers
    .slice(
      0,
      controllers.findIndex((each) => each.mayBe(own.owner)),
    )
    .filter((each) => each.isSureElement());
  const methods = own.owner.methods();
  const before = [
    ...earlier.flatMap((owner) => owner.methods().map((declaration) => ({ owner, declaration }))),
    ...methods
      .slice(
        0,
        methods.findIndex((each) => each.name() === own.declaration.name()),
      )
      .map((declaration) => ({ owner: own.owner, declaration })),
  ];
  // These let a request go on to a later route.
  const mayPassOn = ({ owner, declaration }: Omit<Decorated, "decorator">): boolean => {
    const options = decoratorsNamed(owner, "Controller")[0]?.argument(0);
    const isVersioned =
      decoratorsNamed(declaration, "Version").length > 0 ||
      (options?.isObject() && options.property("version").isGiven());
    return (
      (options?.isObject() && options.property("host").isGiven()) ||
      (isVersioned && !application.hasVersionsInPaths()) ||
      declaration.parameters().some((each) => decoratorsNamed(each, "Next").length > 0)
    );
  };
  for (const other of before) {
    const decorator = other.declaration
      .decorators()
      .find(({ name, receiver }) => ROUTES.split(" ").includes(name) && COMMON.includes(receiver.package));
    const method = decorator && methodOfRoute(decorator);
    if (!decorator || ![ANY_METHOD, request.method].includes(method!) || mayPassOn(other)) continue;
    const isWritten = decorator
      .argument(0)
      .elements()
      .every((each) => !each.isGiven() || each.constant() !== undefined);
    const path = declaredPaths({ ...other, decorator }, search)
      .flatMap((each) =>
        wholePaths(application, { method: method!, path: each, controller: other.owner }, other.declaration),
      )
      .find(
        (whole) =>
          isWritten &&
          covers(whole, request.path, false) === true &&
          (other.owner === own.owner || !whole.includes(UNKNOWN_PART)),
      );
    if (path) return { label: `${method} ${path}`, call: decorator };
  }
  return undefined;
}

/** A handler that is not an HTTP route, but has guards and other enhancers. */
function handlerEntry(
  { note, ...entry }: Pick<Registers, "kind" | "actor"> & Pick<Start, "note">,
  label: (decorated: Decorated) => string | undefined,
  layers: (decorated: Decorated, application: Application, search: Search) => Layer[],
): Registers {
  return {
    ...entry,
    starts: (_call, search, decorated) =>
      decorated
        ? [
            {
              label: label(decorated),
              note,
              layers: () => layers(decorated, applicationOf(decorated.owner, search), search),
            },
          ]
        : [],
  };
}

/** A field is named by its decorator's text or option, or else by its method. */
function fieldName({ decorator, declaration }: Decorated): string | undefined {
  const options = decorator.arguments.find((each) => each.isObject());
  return firstConstant(decorator) ?? options?.property("name").constant() ?? declaration.name();
}

function typeName({ owner }: Decorated): string | undefined {
  const given = owner
    .decorators()
    .find(({ name }) => name === "Resolver")
    ?.argument(0);
  return given && (given.constant() ?? (given.isFunction() ? given.returned() : given).name());
}

const rootField = handlerEntry(
  { kind: "route", actor: CLIENT },
  (decorated) => `${decorated.decorator.name.toLowerCase()} ${fieldName(decorated)}`,
  (decorated, application, search) => layersOf(decorated, search, application),
);

/** A nested field runs only the kinds of enhancer that `fieldResolverEnhancers` lists, even if they are its own. */
const nestedField = handlerEntry(
  { kind: "route", actor: CLIENT, note: "this runs inside another field, whose guards are not shown" },
  (decorated) => `field ${[typeName(decorated), fieldName(decorated)].filter(Boolean).join(".")}`,
  (decorated, application, search) => {
    const kinds = search
      .objects("fieldResolverEnhancers")
      .flatMap((options) => options.property("fieldResolverEnhancers").elements());
    const isOn = (kind: Enhancer): boolean =>
      kind === "Pipes" || kinds.some((each) => each.constant() === kind.toLowerCase());
    return layersOf(decorated, search, application, undefined, [], isOn);
  },
);

function patternLabel({ decorator, declaration }: Decorated): string | undefined {
  return patternOf(decorator.argument(0).elements()[0] ?? decorator.argument(0)) ?? declaration.name();
}

/** A microservice that is connected to an application has its global enhancers only with `inheritAppConfig`. */
const message = handlerEntry({ kind: "listener", actor: "broker" }, patternLabel, (decorated, application, search) => {
  const connected = application.calls("connectMicroservice");
  const inherits = connected.every((call) => call.argument(1).property("inheritAppConfig").isTrue());
  return layersOf(decorated, search, inherits ? application : undefined);
});

/** Gateways have had the global enhancers since version 12, but never the global filters. */
const socketMessage = handlerEntry(
  { kind: "listener", actor: CLIENT },
  patternLabel,
  (decorated, application, search) => {
    const served = isOlderThan(12, decorated.decorator, search) ? undefined : application;
    const isFilter = ({ kind }: Layer): boolean => kind === "catch";
    return [
      ...layersOf(decorated, search).filter(isFilter),
      ...layersOf(decorated, search, served).filter((layer) => !isFilter(layer)),
    ];
  },
);

export const nest: Library = {
  name: "NestJS",
  family: "Servers",
  packages: [
    ...COMMON,
    ...CORE,
    ...["passport", "schedule", "graphql", "microservices", "websockets", "platform-express", "throttler"].map(
      (name) => `@nestjs/${name}`,
    ),
  ],
  plumbing:
    /^(ValidationPipe|Parse\w+Pipe|DefaultValuePipe|(ClassSerializer|Files?|FileFields|AnyFiles|NoFiles)Interceptor)\b/,
  injects: injected,
  rows: [
    {
      methods: ROUTES,
      entry: {
        kind: "route",
        actor: CLIENT,
        starts: (call, search, decorated) => (decorated ? routeStarts(call, search, decorated) : []),
      },
    },
    {
      methods: "Query Mutation Subscription",
      when: ({ receiver }) => receiver.package === "@nestjs/graphql",
      entry: rootField,
    },
    { methods: "ResolveField ResolveProperty ResolveReference", entry: nestedField },
    { methods: "MessagePattern EventPattern", entry: message },
    { methods: "SubscribeMessage", entry: socketMessage },
    {
      methods: "Cron Interval Timeout",
      entry: {
        kind: "job",
        actor: "scheduler",
        label: (call) => `${call.name.toLowerCase()} ${scheduleOf(call)}`.trim(),
      },
    },
    { methods: "applyDecorators", composes: true, noise: true },
    { methods: "AuthGuard", subject: strategiesOf, admitsAll: admitsAnonymous },
    // A guard's call of its base class's `canActivate` reaches no system.
    { methods: "canActivate", runs: verifying },
    { methods: "mixin", noise: true, returns: firstArgument },
    {
      methods: "get getAllAndOverride",
      on: /^Reflector\b/,
      noise: true,
      returns: (call) => readMetadata(call.name, call.arguments)?.found,
    },
    { methods: "handle", on: /^CallHandler\(\)$/, isNext: true, noise: true },
    responseRow("json send sendStatus redirect end", RESPONSE),
    cookieRow("cookie setCookie clearCookie", RESPONSE),
    lookUpRow("get resolve", /(NestFactory\.create\w*|Application\w*)\(\)$|^ModuleRef(\(\))?$/),
    { methods: "*", on: /^(Logger|Reflector|CallHandler|Gql\w+)\b/, noise: true },
    { methods: "*", on: /^(ExecutionContext|ArgumentsHost)\(\)(?!.*\.user\b)/, noise: true },
    { methods: "*", on: /Exception\(\)$/, noise: true },
    { methods: "*", when: ({ name }) => /Exception$|^Logger$/.test(name), noise: true },
  ],
};

function scheduleOf(call: LibraryCall): string {
  return firstConstant(call) ?? call.argument(0).name() ?? "";
}

/** A guard is also each class that it extends, down to Passport's `AuthGuard`. */
function namesOfGuard(guard: Expression): (string | undefined)[] {
  const inherited = guard.property("logIn").origins();
  return [
    ...guard.lineage().map((type) => type.name()),
    ...inherited.flatMap(({ calls }) => calls.slice(0, 1).map(({ name }) => name)),
  ];
}
