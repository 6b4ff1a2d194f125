// Reads printed Mermaid by the table in docs/views.md, into the steps of graph.mjs. It shares no code with the printer.
import { outline, parseCondition } from "./conditions.mjs";

const ARROW = /^\w+(->>|-\))(\w+): (.*?)(?: ×(\d+))?(?: …| \((unknown|recursive|as above)\))?((?: #[a-z]+)*)$/;
const STOP = /^(returns|throws|exits|breaks|continues)(?: (?!if )(.+?))??(?: if (.+))?$/;
const OPEN = { test: "?" };
const REFUSAL = [{ kind: "failure" }, { kind: "exit", how: "return" }];

/**
 * A person tells some boxes apart by their words alone.
 * @param titles.callbacks The titles that make an `opt` a callback.
 * @param titles.targets Those that make an `alt` a choice among targets, of which one always runs.
 */
export function readPicture(mermaid, titles = { callbacks: [], targets: [] }) {
  const lastInside = new Map();

  function stepsOf(nodes) {
    if (nodes.every(isAround) || !isAround(nodes.at(-1))) return plainSteps(nodes);
    // What a framework runs after the entry follows however the entry ends.
    const before = { kind: "call", labels: [], steps: [mayBeCaught(stepsOf(nodes.slice(0, -1)))] };
    return [before, when(OPEN, REFUSAL), ...plainSteps(nodes.slice(-1))];
  }

  function plainSteps(nodes) {
    return nodes.flatMap((node, at) => {
      if (node.word === "arrow") return arrowSteps(node);
      if (node.word === "%%") return stopSteps(node.text);
      // Where a note is short for its stops, they stand whole in the comments below it.
      if (node.word === "Note") return nodes[at + 1]?.word === "%%" ? [] : stopSteps(node.text);
      const sections = node.sections.map(({ title, nodes: inner }) => ({ title, steps: stepsOf(inner) }));
      return [boxStep(node.word, sections, titles)];
    });
  }

  function arrowSteps({ text, nodes }) {
    const [, arrow, to, label, times = 1, mark, tags] = ARROW.exec(text);
    const key = `${to} ${label}`;
    const steps = mark === "as above" ? lastInside.get(key) : stepsOf(nodes);
    if (nodes.length > 0) lastInside.set(key, steps);
    const call = { kind: "call", labels: [label], isDrawn: true, isAsync: arrow === "-)", steps };
    // That a guard around a route may refuse the request goes without saying.
    const refusal = tags === " #guard #around" ? [when(OPEN, REFUSAL)] : [];
    return [...Array(Number(times)).fill(call), ...refusal];
  }

  return stepsOf(nodesOf(mermaid));
}

/** Nests the lines by their boxes and activations. */
function nodesOf(mermaid) {
  const open = [{ nodes: [] }];
  let untitled;
  for (const raw of mermaid.split("\n")) {
    const line = raw.trim().replaceAll("<br>", "").replaceAll("<br/>", " ");
    const plain = line.replace(/#(\d+);/g, (_, code) => String.fromCodePoint(code));
    const [, word, text] = /^(\S*) ?(.*)$/s.exec(plain);
    const { nodes, box } = open.at(-1);
    const above = untitled;
    untitled = undefined;
    if (word === "%%" && above) above.title = text;
    else if (word === "%%") nodes.push({ word, text });
    else if (word === "Note") nodes.push({ word, text: text.replace(/^.*?: /, "") });
    else if (ARROW.test(plain)) nodes.push({ word: "arrow", text: plain, nodes: [] });
    else if (word === "activate") open.push({ nodes: nodes.at(-1).nodes });
    else if (word === "end" || word === "deactivate") open.pop();
    else if (/^(opt|alt|loop|par|break|critical)$/.test(word)) {
      untitled = { title: text, nodes: [], box: { word, sections: [] } };
      nodes.push(untitled.box);
    } else if (/^(else|and|option)$/.test(word)) {
      untitled = { title: text, nodes: [], box };
      open.pop();
    }
    if (!untitled) continue;
    untitled.box.sections.push(untitled);
    open.push(untitled);
  }
  return open[0].nodes;
}

function when(condition, steps) {
  return { kind: "choice", branches: [{ condition, steps }, { steps: [] }] };
}

function isAround({ word, text, sections }) {
  return sections
    ? sections.every(({ nodes }) => nodes.every(isAround))
    : word === "arrow" && text.endsWith(" #around");
}

export function mayBeCaught(steps) {
  return { kind: "try", hasNoBox: true, steps, caught: [when(OPEN, [{ kind: "exit", how: "throw" }])] };
}

function stopSteps(text) {
  const [, verb, what, test] = STOP.exec(text) ?? [];
  if (!verb) return [];
  const exit = {
    kind: "exit",
    how: verb.slice(0, -1),
    ...(verb !== "throws" && verb !== "returns" && { target: what }),
  };
  if (!test) return [exit];
  // In "if late (for each order)", the loop may have no round.
  const loop = outline(test).search(/(?<![&|=<>+*/?:-]|\b(and|or|not|is|in|instanceof|await|typeof)) ⟨_*⟩$/);
  return [when(loop < 0 ? parseCondition(test) : { all: [parseCondition(test.slice(0, loop)), OPEN] }, [exit])];
}

function boxStep(word, sections, { callbacks, targets }) {
  const [{ title, steps }] = sections;
  if (word === "par") return { kind: "parallel", branches: sections };
  if (word === "critical") return title === "block" ? { kind: "scope", id: "the block", steps } : tryStep(sections);
  if (word === "loop" && /^(each attempt|once or more) by /.test(title)) {
    const round = title.startsWith("each") ? [mayBeCaught(steps)] : steps;
    return { kind: "loop", hasRound: true, steps: round };
  }
  if (word === "loop") {
    // The calls of a loop's test are drawn in its box, and it may end after them.
    const mayEnd = /^(once, then )?while .*\(/.test(title) ? [when(OPEN, [{ kind: "exit", how: "break" }])] : [];
    return {
      kind: "loop",
      id: "the outer loop",
      hasRound: title === "forever",
      steps: steps.flatMap((step) => [step, ...mayEnd]),
    };
  }
  if (word === "opt" && (callbacks.includes(title) || title.startsWith("callback from ")))
    return { kind: "callback", steps: [mayBeCaught(steps)] };
  const branches = sections.map((section) => ({
    condition: section.title === "otherwise" ? undefined : parseCondition(section.title),
    steps: section.steps,
  }));
  if (
    word === "alt" &&
    sections.every((section) => section.title.split(", or ").every((each) => targets.includes(each)))
  )
    return { kind: "choice", isFree: true, branches: sections };
  return { kind: "choice", branches: [...branches, { steps: [] }] };
}

function tryStep([tried, ...handlers]) {
  const last = handlers.find(({ title }) => title === "finally");
  const quiet = tried.title.includes("catch errors") ? { title: tried.title, steps: [] } : undefined;
  const handler = handlers.find((each) => each !== last) ?? quiet;
  const [, only] = /catch(?: errors)? if (.+)/.exec(handler?.title) ?? [];
  const passesOn = only ? [when({ not: parseCondition(only) }, [{ kind: "exit", how: "throw" }])] : [];
  return { kind: "try", steps: tried.steps, caught: handler && [...passesOn, ...handler.steps], last: last?.steps };
}
