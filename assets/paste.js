// Cells that are pasted on the workbench go to Python: as a schedule, or as the values from a table's box on.
// Every other box takes what is pasted into it.
document.addEventListener("paste", (event) => {
  const MAX_CHARACTERS = 20e6;
  const text = event.clipboardData.getData("text/plain");
  const box = event.target.closest?.("[type=text], textarea");
  const several = /[\t\n\r]/.test(text.trim());
  const gesture = box ? several && reachlab.data(box.closest("[data-paste]"), "paste") : { do: "paste_cells" };
  if (!gesture || !text.trim() || !document.querySelector(".workbench") || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  if (box) box.typing = undefined;
  if (text.length > MAX_CHARACTERS) reachlab.tell("That is too much to paste; save it as a CSV file, and drop that here.", true);
  else reachlab.send({ ...gesture, text });
});
