plyr.setup({ iconUrl: "/package/dist/plyr.svg", blankUrl: "" });
