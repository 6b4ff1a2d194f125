/** Mermaid's theme variables for every picture that seqdoc draws. */
export const COLOURS = {
  actorBkg: "#eef1fd",
  actorBorder: "#aab6ee",
  actorTextColor: "#1d2433",
  actorLineColor: "#d5d9e2",
  signalColor: "#566074",
  signalTextColor: "#1d2433",
  sequenceNumberColor: "#ffffff",
  activationBkgColor: "#eef1fd",
  activationBorderColor: "#aab6ee",
  labelBoxBkgColor: "#f3f4f7",
  labelBoxBorderColor: "#b9bfcc",
  labelTextColor: "#566074",
  loopTextColor: "#566074",
  noteBkgColor: "#fff6dc",
  noteBorderColor: "#e6cd86",
  noteTextColor: "#5c4708",
};

/** Mermaid measures text in these fonts, which all have the same widths. */
export const FONT = 'Arimo, Arial, "Liberation Sans", Helvetica, sans-serif';

/** Adds a white background, so that a standalone picture is readable in a dark viewer too. */
export function withBackground(svg: string): string {
  return svg.replace(
    /^<svg [^>]*viewBox="(\S+) (\S+) (\S+) (\S+)"[^>]*>/,
    '$&<rect x="$1" y="$2" width="$3" height="$4" fill="#fff"/>',
  );
}
