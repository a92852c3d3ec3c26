CookieConsent.run({
  hideFromBots: false,
  categories: { necessary: { enabled: true, readOnly: true }, analytics: {} },
  onFirstConsent: ({ cookie }) =>
    navigator.sendBeacon("/api/consent", JSON.stringify(cookie.categories)),
  language: {
    default: "en",
    translations: {
      en: {
        consentModal: {
          title: "We use cookies",
          description: "They count our visitors.",
          acceptAllBtn: "Accept all",
          acceptNecessaryBtn: "Reject all",
          showPreferencesBtn: "Manage preferences",
        },
        preferencesModal: {
          title: "Cookie preferences",
          acceptAllBtn: "Accept all",
          acceptNecessaryBtn: "Reject all",
          savePreferencesBtn: "Save preferences",
          sections: [
            { title: "Necessary cookies", linkedCategory: "necessary" },
            { title: "Analytics cookies", linkedCategory: "analytics" },
          ],
        },
      },
    },
  },
});
