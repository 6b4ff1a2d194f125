import type { LibraryCall } from "../code.js";
import type { Library } from "../model.js";

const READS = new Set(
  "get mget exists ttl pttl keys scan hget hmget hgetall hexists hkeys hlen llen lrange lindex smembers sismember scard zrange zrangebyscore zscore zcard zcount xrange xread".split(
    " ",
  ),
);
const WRITES = new Set(
  "set setex psetex setnx mset getdel del unlink expire pexpire persist incr incrby decr decrby hset hmset hdel hincrby lpush rpush lpop rpop lrem ltrim sadd srem zadd zrem zincrby zremrangebyscore xadd eval evalsha".split(
    " ",
  ),
);

/** One client writes `hGetAll` and another `hgetall`. */
function commandOf({ name }: LibraryCall): string {
  return name.toLowerCase();
}

/** The fixed start of the key: `session` for `session:${id}`. */
function keyOf(call: LibraryCall): string | undefined {
  if (call.name.startsWith("eval")) return undefined;
  const key = call.argument(0);
  return key.constant() ?? (/^[\w.-]+/.exec(key.template() ?? "")?.[0].replace(/[._-]$/, "") || undefined);
}

export const redis: Library = {
  name: "Redis",
  family: "Databases",
  packages: ["ioredis", "redis", "@redis/client", "@upstash/redis"],
  system: "redis",
  rows: [
    { methods: "*", when: (call) => READS.has(commandOf(call)), effect: "read", subject: keyOf },
    { methods: "*", when: (call) => WRITES.has(commandOf(call)), effect: "write", subject: keyOf },
    { methods: "publish", effect: "send", subject: keyOf },
    { methods: "Redis Cluster () createClient createCluster duplicate multi pipeline exec", noise: true },
  ],
};
