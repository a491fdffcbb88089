import { Fragment } from "preact";

/** A path breaks after a slash or an underscore. */
export function Facts({ title, facts }: { title?: string; facts: [string, string][] }) {
  return (
    <>
      {title && <h3>{title}</h3>}
      <dl class="facts">
        {facts.map(([name, value]) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd>{value.split(/(?<=[/_])/).flatMap((part, i) => [part, <wbr key={i} />])}</dd>
          </Fragment>
        ))}
      </dl>
    </>
  );
}
