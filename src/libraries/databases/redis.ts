import type { LibraryCall } from "../code.js";
import type { Library, Row } from "../model.js";

const READS = `get mget getrange getbit strlen bitcount exists type ttl pttl keys scan hget hmget hgetall hexists hkeys hvals
  hlen hscan llen lrange lindex lpos smembers sismember smismember srandmember scard sinter sunion sdiff sscan zrange
  zrevrange zrangebyscore zrevrangebyscore zrank zrevrank zscore zcard zcount zscan xrange xrevrange xread xlen pfcount
  geopos geodist geosearch`;
const WRITES = `set setex psetex setnx setbit mset msetnx getset getdel getex append del unlink rename expire pexpire expireat
  pexpireat persist incr incrby incrbyfloat decr decrby hset hsetnx hmset hdel hincrby hincrbyfloat lpush rpush lpop rpop
  blpop brpop lmove blmove rpoplpush lset lrem ltrim sadd srem spop smove zadd zrem zincrby zpopmin zpopmax
  zremrangebyscore zremrangebyrank xadd xack xdel xtrim pfadd geoadd flushdb flushall`;

/** These start with a cursor or an option. */
const HAS_NO_KEY = /^(scan|xread|flush)/i;
const PIPELINE = /\b(multi|pipeline|ChainableCommander|Pipeline)\(\)/;

/** The fixed start of the key: `session` for `session:${id}`. */
function keyOf(call: LibraryCall): string | undefined {
  if (HAS_NO_KEY.test(call.name)) return undefined;
  const key = call.argument(0);
  return key.constant() ?? (/^[\w.-]+/.exec(key.template() ?? "")?.[0].replace(/[._-]$/, "") || undefined);
}

/** One client writes `hGetAll` and another `hgetall`. */
function commands(names: string, effect: Row["effect"]): Row[] {
  const known = new Set(names.split(/\s+/));
  const isKnown = ({ name }: LibraryCall): boolean => known.has(name.toLowerCase().replace(/buffer$/, ""));
  return [
    { methods: names, effect, subject: keyOf },
    { methods: "*", when: isKnown, effect, subject: keyOf },
  ];
}

const COMMANDS: Row[] = [
  ...commands(READS, "read"),
  ...commands(WRITES, "write"),
  { methods: "eval evalsha evalSha", effect: "unknown" },
  { methods: "publish", effect: "send", subject: keyOf },
];

export const redis: Library = {
  name: "Redis",
  family: "Databases",
  packages: ["ioredis", "iovalkey", "redis", "@redis/client", "@upstash/redis", "@vercel/kv"],
  system: "redis",
  // A callback is given a reply or a message, but that of `execute` a client.
  data: /(?<!execute\w*\(\))\.#\d/,
  rows: [
    // A pipeline keeps its commands for `exec`. Each is an arrow of its own, also in a chain.
    ...COMMANDS.map((row): Row => ({ ...row, on: PIPELINE, isLazy: true, returns: (call) => call.self() })),
    ...COMMANDS,
    { methods: "exec execAsPipeline", effect: "send" },
    { methods: "Redis Cluster () createClient createCluster duplicate connect quit multi pipeline", noise: true },
  ],
};
