interface Props {
  label: string;
  /** Without its dot. */
  ending: string;
  value: string;
  onInput: (value: string) => void;
}

/** The name of a file to write. Its form cannot be sent while the name has a folder, or the wrong ending. */
export function FileName({ label, ending, value, onInput }: Props) {
  return (
    <input
      aria-label={label}
      required
      pattern={`[^\\/]+\\.${ending}`}
      title={`A name that ends in .${ending}`}
      value={value}
      onInput={(event) => onInput(event.currentTarget.value)}
    />
  );
}
