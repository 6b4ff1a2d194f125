import type { LibraryCall } from "../code.js";
import type { Library, Row } from "../model.js";

const READS = `arcount arget argetrange argrep arinfo arlastitems arlen armget arnext arop arscan bitcount bitfield_ro
  bitpos bitrangeintarray dbsize digest dump eval_ro evalsha_ro exists expiretime fcall_ro geodist geohash
  geopos georadius_ro georadiusbymember_ro geosearch get getbit getrange hexists hexpiretime hget hgetall
  hkeys hlen hmget hpexpiretime hpttl hrandfield hscan hstrlen httl hvals keys lcs lindex llen lolwut lpos
  lrange mget pexpiretime pfcount pttl randomkey scan scard sdiff sdiffcard sexpiretime sinter sintercard
  sismember smembers smismember sort_ro spexpiretime spttl srandmember sscan strlen sttl substr sunion
  sunioncard touch ttl type vcard vdim vemb vgetattr vinfo vismember vlinks vrandmember vrange vsim xlen
  xpending xrange xread xrevrange zcard zcount zdiff zinter zintercard zlexcount zmscore zrandmember
  zrange zrangebylex zrangebyscore zrank zrevrange zrevrangebylex zrevrangebyscore zrevrank zscan zscore
  zunion`;
const WRITES = `append ardel ardelrange arinsert armset arring arseek arset bitfield bitop blmove blmovem blmpop blpop
  brpop brpoplpush bzmove bzmpop bzpopmax bzpopmin copy decr decrby del delex expire expireat flushall
  flushdb geoadd georadius georadiusbymember geosearchstore getdel getex getset hdel hexpire hexpireat
  hgetdel hgetex hincrby hincrbyfloat hmset hpersist hpexpire hpexpireat hset hsetex hsetnx incr incrby
  incrbyfloat increx linsert lmove lmovem lmpop lpop lpush lpushx lrem lset ltrim migrate move mset msetex
  msetnx persist pexpire pexpireat pfadd pfdebug pfmerge psetex rename renamenx restore rpop rpoplpush
  rpush rpushx sadd saddex sdiffstore set setbit setex setnx setrange sexpire sexpireat sinterstore smove
  sort spersist spexpire spexpireat spop srem sunionstore swapdb trimslots unlink vadd vrem vsetattr xack
  xackdel xadd xautoclaim xcfgset xclaim xdel xdelex xidmprecord xnack xreadgroup xsetid xtrim zadd
  zdiffstore zincrby zinterstore zmove zmovemember zmpop zpopmax zpopmin zrangestore zrem zremrangebylex
  zremrangebyrank zremrangebyscore zunionstore`;

/** The commands whose first argument is a cursor or an option, and not a key. */
const HAS_NO_KEY = /^(scan|xread|flush|eval|fcall|bitop|migrate|b?[lz]mpop|z(diff|inter|union)(?!store))/i;
/** Such as `getBuffer` and `zRangeWithScores`. */
const VARIANT = /_|(Buffer|WithScores?|Count|Iterator|Stream|NoValues)$/g;
const PIPELINE = /\b(multi|pipeline|ChainableCommander|Pipeline)\(\)/;

/** The fixed start of the key: `session` for `session:${id}`. */
function keyOf(call: LibraryCall): string | undefined {
  if (HAS_NO_KEY.test(call.name)) return undefined;
  const key = call.argument(0);
  // A template has `:name` for each part that is not constant, so two colons end the fixed parts.
  const start = /^[\w.-]+((:[\w.-]+)+(?=::))?/.exec(key.template() ?? "")?.[0];
  return key.constant() ?? (start?.replace(/[._-]$/, "") || undefined);
}

/** The rows for some commands. They ignore case, since one client writes `hGetAll` and another `hgetall`. */
function commands(names: string, effect: Row["effect"]): Row[] {
  const known = new Set(names.replaceAll("_", "").split(/\s+/));
  const isKnown = ({ name }: LibraryCall): boolean =>
    known.has(name.toLowerCase()) || known.has(name.replace(VARIANT, "").toLowerCase());
  return [
    { methods: names, effect, subject: keyOf },
    { methods: "*", when: isKnown, effect, subject: keyOf },
  ];
}

const COMMANDS: Row[] = [
  ...commands(READS, "read"),
  ...commands(WRITES, "write"),
  { methods: "eval evalsha evalSha fcall fCall call sendCommand xgroup", effect: "unknown" },
  { methods: "publish spublish sPublish", effect: "send", subject: keyOf },
];

export const redis: Library = {
  name: "Redis",
  family: "Databases",
  packages: ["ioredis", "iovalkey", "redis", "@redis/client", "@upstash/redis", "@vercel/kv"],
  system: "redis",
  // A callback is given a reply or a message, except that of `execute`, which is given a client.
  data: /(?<!execute\w*\(\))\.#\d/,
  rows: [
    // A pipeline holds its commands until `exec`. Each gets its own arrow, even in a chain.
    ...COMMANDS.map((row): Row => ({ ...row, on: PIPELINE, isLazy: true, returns: (call) => call.self() })),
    ...COMMANDS,
    { methods: "watch unwatch select auth disconnect unsubscribe punsubscribe pUnsubscribe", noise: true },
    { methods: "subscribe psubscribe pSubscribe info time", effect: "read" },
    { methods: "exec execAsPipeline", effect: "send" },
    { methods: "Redis Cluster () createClient createCluster duplicate connect quit multi pipeline", noise: true },
  ],
};
