initCookieConsent().run({
  current_lang: "en",
  hide_from_bots: false,
  onFirstAction: ({ accepted_categories }) =>
    navigator.sendBeacon("/api/consent", JSON.stringify(accepted_categories)),
  languages: {
    en: {
      consent_modal: {
        title: "We use cookies",
        description: 'They count our visitors. <button type="button" data-cc="c-settings" class="cc-link">Let me choose</button>',
        primary_btn: { text: "Accept all", role: "accept_all" },
        secondary_btn: { text: "Reject all", role: "accept_necessary" },
      },
      settings_modal: {
        title: "Cookie preferences",
        save_settings_btn: "Save settings",
        accept_all_btn: "Accept all",
        reject_all_btn: "Reject all",
        blocks: [
          { title: "Necessary cookies", toggle: { value: "necessary", enabled: true, readonly: true } },
          { title: "Analytics cookies", toggle: { value: "analytics", enabled: false, readonly: false } },
        ],
      },
    },
  },
});
