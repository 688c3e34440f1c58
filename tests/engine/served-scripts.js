// Imports each script in turn, and tells what it exports and which modules it ran.
export default async function ({ scripts }) {
  globalThis.lensModules = {};
  const found = [];
  for (const script of scripts) {
    const before = { ...globalThis.lensModules };
    const module = await import(`data:text/javascript,${encodeURIComponent(script)}`);
    const now = globalThis.lensModules;
    const ran = Object.keys(now).filter((name) => now[name] !== before[name]);
    found.push({ exports: Object.keys(module), ran });
  }
  return found;
}
