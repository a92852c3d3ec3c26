app: cookieconsent
category: scraping
start: "{{base_url}}/"
params: {base_url: "http://127.0.0.1:8080"}
states:
  - name: Consent
    when: a cookie banner is shown
    do: Accept all cookies
    expect: the cookie banner is gone
    end: true
