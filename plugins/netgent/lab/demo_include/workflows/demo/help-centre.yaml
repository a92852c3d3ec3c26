app: streambox
category: browsing
start: https://streambox.test/guide
states:
  - name: Cookie banner
    when: a cookie banner is shown
    do: Accept the cookies
    interrupt: true
  - name: Guide
    when: the heading "TV guide" is shown
    do: Click the "Help centre" link
  - name: Help
    when: the heading "Help centre" is shown
    end: true
