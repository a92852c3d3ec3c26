new Clappr.Player({ source, parent: holder, width: 854, height: 480 });
