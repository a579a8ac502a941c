// Plays the sounds that the server makes. With no audio, the game goes on in silence.

/** @type {Map<string, AudioBuffer | null>} Null for one that is on its way, or could not be had. */
const sounds = new Map();
/** @type {AudioContext | undefined} */
let context;
let muted = false;

export const isMuted = () => muted;

/** It lasts from round to round. */
export function toggleMute() {
  muted = !muted;
}

/** @param {string[]} names The sounds that may be played from now on. */
export function loadSounds(names) {
  for (const name of names.filter((each) => !sounds.has(each))) {
    sounds.set(name, null);
    fetch(`sounds/${name}.wav`)
      .then(async (response) => (context ??= new AudioContext()).decodeAudioData(await response.arrayBuffer()))
      .then((sound) => sounds.set(name, sound), () => sounds.delete(name));
  }
}

/** @param {string} name */
export function playSound(name) {
  const buffer = sounds.get(name);
  // What is started while a browser holds the audio back would all come at once later.
  if (muted || !buffer || context?.state !== "running") return;
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(context.destination);
  source.start();
}

// A browser lets a page make sound only after a key or a click.
for (const type of ["keydown", "click"]) addEventListener(type, () => context?.resume().catch(() => {}));
