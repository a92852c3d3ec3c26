{
  const template = document.currentScript.previousElementSibling;
  const banner = template.content.firstElementChild;

  const show = () => document.body.append(banner);
  const delayMs = Number(template.dataset.delay);
  if (delayMs) setTimeout(show, delayMs);
  else show();

  for (const button of banner.querySelectorAll("button")) {
    button.addEventListener("click", async () => {
      const body = JSON.stringify({ choice: button.value });
      await fetch("/api/consent", { method: "POST", body });
      banner.remove();
    });
  }
}
