// The pictures that `--html` holds ready made, since it has no server to draw them.

/**
 * The picture of a moment, with what differs from `before` marked if the album has that pair.
 * A large instance has only its first moments.
 * @param {Album | undefined} album
 * @param {Moment} at
 * @param {Moment} [before]
 * @returns {Picture | undefined}
 */
export function pictureIn(album, at, before) {
  if (!album) return undefined;
  const { first, frames } = album;
  /** @type {(a: Moment, b: Moment) => boolean} */
  const isSame = (a, b) =>
    a.state === b.state &&
    first.axes.every(({ sig, atoms }) => {
      const [atom, other] = [a, b].map((moment) => moment.projection?.[sig] ?? atoms[0]?.atom);
      return atom === other;
    });
  const here = frames.filter((frame) => isSame(frame.at, at));
  const marked = here.find((frame) => before && frame.before && isSame(frame.before, before));
  const frame = marked ?? here.find((frame) => !frame.before);
  if (frame) return { ...first, svg: frame.svg, width: frame.width, height: frame.height };
  return isSame(at, { state: 0 }) ? first : undefined;
}
