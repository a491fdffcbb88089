const PATHS = {
  logo: "M2 20 12 6h10",
  close: "M6 6l12 12M18 6 6 18",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  folder: "M3 6h6l2 3h10v10H3z",
  file: "M6 3h8l4 4v14H6zM14 3v4h4",
  capture: "M3 12h4l3-7 4 14 3-7h4",
  up: "M12 19V5M6 11l6-6 6 6",
  theme: "M20 14A8 8 0 1 1 10 4a7 7 0 0 0 10 10z",
  help: "M12 1a11 11 0 1 0 .01 0M9 9a3 3 0 1 1 4.5 2.6c-1 .6-1.5 1.2-1.5 2.4M12 18v.1",
};

export function Icon({ name }: { name: keyof typeof PATHS }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface Props {
  name: keyof typeof PATHS;
  label: string;
  onClick: () => void;
}

export function IconButton({ name, label, onClick }: Props) {
  return (
    <button type="button" class="plain" aria-label={label} title={label} onClick={onClick}>
      <Icon name={name} />
    </button>
  );
}
