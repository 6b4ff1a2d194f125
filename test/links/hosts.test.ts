import { expect, test } from "vitest";
import { hostFor } from "../../src/links/hosts.js";

const PLACE = { ref: "0123abc", path: "app/(a)/[b] é#.ts", line: 7 };
const PATH = "app/%28a%29/%5Bb%5D%20%C3%A9%23.ts";

test.each([
  "acme/shop",
  "github:acme/shop#main",
  "github.com/acme/shop",
  "https://www.github.com/acme/shop/",
  "https://github.com/acme/shop/tree/main/packages/a",
  "git+https://token:secret@github.com/acme/shop.git",
  "git://github.com/acme/shop.git#v1",
  "git@github.com:acme/shop.git",
  "git+ssh://git@github.com:acme/shop.git",
  "ssh://git@ssh.github.com:443/acme/shop.git",
])("%s is acme/shop on GitHub", (address) => {
  expect(hostFor(address, undefined, "").address(PLACE)).toBe(`https://github.com/acme/shop/blob/0123abc/${PATH}#L7`);
});

test.each([
  ["git@gitlab.com:acme/tools/shop.git", undefined, `https://gitlab.com/acme/tools/shop/-/blob/0123abc/${PATH}#L7`],
  ["https://gitlab.example.com:8443/a/b", undefined, `https://gitlab.example.com:8443/a/b/-/blob/0123abc/${PATH}#L7`],
  ["git@github.com:123/cli.git", undefined, `https://github.com/123/cli/blob/0123abc/${PATH}#L7`],
  ["git@gitlab.example.com:123/cli.git", undefined, `https://gitlab.example.com/123/cli/-/blob/0123abc/${PATH}#L7`],
  ["https://gitlab.com/a/b/c/-/tree/main", undefined, `https://gitlab.com/a/b/c/-/blob/0123abc/${PATH}#L7`],
  ["https://github.com/acme/tree/", undefined, `https://github.com/acme/tree/blob/0123abc/${PATH}#L7`],
  [
    "https://bitbucket.org/acme/shop/src/main/",
    undefined,
    `https://bitbucket.org/acme/shop/src/0123abc/${PATH}#lines-7`,
  ],
  ["bitbucket:acme/shop", undefined, `https://bitbucket.org/acme/shop/src/0123abc/${PATH}#lines-7`],
  [
    "git@code.example.com:a/b",
    "https://code.example.com/a/b?path=/{path}&at={ref}&line={line}",
    `https://code.example.com/a/b?path=/${PATH}&at=0123abc&line=7`,
  ],
])("%s writes addresses that it reads back", (address, template, url) => {
  const host = hostFor(address, template, "");
  expect(host.address(PLACE)).toBe(url);
  expect(host.parse(url)).toEqual(PLACE);
  const moved = { ...PLACE, moved: "a&b/c.ts" };
  expect(host.parse(host.address(moved))).toEqual(moved);
  expect(host.parse(host.address({ ref: "HEAD", path: PLACE.path }))).toEqual({ ref: "HEAD", path: PLACE.path });
});

test("an unknown host asks for a template, without its credentials", () => {
  expect(() => hostFor("https://user:secret@code.example.com/a/b", undefined, "package.json")).toThrow(
    /^package.json: (?!.*secret).*linkTemplate/,
  );
});
