# Signs in to Disney+, and watches a video of its ESPN hub from the five-minute mark.
# This template has not been run, and the service's terms apply.
category: video-on-demand
start: https://www.disneyplus.com/identity/login
params: {email: , profile: , seconds: 60}
secrets: [password, pin]
browser: {executable: google-chrome, headed: true}
states:
  - name: Cookies
    when: a cookie banner is shown
    do: Accept the cookies
    interrupt: true
  - name: Email
    when: the page asks for an email address
    do: Type {{email}} into the email field and click Continue
  - name: Password
    when: the page asks for a password
    do: Type {{password}} into the password field and click "Log In"
  - name: One-time code
    when: the page asks for a one-time code
    fail: the account needs a code, so sign in once with `netgent login`
  - name: Profile
    when: the page says "Who's watching"
    do: Choose the profile {{profile}}
  - name: PIN
    when: the page asks for a PIN
    do: Type {{pin}} into the PIN field
  - name: Home
    when: the URL contains /home
    do: Click ESPN
  - name: ESPN
    when: the URL contains "espn"
    do: Click the first video
  - name: Details
    when: the URL contains /entity
    do: Click Play
  - name: Watch
    when: the URL contains /play
    do:
      - Play the video
      - Move the slider to the five-minute mark
      - Watch for {{seconds}} seconds
    end: true
