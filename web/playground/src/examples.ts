const contentsByPath = import.meta.glob<string>("../../../examples/*.{txt,toml,map,paths}", {
  query: "?raw",
  import: "default",
  eager: true,
});

const EMPTY_ROW = `#${".".repeat(22)}#`;
const EMPTY_LEVEL = `map = '''
${"#".repeat(24)}
${EMPTY_ROW.replace(".", "S")}
${`${EMPTY_ROW}\n`.repeat(10)}${EMPTY_ROW.replace(".#", "E#")}
${"#".repeat(24)}
'''
`;

/** The examples, and the files that they name, by file name. */
export const EXAMPLE_FILES: Record<string, string> = {
  ...Object.fromEntries(Object.entries(contentsByPath).map(([path, text]) => [path.replace(/.*\//, ""), text])),
  "empty.toml": EMPTY_LEVEL,
};

const TITLES: Record<string, string> = {
  "valley.txt": "Blizzard valley",
  "car-maze.txt": "Car maze",
  "heist.toml": "Heist",
  "vault.toml": "Vault",
  "no-left-turn.toml": "No left turn",
  "turning-maze.txt": "Turning maze",
  "digits.txt": "Terrain costs",
  "errand.toml": "Errand among robots",
  "empty.toml": "Empty room",
};

export const DEFAULT_EXAMPLE = "heist.toml";

/** Lists the examples in menu order. One without a title follows the others, under its file name. */
export function listExamples(): { name: string; title: string }[] {
  const names = new Set([
    ...Object.keys(TITLES),
    ...Object.keys(EXAMPLE_FILES).filter((name) => /\.(txt|toml)$/.test(name)),
  ]);
  return [...names].map((name) => ({ name, title: TITLES[name] ?? name }));
}
