import type { Expression, LibraryCall } from "../code.js";
import { statementIn } from "../databases/sql.js";
import type { Action, Change, Library, Row } from "../model.js";
import { settingName } from "../noise/settings.js";
import type { FurtherEffect } from "../runs.js";
import { actionOf, changeOf } from "../verbs.js";

export interface AwsOperation {
  /** Such as `PutObject`. */
  name: string;
  input: Expression;
}

const SERVICES: Record<string, string> = {
  dynamodb: "DynamoDB",
  sesv2: "SES",
  storage: "S3",
  eventbridge: "EventBridge",
  cloudfront: "CloudFront",
  cloudwatch: "CloudWatch",
  "cognito-identity-provider": "Cognito",
  sfn: "Step Functions",
};
/** The inputs that name what an operation is about. An address or an ARN ends in that name. */
const SUBJECTS = "TableName Bucket TopicArn QueueUrl FunctionName StreamName stateMachineArn Template".split(" ");
const SENDS = /^(Invoke|Converse|Start(Sync)?Execution|Put(Events|Record)|PostTo)/;
const WRITES = /^(TransactWrite|Complete|Abort|Restore|Tag|Untag|Attach|Detach|Enable|Disable|Purge|(Un)?subscribe)/i;
/** A class such as `S3` has a method for each operation, while `S3Client` has only `send`. */
const CLIENT = /^(?!\w*(Command|Output|Input|Exception)\b)[A-Z]\w+(\.from|\.DocumentClient)?\(\)$/;

/** What `client.send(new PutObjectCommand(input))` or `client.putObject(input)` asks for. */
export function awsOperation(call: LibraryCall): AwsOperation | undefined {
  if (call.name.startsWith("paginate")) return { name: call.name.slice("paginate".length), input: call.argument(1) };
  if (call.name === "done")
    return { name: "Upload", input: call.receiver.calls.at(-1)?.argument(0).property("params") ?? call.argument(0) };
  if (call.name !== "send")
    return { name: call.name.replace(/^./, (first) => first.toUpperCase()), input: call.argument(0) };
  const commands = call
    .argument(0)
    .origins()
    .map(({ calls }) => calls.at(-1));
  const [made] = commands;
  if (!made?.name.endsWith("Command") || commands.some((other) => other?.name !== made.name)) return undefined;
  return { name: made.name.replace(/Command$/, ""), input: made.argument(0) };
}

function serviceOf({ receiver }: LibraryCall): string {
  // Version 2 is one package, with a class for each service.
  if (receiver.package === "aws-sdk") return /^\w+/.exec(receiver.path)?.[0] ?? "AWS";
  const name = receiver.package.replace(/^@aws-sdk\/(client-|lib-)?/, "");
  const words = name.replaceAll("-", " ").replace(/\b\w/g, (first) => first.toUpperCase());
  return SERVICES[name] ?? (name.length <= 3 ? name.toUpperCase() : words);
}

function statementOf({ input }: AwsOperation): ReturnType<typeof statementIn> {
  return statementIn(input.property("Statement")) ?? statementIn(input.property("sql"));
}

function actionIn(operation: AwsOperation | undefined): Action {
  if (!operation) return "unknown";
  const name = operation.name.replace(/^(Admin|Transact(?=Get))/, "");
  if (name === "ExecuteStatement") return statementOf(operation)?.action ?? "unknown";
  return SENDS.test(name) ? "send" : WRITES.test(name) ? "write" : actionOf(name);
}

/** DynamoDB's batches and transactions name a table for each of their parts. */
function partsOf({ name, input }: AwsOperation): FurtherEffect[] {
  const action = actionIn({ name, input });
  const part = (label: string, subject: string | undefined, given: Expression): FurtherEffect[] =>
    subject === undefined ? [] : [{ kind: "effect", label, subject, action, change: changeOf(label), given }];
  const batched = input.property("RequestItems").members();
  const transacted = input.property("TransactItems").elements();
  return [
    ...batched.flatMap(({ name: table, value }) => part(name, table, value)),
    ...transacted
      .flatMap((item) => item.members())
      .filter((member) => member.name !== "ConditionCheck")
      .flatMap(({ name: verb, value }) => {
        const table = value.property("TableName");
        return part(verb, table.constant() ?? settingName(table), value);
      }),
  ];
}

function subjectOf(call: LibraryCall): string | undefined {
  const operation = awsOperation(call);
  if (!operation) return undefined;
  if (operation.name === "ExecuteStatement") return statementOf(operation)?.table;
  const inputs = SUBJECTS.map((name) => operation.input.property(name));
  const given = inputs.map((input) => input.template()).find(Boolean);
  const [, name] = /(?:^|\/|^arn:.*[^:]:)([\w.-]+)$/.exec(given ?? "") ?? [];
  return name ?? inputs.map(settingName).find(Boolean);
}

function changeIn(call: LibraryCall): Change | undefined {
  const operation = awsOperation(call)!;
  return statementOf(operation)?.change ?? changeOf(operation.name.replace(/^Admin/, ""));
}

const requesting = {
  effect: (call) => actionIn(awsOperation(call)),
  change: changeIn,
  label: (call) => awsOperation(call)?.name,
  subject: subjectOf,
  system: serviceOf,
  runs: (call) => [awsOperation(call)].flatMap((operation) => (operation ? partsOf(operation) : [])),
} satisfies Partial<Row>;

export const aws: Library = {
  name: "AWS SDK",
  family: "Outgoing",
  packages: ["@aws-sdk/*", "aws-sdk"],
  rows: [
    { ...requesting, methods: "send" },
    { ...requesting, methods: "done", on: /^Upload\(\)$/ },
    { ...requesting, methods: "*", on: /^$/, when: ({ name }) => name.startsWith("paginate"), isLazy: true },
    { methods: "*", on: /^$/, when: ({ name }) => name.startsWith("waitUntil"), effect: "read", system: serviceOf },
    // These only sign an address or manage the client, and make no request.
    { methods: "getSignedUrl getSignedUrlPromise getSignedCookies createPresignedPost destroy on", noise: true },
    { ...requesting, methods: "*", on: CLIENT },
    { methods: "*", noise: true },
  ],
};
