/** How much room a chart's text takes. Estimated, so that the build and the browser agree. */

/** The font size of `.chart text` in the stylesheet, and the distance between its lines. */
const FONT = 12;
export const LEADING = 15;

/** Widths in em, at the generous end of the system fonts. Other characters take a whole em. */
const WIDTHS: [RegExp, number][] = [
  [/[ ijlI.,:;'|!·]/, 0.3],
  [/[ftr()[\]/-]/, 0.41],
  [/[⁰¹²³⁴-⁻₀-₉]/, 0.5],
  [/[mwMW%@]/, 0.92],
  [/[A-Z&Α-Ω]/, 0.71],
  [/[cksvxyz]/, 0.54],
  [/[!-ӿ−–≈≤≥]/, 0.61],
  [/\p{Extended_Pictographic}/u, 1.3],
];
const known = new Map<string, number>();

export function textWidth(text: string): number {
  let width = 0;
  for (const character of text) {
    let em = known.get(character);
    if (em === undefined) {
      em = WIDTHS.find(([pattern]) => pattern.test(character))?.[1] ?? 1;
      known.set(character, em);
    }
    width += em * FONT;
  }
  return width;
}

/** `text`, cut short with an ellipsis if it is wider than `room`. */
export function shorten(text: string, room: number): string {
  if (textWidth(text) <= room) return text;
  let kept = "";
  for (const character of text) {
    if (textWidth(`${kept}${character}…`) > room) break;
    kept += character;
  }
  return `${kept}…`;
}

/** Where a line may end: at a space, around a full-width bracket, or after a Japanese particle. */
const BREAK =
  /(?<=[ 、。，：）」])(?![×=] |10[⁰¹²³⁴-⁻])|(?=[（「])|(?<=[のをにはがとでへ]|から)(?=[ァ-ヶ一-龠\w])/;

/** `text` on one line if it fits in `room`, else on the two most even lines. */
export function wrap(text: string, room: number): string[] {
  if (textWidth(text) <= room) return [text];
  const words = text.split(BREAK);
  let best = [text];
  for (let cut = 1; cut < Math.min(words.length, 30); cut++) {
    const lines = [words.slice(0, cut).join(""), words.slice(cut).join("")];
    if (widest(lines) < widest(best)) best = lines;
  }
  return best;
}

export function widest(lines: string[]): number {
  return lines.reduce((most, line) => Math.max(most, textWidth(line.trim())), 0);
}
