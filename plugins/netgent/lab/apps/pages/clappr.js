// A live stream can be paused only if it keeps this many seconds.
new Clappr.Player({ source, parent: holder, width: 854, height: 480, hlsMinimumDvrSize: 3 });
