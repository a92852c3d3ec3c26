new Plyr("video", { iconUrl: "/package/dist/plyr.svg", blankVideo: "" });
