videojs(document.querySelector("video"), { "vtt.js": "data:text/javascript," });
