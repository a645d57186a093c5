// Windows' module definitions and the macro lists of C programs also end in `.def`.

const DECLARATION =
  /^\s*(@\w+|implicit\s*\(|import\s+"|(fn|ctor|conv)\s+\w+\s*[(<[]|match\s+\w+\s*:|type\s+\w+\s*(<|\/\/|$)|enum\s+\w+\s*\{)/m;
const FOREIGN = /^\s*(LIBRARY|EXPORTS|(DEFINITION )?MODULE)\b|^\s*#\s*(define|if|ifdef|ifndef|include)\b/m;

/** Whether a file holds defgen's declarations. */
export function isDefinitions(name: string, text: string): boolean {
  const lines = text.split("\n", 2000).filter((line) => line.trim() !== "");
  const start = lines.join("\n");
  return name.endsWith(".def") && DECLARATION.test(start) && !FOREIGN.test(start);
}
