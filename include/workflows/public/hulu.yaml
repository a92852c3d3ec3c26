# Signs in to Hulu, and watches a film.
# This template has not been run, and the service's terms apply.
category: video-on-demand
start: https://auth.hulu.com/web/login
params: {email: , profile: , seconds: 60}
secrets: [password]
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
  - name: Home
    when: the URL contains /hub/home
    do: Go to Movies
  - name: Movies
    when: the URL contains /hub/movies
    do: Click the first movie, then click "Watch Movie"
  - name: Watch
    when: the URL contains /watch
    do: Watch for {{seconds}} seconds
    end: true
