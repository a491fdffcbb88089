/** The server's sentences, which are written for a terminal, as a page should show them. */

/** Where a sentence names a flag for what the mouse does here, the page has its own words. */
const REWORDINGS: [RegExp, string][] = [
  [/--shape N keeps one/, "a click on a shape keeps one"],
  [/--max-stat-num shows more launch shapes/, "Select a kernel for other launch shapes"],
  [/--list-stats shows each dispatch, and -d selects some/, "Kernels lists each dispatch"],
  [/--torch-operator and --triton-operator keep the launches of some\./, ""],
  [/[;,]( and)? --(list-stats|max-stat-num) (lists|shows) [^.]*/, ""],
  [/ ?The table series of `ridgepoint query`/, " The table series, under SQL,"],
  [/; `ridgepoint analyze` lists them.*/, ""],
  [/as --average mean asks/, "as chosen under Average"],
  [/`ridgepoint att-setup`/, "“Set up raw traces”"],
  [/(?<=\d) us\b/g, " µs"],
  [/^Peak % is\b/, "The peak is that"],
  [/^In percent of a launch\./, "Shares are of a launch."],
  [/^Pct is\b/, "Share is"],
  [
    /^All but cold and hot is of the window of a profiled run\./,
    "All but cold and hot times are of a profiled run's window.",
  ],
  [
    /^The base is .* The tables below are in percent of each capture\./,
    "The tables below give shares of each capture.",
  ],
  [/--time-range/g, "the chosen stretch"],
  [/the parameter (kernel|shape|dispatch|type|level|metric)\b/g, "the $1"],
];

/** A command in backticks, or a flag with its placeholder. */
const TYPED = /(`[^`]+`|(?<![\w-])--[a-z][\w-]*(?:=\w+| [A-Z][A-Z=:]+\b)?)/;

export function Prose({ text }: { text: string }) {
  const reworded = REWORDINGS.reduce((all, [from, to]) => all.replace(from, to), text);
  return (
    <>
      {reworded
        .split(TYPED)
        .map((part, i) => (i % 2 ? <code key={i}>{part.replaceAll("`", "")}</code> : part))}
    </>
  );
}

/** The sentence under a table, if it has one. */
export function Note({ text }: { text: string | null | undefined }) {
  return text ? (
    <p class="faint">
      <Prose text={text} />
    </p>
  ) : null;
}
