// The drawing is made by the server, which escapes every name in it.
export default function ({ data, parentElement, setTriggerValue }) {
  const holder = parentElement.querySelector(".holder");
  holder.innerHTML = data.drawing;
  const send = (event, name) => {
    const card = event.target.closest("[data-node]");
    setTriggerValue(name, card ? data.ids[card.dataset.node] : "");
  };
  // The first click redraws the cards, so the browser may never fire dblclick.
  holder.onclick = (event) => send(event, event.detail > 1 ? "opened" : "chosen");
  holder.onkeydown = (event) => event.key === "Enter" && send(event, "chosen");
}
