holder.innerHTML = `<audio src="${source}" preload="metadata" style="width: 100%"></audio>`;
new MediaElementPlayer(holder.firstChild, { iconSprite: "/package/build/mejs-controls.svg" });
