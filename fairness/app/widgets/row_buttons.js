/**
 * Shows a table that Python has escaped, with a "Use" button on each row.
 * @param {{data: {html: string, current: ?number, names: string[]}, parentElement: HTMLElement,
 *   setTriggerValue: (name: string, value: object) => void}} component
 */
export default function ({ data, parentElement, setTriggerValue }) {
  const hadFocus = parentElement.contains(document.activeElement);
  parentElement.querySelector(".eo-scroll")?.remove();
  parentElement.insertAdjacentHTML("beforeend", data.html);
  const table = parentElement.querySelector("table");
  table.tHead.rows[0].insertCell();
  [...table.tBodies[0].rows].forEach((line, row) => {
    const cell = line.insertCell();
    const inUse = row === data.current;
    const button = cell.appendChild(document.createElement("button"));
    button.textContent = inUse ? "In use" : "Use";
    button.ariaLabel = `${button.textContent}: ${line.cells[0].textContent}`;
    button.onclick = () => setTriggerValue("pick", { name: data.names[row] });
    line.classList.toggle("eo-current", inUse);
    if (inUse && hadFocus) button.focus();
  });
}
