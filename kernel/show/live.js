// Sends the positions of the sliders in box to the running cell.
(box, address) => {
  if (!globalThis.gonb_comm) return;
  const sliders = [...box.querySelectorAll("input")], button = box.querySelector("button");
  const send = stop => gonb_comm.send(address, JSON.stringify({
    count: globalThis.sbmMoves = (globalThis.sbmMoves ?? 0) + 1,
    positions: sliders.map(slider => +slider.value),
    stop,
  }));
  for (const slider of sliders) {
    slider.disabled = false;
    slider.onkeydown = event => event.stopPropagation();
    slider.oninput = () => {
      slider.previousElementSibling.textContent = `${slider.name} = ${slider.dataset.texts.split(" ")[slider.value]}`;
      send(false);
    };
  }
  button.disabled = false;
  button.onclick = () => send(true);
  send(false);
}
