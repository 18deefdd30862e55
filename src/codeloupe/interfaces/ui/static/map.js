// The drawing is made by the server, which escapes every name in it.
export default function ({ data, parentElement, setTriggerValue }) {
  const holder = parentElement.querySelector(".holder");
  const focused = holder.querySelector(":focus");
  holder.innerHTML = data.drawing;
  if (focused) {
    // The keyboard stays on its card, or moves to the first card of another layer.
    (holder.querySelector(".selected") ?? holder.querySelector(".node")).focus({ preventScroll: true });
  }
  const send = (event, name) => {
    const arrow = event.target.closest("[data-arrow]");
    if (arrow) {
      setTriggerValue("followed", arrow.dataset.arrow.split(" ").map((end) => data.ids[end]));
      return;
    }
    const card = event.target.closest("[data-node]");
    setTriggerValue(name, card ? data.ids[card.dataset.node] : "");
  };
  // The first click redraws the cards, so the browser may never fire dblclick.
  holder.onclick = (event) => send(event, event.detail > 1 ? "opened" : "chosen");
  holder.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    send(event, event.target.matches(".selected") ? "opened" : "chosen");
  };
}
