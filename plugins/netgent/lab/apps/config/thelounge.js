// No setting keeps it from asking GitHub for newer releases.
const releases = require("$package/dist/server/plugins/changelog").default;
releases.checkForUpdates = () => {};
releases.fetch = async () => ({ current: {} });

module.exports = {
  public: true,
  host: "$host",
  port: $port,
  prefetch: false,
  messageStorage: [],
  fileUpload: { enable: true },
  lockNetwork: true,
  defaults: { name: "Harbour Road", host: "$host", port: $irc_port, tls: false, join: "#lobby" },
};
