// Cells that are pasted on the workbench, outside any box, go to Python as a schedule.
document.addEventListener("paste", (event) => {
  const MAX_CHARACTERS = 20e6;
  const text = event.clipboardData.getData("text/plain");
  const typing = event.target.closest?.("[type=text], textarea");
  if (typing || !text.trim() || !document.querySelector(".workbench") || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  if (text.length > MAX_CHARACTERS) reachlab.tell("That is too much to paste; save it as a CSV file, and drop that here.", true);
  else reachlab.send({ do: "paste_cells", text });
});
