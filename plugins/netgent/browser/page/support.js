// What the page asked the browser for and did not get. A site then shows an error in its own words.

const asked = { "DRM system": new Map(), "video codec": new Map() };

function noteAnswers(owner, method, note) {
  if (!owner?.[method]) return;
  owner[method] = new Proxy(owner[method], {
    apply(original, target, args) {
      const answer = Reflect.apply(original, target, args);
      note(String(args[0]), answer);
      return answer;
    },
  });
}

noteAnswers(Navigator.prototype, "requestMediaKeySystemAccess", (system, answer) => {
  const systems = asked["DRM system"];
  // Every browser has Clear Key, and no service protects its content with it.
  if (system === "org.w3.clearkey") return;
  answer.then(() => systems.set(system, true), () => systems.set(system, !!systems.get(system)));
});
noteAnswers(window.MediaSource, "isTypeSupported", (type, answer) => {
  if (type.startsWith("video/")) asked["video codec"].set(type, answer);
});

// Sites try several, so only a kind of which all were refused is lacking.
commands.lacking = () => Object.entries(asked)
  .filter(([, answers]) => answers.size && ![...answers.values()].includes(true))
  .map(([kind, answers]) => `${kind} (${[...answers.keys()][0].slice(0, 60)})`);
