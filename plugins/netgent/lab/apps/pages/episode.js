// Starts the one episode that the address names, and tells the server its goal and its reward.
addEventListener("load", () => {
  const task = location.pathname.match(/([\w-]+)\.html$/)[1];
  const seed = Number(new URLSearchParams(location.search).get("seed"));

  // Synchronous, because a run may close the browser right after its last click.
  const post = (path, reward) => {
    const request = new XMLHttpRequest();
    request.open("POST", path, false);
    request.send(JSON.stringify({ task, seed, goal, reward }));
  };

  Math.seedrandom(seed);
  core.EPISODE_MAX_TIME = 600000;
  core.startEpisodeReal();
  const goal = core.getUtterance();
  post("/api/start", null);

  const endEpisode = core.endEpisode;
  core.endEpisode = (...reasons) => {
    core.endEpisode = endEpisode;
    endEpisode(...reasons);
    post("/api/end", WOB_RAW_REWARD_GLOBAL);
  };
});
